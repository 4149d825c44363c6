#pragma once

#include <vector>

#include "certify/summary.hpp"
#include "select/heats.hpp"

namespace riskcert {

/// What came of the candidates of one method.
struct ContestResult {
  std::vector<Candidate> candidates;
  /// The winner's position among them, its path and its certified model.
  std::size_t winner = 0;
  const Path* path = nullptr;
  Outcome outcome;
  /// Whether the deadline kept a candidate from being judged, or from being chosen.
  bool is_cut_short = false;
};

/// Chooses among the `paths` whose method is `method`, and certifies the choice.
ContestResult hold_contest(const std::vector<Path>& paths, Method method, bool is_exhaustive,
                           const Heats& heats, const Deadline& deadline, Context& context);

}  // namespace riskcert
