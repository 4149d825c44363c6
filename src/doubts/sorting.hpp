// What sorting explains. Rows that were sorted by a column may differ in any way between its
// values, but among rows with one value their order is still random. Those runs are the strata.
#pragma once

#include "doubts/doubts.hpp"

namespace riskcert {

/// Stratum k is the rows from `starts[k]` up to `starts[k + 1]`. The rows may be sorted by several
/// columns in turn. Sorting by a time or a row number forms no strata.
std::vector<std::size_t> find_strata(const Observations& seen);

/// Whether the column only rises or only falls, and is not constant.
bool is_sorted_by(const ColumnView& column, std::size_t rows);

/// After how many rows it repeats exactly, as labels that take turns do.
std::optional<std::size_t> period_of(const ColumnView& column, std::size_t rows);

}  // namespace riskcert
