// Rows grouped by the value of a column that may name their unit.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "table/column_view.hpp"

namespace riskcert {

/// A few rows of each of a few units.
struct UnitSample {
  /// The rows of the first unit, then those of the second, and so on.
  std::vector<std::size_t> rows{};
  /// How many rows each unit has there: two or more.
  std::vector<std::size_t> sizes{};
  /// How many different values were seen, sampled or not.
  std::size_t values = 0;
  /// Whether most rows fall in a narrow range of the values, as those of a measurement do.
  bool is_bunched = false;
};

/// Samples `rows` by their value in the column. Numbered units come in ascending order. The sample
/// is empty if the column cannot name units: it has fractions, or one value fills most of it.
UnitSample sample_units(const ColumnView& column, std::span<const std::size_t> rows);

/// For each of `rows`, a number from 0 that only rows of the same value share. A missing cell has
/// one of its own.
std::vector<std::size_t> number_values(const ColumnView& column, std::span<const std::size_t> rows);

/// How many different values the column has, missing cells aside.
std::size_t count_values(const ColumnView& column, std::size_t rows);

}  // namespace riskcert
