#pragma once

#include <cstddef>
#include <span>

#include "riskcert/table.hpp"

namespace riskcert {

/// The shortest of 10, 20, 50, 100, ... rows at which neighbouring blocks are no longer alike, or
/// else the longest that leaves 20 blocks: 5, 2 or 1 below 200 rows. Reads only the given rows.
std::size_t suggest_block(const Table& table, std::span<const std::size_t> rows_in_time_order);

}  // namespace riskcert
