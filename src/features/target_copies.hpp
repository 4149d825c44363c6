#pragma once

#include <optional>
#include <span>
#include <vector>

#include "riskcert/table.hpp"

namespace riskcert {

/// A column that is the target under other names or on another scale, and that leaves something to
/// learn from if it goes. It reads all rows, so it may only refuse. `targets` are class codes or
/// numbers, and `unused` marks the columns of a dense table that are no features.
std::optional<std::size_t> find_target_copy(const Table& table, std::span<const double> targets,
                                            bool are_classes, const std::vector<bool>& unused);

/// Whether a column of booleans is true exactly where the target is "no". Two fields of opposite
/// sense and different type, such as "paid" and "left", are taken for cause and effect.
bool is_opposite_flag(const Table& table, std::size_t j);

}  // namespace riskcert
