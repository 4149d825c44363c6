// What was counted, and the claim that follows. Each kind of count has its own type, so that none
// can reach the bound of another.
#pragma once

#include <algorithm>
#include <cstddef>

#include "claims/budget.hpp"
#include "riskcert/claim.hpp"

namespace riskcert {

/// The failures of a decision that was fixed before these rows were read.
struct Tally {
  std::size_t samples = 0;
  std::size_t failures = 0;

  [[nodiscard]] double mean() const {
    return static_cast<double>(failures) / static_cast<double>(samples);
  }
};

inline Tally tally_of(const std::vector<bool>& failed) {
  return {failed.size(), static_cast<std::size_t>(std::count(failed.begin(), failed.end(), true))};
}

/// With confidence 1 - beta, the true mean is at least this.
double least_mean(const Tally& tally, double beta);

/// The rows that a decision may rest on, or still fails on.
struct CompressionCount {
  std::size_t samples = 0;
  std::size_t support = 0;
};

/// Completes `subject`, which says what is claimed and what it assumes.
Claim make_claim(Claim subject, const Tally& tally, const Budget& budget);
Claim make_claim(Claim subject, const CompressionCount& count, const Budget& budget);

inline constexpr std::string_view kRandomOrder = "rows-in-random-order";

/// A subject with the assumptions that every claim makes.
Claim subject_of(std::string_view metric, std::optional<double> tolerance = {});

}  // namespace riskcert
