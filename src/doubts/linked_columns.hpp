#pragma once

#include <span>
#include <vector>

#include "table/column_scores.hpp"

namespace riskcert {

/// The columns in which a row is close to those that are nearest in the other columns. A patient's
/// rows may be tight in these, while columns that vary from visit to visit hide the clump.
std::vector<ColumnScores> linked_columns(std::span<const ColumnScores> columns, std::size_t rows);

}  // namespace riskcert
