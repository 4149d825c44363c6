#pragma once

#include <cstdint>
#include <vector>

#include "core/context.hpp"
#include "riskcert/table.hpp"

namespace riskcert {

/// A hash of each row's values, the same however the table was spelled or stored: dense or sparse,
/// "1.0" or 1, True or 1, words coded in any order. Numbers count to 24 bits, so that a reader
/// whose last digit differs agrees too. Stored models name their pilot by these, so they must never
/// change.
std::vector<std::uint64_t> row_digests(const Table& table, bool with_target, Context& context);

/// The same hash of each cell of one column.
std::vector<std::uint64_t> cell_digests(const Target& column);

/// How many differ, counting no further than `most`.
std::size_t count_different(const std::vector<std::uint64_t>& digests, std::size_t most);

}  // namespace riskcert
