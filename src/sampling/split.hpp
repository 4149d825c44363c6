#pragma once

#include <cstdint>

#include "core/context.hpp"
#include "riskcert/certificate.hpp"
#include "riskcert/table.hpp"
#include "sampling/pilot.hpp"
#include "table/schema.hpp"

namespace riskcert {

/// The protocol, with a fresh seed in place of the default if the table has few different rows and
/// is sorted. Such files have too few possible digests for those to make the split random.
Protocol with_safe_seed(Protocol protocol, const Table& table, bool uses_target, Context& context);

/// The order in which a table's rows join its pilot.
///
/// An order that came from the seed alone would be the same for every file of one length. If files
/// are sorted, by label for instance, its imbalance would recur in every draw of the data, and
/// would make most certificates false. So the table's values seed it too.
class Split {
 public:
  static Split by_values(const Table& table, bool uses_target, const Protocol& protocol,
                         Context& context);
  /// From the seed alone: for rows whose values are unknown, or that were shuffled beforehand, and
  /// for replaying model files of version 1.
  static Split by_position(std::size_t rows, std::uint64_t seed, bool needs_random_order = false) {
    return {rows, seed, needs_random_order};
  }
  /// For independent rows of which no pilot will be drawn, so that their values need not be read.
  static Split without_pilot(const Table& table) {
    Split split = by_position(table.cells.rows(), 0);
    split.population_ = population_of(table.form);
    return split;
  }

  /// As `Pilot::draw`, but the share counts units, and of blocks it takes the earliest.
  [[nodiscard]] Pilot draw(double share, const Pilot::IsEnough& is_enough = {}) const;

 private:
  Split(std::size_t rows, std::uint64_t seed, bool needs_random_order)
      : rows_(rows), seed_(seed), needs_random_order_(needs_random_order) {}

  [[nodiscard]] Pilot draw_units(double share, const Pilot::IsEnough& is_enough) const;

  std::size_t rows_;
  std::uint64_t seed_;
  bool needs_random_order_;
  std::vector<std::string> population_;
  std::shared_ptr<const Units> units_;
};

}  // namespace riskcert
