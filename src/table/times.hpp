#pragma once

#include <string_view>
#include <vector>

#include "riskcert/table.hpp"

namespace riskcert {

/// Whether it starts like 2024-01-31, 31/1/24, 31.01.2024, 31-Jan-2024 or 12:30. The rules of
/// reading depend on it.
bool looks_like_time(std::string_view word);

/// Refuses a cell that is missing or no time, and numbers among dates.
std::vector<double> times_of(const Table& table, const Target& column);

}  // namespace riskcert
