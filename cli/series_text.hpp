#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "riskcert/series.hpp"

namespace riskcert::cli {

/// Mean errors on a test file.
struct SeriesTest {
  std::size_t rows = 0;
  double squared = 0;
  std::optional<double> clipped{};
  /// Empty unless they refute the bound on the clipped error.
  std::string refutation{};
};

std::string series_text(const series::Selection& selection, const Table& table,
                        const std::optional<SeriesTest>& test);

}  // namespace riskcert::cli
