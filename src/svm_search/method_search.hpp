#pragma once

#include <vector>

#include "svm_certify/summary.hpp"
#include "svm_search/segments.hpp"

namespace riskcert {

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
