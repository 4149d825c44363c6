// What rehearsals on growing samples say of each candidate's prospects. These are guesses, which
// decide only where the work goes: no certificate rests on them.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "svm_search/trial.hpp"

namespace riskcert {

/// The samples' sizes, which double up to half of `rows`. None if the rows are few.
std::vector<std::size_t> rungs_below(std::size_t rows);

class Race {
 public:
  /// How a candidate did on one sample, beside the best there.
  struct Mark {
    std::size_t rows = 0;
    Trial trial{};
    Trial best{};
  };

  /// `rows` is the size to which scores are extrapolated.
  Race(std::size_t candidates, std::size_t rows) : entries_(candidates), rows_(rows) {}

  /// Takes the trials of some candidates on one sample, which is no smaller than the last.
  void record(std::size_t rows, const std::map<std::size_t, Trial>& trials);

  /// Drops those that will not catch up with the best, even if they go on gaining on it as they did
  /// from the sample before. A candidate that has no score on either sample stays.
  void drop_stragglers();
  /// Brings back the dropped candidates whose score was clearly below `score`, and returns them.
  std::vector<std::size_t> recall_below(double score);

  /// Ascending.
  [[nodiscard]] std::vector<std::size_t> survivors() const;
  [[nodiscard]] bool is_dropped(std::size_t candidate) const {
    return entries_[candidate].is_dropped;
  }
  /// On its latest sample, if it has a score there.
  [[nodiscard]] const std::optional<Mark>& mark(std::size_t candidate) const {
    return entries_[candidate].latest;
  }
  /// Lower is more promising; infinite without a score.
  [[nodiscard]] double outlook(std::size_t candidate) const;
  /// What one fit on `rows` may take, if the cost grows at least with the rows' `least_power`.
  [[nodiscard]] std::optional<double> seconds(std::size_t candidate, std::size_t rows,
                                              double least_power) const;

 private:
  struct Entry {
    std::optional<Mark> latest;
    std::optional<Mark> earlier;
    bool is_dropped = false;
  };

  /// How far the logarithm of its score over the best's fell from the sample before.
  [[nodiscard]] static double gain(const Entry& entry);
  [[nodiscard]] double doublings_left(const Mark& mark) const;

  std::vector<Entry> entries_;
  std::size_t rows_;
};

}  // namespace riskcert
