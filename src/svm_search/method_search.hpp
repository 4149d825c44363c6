#pragma once

#include <vector>

#include "svm_certify/plan.hpp"
#include "svm_search/segments.hpp"

namespace riskcert {

/// One of a search's candidates, and what is known of it.
struct Candidate {
  Options options;
  Criterion criterion;
  bool is_chosen = false;
  /// Why it was skipped, if it was.
  std::string skipped{};
  std::optional<double> cv_estimate{};
  std::optional<double> upper{};
  std::size_t support = 0;
  /// Whether it was skipped because it fell behind on a sample of the rows.
  bool is_dropped = false;
};

/// What came of the candidates of one method.
struct MethodResult {
  std::vector<Candidate> candidates;
  /// The winner's position among them, its path and its certified model.
  std::size_t winner = 0;
  const Path* path = nullptr;
  Outcome outcome;
  /// Whether the deadline kept a candidate from being judged, or from being chosen.
  bool is_cut_short = false;
};

/// Chooses among the `paths` whose method is `method`, and certifies the choice.
MethodResult search_method(const std::vector<Path>& paths, Method method, bool is_exhaustive,
                           const SegmentRunner& segments, const Deadline& deadline,
                           Context& context);

}  // namespace riskcert
