// The linear kernel, where w is a row of numbers like any other.
#pragma once

#include <span>
#include <vector>

#include "core/context.hpp"
#include "numerics/kernel.hpp"
#include "riskcert/matrix.hpp"

namespace riskcert {

/// x -> w.x, with columns that w lacks counting as zero.
class LinearFunction {
 public:
  /// `weights` has one row. The function will be used on about `entries` values, which decides
  /// whether a sparse w is worth spreading out.
  LinearFunction(Matrix weights, std::size_t entries);

  [[nodiscard]] double operator()(Matrix::Row x) const;
  [[nodiscard]] std::vector<double> evaluate(const Matrix& points, Context& context) const;

  [[nodiscard]] Extended extended(Matrix::Row x) const;

 private:
  [[nodiscard]] double weight(std::size_t column) const;

  Matrix weights_;
};

/// The sum of factors[i] x_i, with one row, stored as `points` are.
struct Combination {
  Matrix sum;
  /// Bounds the Euclidean distance from `sum` to the exact sum.
  double error;
};
Combination combine_rows(const Matrix& points, std::span<const std::size_t> rows,
                         std::span<const double> factors);

/// The Euclidean distance between two rows.
double distance(Matrix::Row x, Matrix::Row z);

}  // namespace riskcert
