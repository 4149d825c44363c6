#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "riskcert/table.hpp"

namespace riskcert {

/// The seconds since 1970 of an ISO 8601 date or timestamp, such as 2024-01-31 or
/// 2024-01-31T08:30:00+01:00. One without a zone is taken as UTC.
std::optional<double> parse_time(std::string_view text);

/// Whether it starts like 2024-01-31, 31/1/24, 31.01.2024, 31-Jan-2024 or 12:30. The rules of
/// reading depend on it.
bool looks_like_time(std::string_view word);

/// Completes a message about a cell that `parse_time` refused.
inline constexpr std::string_view kNotATime =
    " is neither a number nor a date such as 2024-01-31 or 2024-01-31 08:30:00";

/// Refuses a cell that is missing or no time, and numbers among dates.
std::vector<double> times_of(const Table& table, const Target& column);

}  // namespace riskcert
