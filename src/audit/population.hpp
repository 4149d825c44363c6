// Distributions with so few possible rows, groups or blocks that every metric is a finite sum.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "audit/subjects.hpp"

namespace riskcert {

/// What a fixed model says of one row, beside its label of 0 or 1.
struct ScoredRow {
  double label = 0;
  /// Between 0 and 1. It also serves as a predicted number, and as a learner's feature.
  double score = 0;
  double site = 0;
};

/// The largest value in the column of losses.
inline constexpr double kGreatestLoss = 2;
inline constexpr std::size_t kBlockRows = 20;

/// The columns that a table of scored rows has, besides its units and sites.
enum class Shape : std::uint8_t { scores, classes, numbers, intervals, losses, features };

class Population {
 public:
  /// One possible unit: a single row, or all the rows of a group or block.
  struct Member {
    double chance = 0;
    std::vector<ScoredRow> rows{};
    bool gets_label = true;
  };

  /// Scores on few or many levels, useless ones, or ones whose hard rows seldom get a label; groups
  /// or blocks of which some are hard.
  static const Population& named(std::string_view name);

  /// So many independent units, less those that get no label, with the column that marks them.
  [[nodiscard]] Table draw(std::size_t units, Shape shape, bool has_sites,
                           std::uint64_t seed) const;
  /// Sets the protocol's block, if the units are blocks.
  [[nodiscard]] Protocol protocol_for(const AuditCase& trial) const;

  /// The metric that a claim is about, for answers by this rule. Nothing if no row meets its
  /// condition. It shares no code with `assess`.
  [[nodiscard]] std::optional<double> truth(const Claim& claim, const Rule& rule) const;
  [[nodiscard]] Finding judge(const std::vector<Claim>& claims, const Rule& rule) const;
  /// For a classifier that was trained on `Shape::features`, and its first claim or another.
  [[nodiscard]] Finding judge(const Model& model) const {
    return judge(model, model.certificate().claims.front());
  }
  [[nodiscard]] Finding judge(const Model& model, const Claim& claim) const;
  /// Its error, or its recall of class 1.
  [[nodiscard]] std::optional<double> truth(const Model& model, const Claim& claim) const;

 private:
  Population(Unit unit, std::vector<Member> members);

  template <class ValueOf>
  [[nodiscard]] std::optional<double> mean(const Claim& claim, const ValueOf& value_of) const;
  [[nodiscard]] std::optional<double> area_under_curve(const Claim& claim) const;

  Unit unit_;
  std::vector<Member> members_;
  std::vector<double> cumulative_;
  double positive_share_ = 0;
};

/// A mistake that is made before the procedure sees the table.
using Lapse = void (*)(Table&, Protocol&);

/// The mistake of vouching that every row is an independent draw.
void forget_units(Table& table, Protocol& protocol);

/// The mistake of leaving out the rows without a label, and not saying so.
void forget_skipping(Table& table, Protocol& protocol);

/// A floor under the measured rate of the unsound procedures whose rate has no formula.
double twice_beta(double beta);

}  // namespace riskcert
