// What was counted, and the claim that follows. Each kind of count has its own type, so that none
// can reach the bound of another.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "claims/budget.hpp"
#include "sampling/pilot.hpp"

namespace riskcert {

/// The losses of a decision that was fixed before these units were read.
struct Tally {
  std::size_t samples = 0;
  /// The units with any loss.
  std::size_t failures = 0;
  /// Each unit's, from 0 to 1 and in order. Empty if only failures were counted.
  std::vector<double> losses{};

  void add_failure(bool has_failed) {
    ++samples;
    failures += has_failed ? 1 : 0;
  }
  void add_loss(double loss) {
    add_failure(loss > 0);
    losses.push_back(loss);
  }
  [[nodiscard]] double mean() const;
};

/// One row's loss, and the tallies that it joins: 0, and `subgroup` unless that is 0 too.
struct RowLoss {
  double loss = 0;
  std::size_t subgroup = 0;
};

/// Tallies the certified units. `loss_of(row)` gives nothing for a row that does not meet the
/// condition, and a group or block gives `of_mean` of the mean over its rows that do.
template <class LossOf>
std::vector<Tally> tally_units(const Pilot& pilot, std::size_t subgroups, bool is_zero_or_one,
                               const LossOf& loss_of, double (*of_mean)(double) = nullptr) {
  std::vector<Tally> tallies(1 + subgroups);
  const auto for_each_tally = [&](std::size_t row, const auto& add) {
    const std::optional<RowLoss> found = loss_of(row);
    if (found) add(0, found->loss);
    if (found && found->subgroup > 0) add(found->subgroup, found->loss);
  };
  if (pilot.units() == nullptr) {
    for (const std::size_t row : pilot.certified_rows()) {
      for_each_tally(row, [&](std::size_t k, double loss) {
        is_zero_or_one ? tallies[k].add_failure(loss > 0) : tallies[k].add_loss(loss);
      });
    }
    return tallies;
  }
  std::vector<std::pair<double, double>> sums(tallies.size());  // of the losses, and of the rows
  std::vector<std::size_t> touched;
  for (const std::size_t unit : pilot.certified_units()) {
    for (const std::size_t row : (*pilot.units())[unit]) {
      for_each_tally(row, [&](std::size_t k, double loss) {
        if (sums[k].second++ == 0) touched.push_back(k);
        sums[k].first += loss;
      });
    }
    for (const std::size_t k : touched) {
      const auto [loss, rows] = std::exchange(sums[k], {});
      tallies[k].add_loss(of_mean != nullptr ? of_mean(loss / rows) : loss / rows);
    }
    touched.clear();
  }
  return tallies;
}

/// With confidence 1 - beta, the true mean is at least this.
double least_mean(const Tally& tally, double beta);

/// The rows that a decision may rest on, or still fails on.
struct CompressionCount {
  std::size_t samples = 0;
  std::size_t support = 0;
  /// The pilot's guess at support / samples, for which the bound is then tuned.
  std::optional<double> expected_share{};
};

/// A decision passed Pick-to-Learn within so many picks, a number that was fixed beforehand.
struct PickBudget {
  std::size_t samples = 0;
  std::size_t picks = 0;
};

/// The share of pairs, one row of each class, that scores put in the wrong order.
struct PairTally {
  std::size_t smaller_class = 0;
  double share = 0;
};

/// Completes `subject`, which says what is claimed and what it assumes.
Claim make_claim(Claim subject, const Tally& tally, const Budget& budget);
Claim make_claim(Claim subject, const CompressionCount& count, const Budget& budget);
Claim make_claim(Claim subject, const PickBudget& count, const Budget& budget);
Claim make_claim(Claim subject, const PairTally& tally, const Budget& budget);

/// Takes back a claim's limit, and says why.
void withdraw(Claim& claim, Status status, std::string reason);

/// The largest count below `samples` that `is_allowed`, which must hold for all smaller ones too.
std::optional<std::size_t> most_failures(std::size_t samples,
                                         const std::function<bool(std::size_t)>& is_allowed);

inline constexpr std::string_view kRandomOrder = "rows-in-random-order";
inline constexpr std::string_view kLabelledOnly = "only-rows-that-get-a-label";

/// A subject with the assumptions that every claim makes.
Claim subject_of(std::string_view metric, std::optional<double> tolerance = {});
/// The same subject, about the pilot's kind of unit.
Claim drawn_as(Claim subject, const Pilot& pilot);

}  // namespace riskcert
