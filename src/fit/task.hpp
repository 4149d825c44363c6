#pragma once

#include <span>

#include "riskcert/fit.hpp"

namespace riskcert {

/// Whether the targets of these rows are classes or quantities. It reads no other row.
Task guess_task(const Table& table, std::span<const std::size_t> rows);

}  // namespace riskcert
