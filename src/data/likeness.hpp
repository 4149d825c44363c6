// Signs that rows are more alike than independent draws would be. These are rules of thumb for
// warnings and advice, and never change a model or a certificate. Each reads a fixed sample of the
// rows and columns, so its cost is bounded, and expects a table that has passed `check_shape`.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "riskcert/table.hpp"

namespace riskcert {

struct SuspectedUnit {
  /// Its index in the table's cells.
  std::size_t column = 0;
  /// How many different values it has; at least this many, unless `counted_every_row`.
  std::size_t values = 0;
  bool counted_every_row = true;
  /// The share of the variance that lies between units (the intraclass correlation): the target's
  /// if `is_in_target`, and otherwise the average over the other columns.
  double variance_share = 0;
  bool is_in_target = false;
};

/// The column that looks most like a patient, device or other unit whose rows are too alike.
std::optional<SuspectedUnit> find_unit_column(const Table& table);

/// About what share of the rows nearly, but not exactly, repeat another row, if that is 15% or
/// more. A row and its copies all count. Too low beyond 65,536 rows, since only that many are
/// searched.
std::optional<double> near_copy_share(const Table& table);

/// The shortest of 10, 20, 50, 100, ... rows at which neighbouring blocks are no longer alike, or
/// else the longest that leaves 20 blocks: 5, 2 or 1 below 200 rows. Reads only the given rows.
std::size_t suggest_block(const Table& table, std::span<const std::size_t> rows_in_time_order);

}  // namespace riskcert
