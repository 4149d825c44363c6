#pragma once

#include <span>
#include <string>
#include <vector>

#include "riskcert/select.hpp"
#include "svm_search/trial.hpp"

namespace riskcert {

/// SegmentRunner that do not depend on each other. They start in order.
struct Batch {
  std::string title;
  std::vector<Segment> segments{};
  /// What each place of each segment is expected to cost, in any unit.
  std::vector<std::vector<double>> costs{};
  /// Small fits each take a thread. Large ones go one by one, on all the threads.
  bool is_side_by_side = false;
};

/// Runs a search's segments, on this machine or elsewhere.
class SegmentRunner {
 public:
  SegmentRunner(std::span<const Path> paths, const Elsewhere& elsewhere, Context& context)
      : paths_(paths), elsewhere_(elsewhere), context_(context) {}

  /// Of the outcomes, only the first of the tightest is kept, and none of those found elsewhere.
  [[nodiscard]] std::vector<SegmentResult> run(const Batch& batch, const Deadline& deadline) const;

 private:
  [[nodiscard]] std::vector<SegmentResult> run_here(const Batch& batch,
                                                    const Deadline& deadline) const;
  [[nodiscard]] std::vector<SegmentResult> run_elsewhere(const Batch& batch,
                                                         const Deadline& deadline) const;

  std::span<const Path> paths_;
  const Elsewhere& elsewhere_;
  Context& context_;
};

}  // namespace riskcert
