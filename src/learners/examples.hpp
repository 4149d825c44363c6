#pragma once

#include <span>
#include <string>
#include <vector>

#include "riskcert/matrix.hpp"

namespace riskcert {

/// Preprocessed rows. A target is a class's position, a number, or 0 when the model has none.
struct Examples {
  Matrix points;
  std::vector<double> targets;
  /// The table's row behind each, by which a warm start finds its coefficients again.
  std::vector<std::size_t> origins;
  /// An SVM's C is multiplied by `late_weight` from row `first_late_row` on.
  std::size_t first_late_row = 0;
  double late_weight = 1;

  [[nodiscard]] std::size_t size() const { return targets.size(); }
  [[nodiscard]] std::size_t class_of(std::size_t i) const {
    return static_cast<std::size_t>(targets[i]);
  }

  [[nodiscard]] Examples select(std::span<const std::size_t> rows) const {
    Examples chosen{points.select(rows), {}, {}};
    for (const std::size_t i : rows) {
      chosen.targets.push_back(targets[i]);
      chosen.origins.push_back(origins[i]);
    }
    return chosen;
  }
};

/// The rows of one, and then of the other.
Matrix stacked(const Matrix& top, const Matrix& bottom);

}  // namespace riskcert
