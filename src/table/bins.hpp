// Results hold means over bins of rows, and never one row's values.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

namespace riskcert {

inline constexpr std::size_t kFewestBinRows = 10;

/// Cuts `items` into at most so many runs of nearly equal length. Too few items give none.
template <class T>
std::vector<std::span<const T>> bins_of(const std::vector<T>& items, std::size_t most) {
  const std::size_t count = std::min(most, items.size() / kFewestBinRows);
  std::vector<std::span<const T>> bins;
  bins.reserve(count);
  for (std::size_t k = 0; k < count; ++k) {
    bins.emplace_back(items.data() + k * items.size() / count,
                      items.data() + (k + 1) * items.size() / count);
  }
  return bins;
}

}  // namespace riskcert
