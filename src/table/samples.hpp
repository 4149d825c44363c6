// Fixed samples of rows or columns, which bound the cost of looking at a large table.
#pragma once

#include <cstddef>
#include <vector>

namespace riskcert {

/// At most `most` of 0, ..., count - 1: evenly spaced, ascending and without repeats.
std::vector<std::size_t> evenly_spaced(std::size_t count, std::size_t most);

/// About `wanted` of 0, ..., count - 1, ascending, each taken with the same chance. Unlike even
/// spacing, this can take two neighbours, and cannot fall in step with a pattern in the rows.
std::vector<std::size_t> scattered_sample(std::size_t count, std::size_t wanted);

}  // namespace riskcert
