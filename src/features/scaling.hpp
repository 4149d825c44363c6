#pragma once

#include <cstddef>
#include <span>

#include "riskcert/table.hpp"

namespace riskcert {

/// A numeric cell x becomes (x - center) / spread; a missing one is taken to be `fill`.
struct Scaling {
  double fill = 0;
  double center = 0;
  double spread = 1;

  bool operator==(const Scaling&) const = default;
};

/// From a column's finite `values`, which it reorders, and `zeros` more that are not stored.
/// There must be at least one of either. The result is finite, and its spread is positive.
Scaling fit_scaling(std::span<double> values, std::size_t zeros, Scale scale);

}  // namespace riskcert
