#pragma once

#include <optional>
#include <span>
#include <vector>

#include "svm_search/race.hpp"
#include "svm_search/segments.hpp"

namespace riskcert {

/// Up to here a fit is quick and gains little from a second thread, and smaller samples would say
/// too little to drop a candidate by.
inline constexpr std::size_t kMostUnracedRows = 3000;

/// The candidates of one method, numbered from 0: their race, and what work on them should cost.
class CandidateList {
 public:
  using Indices = std::vector<std::size_t>;

  CandidateList(std::span<const Path> paths, Method method);

  [[nodiscard]] std::size_t size() const { return paths_.size() * length_; }
  [[nodiscard]] const Path& path(std::size_t index) const { return paths_[index / length_]; }
  [[nodiscard]] const Options& options(std::size_t index) const {
    return path(index).candidates[index % length_];
  }
  [[nodiscard]] std::size_t index_of(const Segment& segment, std::size_t place) const {
    return (segment.path - first_path_) * length_ + place;
  }
  /// The one with the lowest C on each path.
  [[nodiscard]] Indices cheapest() const;

  [[nodiscard]] Race& race() { return race_; }
  [[nodiscard]] const Race& race() const { return race_; }

  /// SegmentRunner for ascending `candidates`, the cheapest first. `rows` is as for `Segment`.
  [[nodiscard]] Batch batch(const Indices& candidates, std::size_t rows) const;

  /// Forecasts from the race. A candidate that it knows nothing of adds nothing to a batch.
  [[nodiscard]] double seconds_of(const Batch& batch) const;
  [[nodiscard]] std::optional<double> seconds_to_certify(std::size_t index) const;
  /// Among those that should be certified within `seconds`.
  [[nodiscard]] std::optional<std::size_t> most_promising(double seconds = kInfinity) const;

 private:
  [[nodiscard]] std::optional<double> seconds_to_fit(std::size_t index, std::size_t rows) const;
  [[nodiscard]] std::optional<double> seconds_to_try(std::size_t index, std::size_t rows) const;

  std::span<const Path> paths_;
  std::size_t first_path_;
  std::size_t length_;
  Race race_;
};

}  // namespace riskcert
