#pragma once

#include <optional>
#include <string>
#include <vector>

#include "certify/methods.hpp"
#include "select/grid.hpp"

namespace riskcert {

/// How one candidate did. Lower scores are better.
struct Trial {
  /// Its bound, a guess at it if it was set aside, or its cross-validation loss.
  double score = kInfinity;
  std::size_t support = 0;
  /// Why it was skipped or set aside. It still counts in the union bound.
  std::string reason{};
};

struct PathResult {
  std::vector<Trial> trials;
  /// The outcome of the best candidate, if it was certified.
  std::optional<Outcome> best{};
};

/// Certifies the first `count` candidates of the path in turn.
PathResult certify_path(const Path& path, std::size_t count, const Deadline& deadline,
                        Context& context);

/// Reads the pilot alone.
PathResult cross_validate_path(const Path& path, std::size_t folds, const Deadline& deadline,
                               Context& context);

/// The places whose unit's number leaves `fold` when it is divided by `folds`, and the others.
struct Fold {
  Fold(const std::vector<std::size_t>& units, std::size_t folds, std::size_t fold);
  std::vector<std::size_t> held_out;
  std::vector<std::size_t> training;
};

}  // namespace riskcert
