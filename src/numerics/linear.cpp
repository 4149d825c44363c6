#include "numerics/linear.hpp"

#include <algorithm>
#include <cmath>

#include "core/exact_sum.hpp"
#include "numerics/columns.hpp"
#include "numerics/kernel.hpp"
#include "numerics/tiles.hpp"

namespace riskcert {

LinearFunction::LinearFunction(Matrix weights, std::size_t entries) : weights_(std::move(weights)) {
  if (weights_.columns() <= 8 * entries) weights_ = with_zeros(weights_);
}

double LinearFunction::weight(std::size_t column) const {
  const Matrix::Row w = weights_.row(0);
  if (w.indices == nullptr) return column < w.values.size() ? w.values[column] : 0;
  const std::uint32_t* end = w.indices + w.values.size();
  const std::uint32_t* place = std::lower_bound(w.indices, end, column);
  return place != end && *place == column ? w.values[place - w.indices] : 0;
}

double LinearFunction::operator()(Matrix::Row x) const {
  const Matrix::Row w = weights_.row(0);
  if (w.indices == nullptr && x.indices == nullptr) {
    return tiles().dot(w.values.data(), x.values.data(),
                       std::min(w.values.size(), x.values.size()));
  }
  CompensatedSum<double> sum;  // a new sparse row may be longer than any that was certified
  for (std::size_t k = 0; k < x.values.size(); ++k) sum.add(weight(x.column(k)) * x.values[k]);
  return sum.value();
}

std::vector<double> LinearFunction::evaluate(const Matrix& points, Context& context) const {
  std::vector<double> values(points.rows());
  context.for_ranges(points.rows(), 4096, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) values[i] = (*this)(points.row(i));
  });
  return values;
}

Extended LinearFunction::extended(Matrix::Row x) const {
  long double sum = 0;
  double size = 0;
  for (std::size_t k = 0; k < x.values.size(); ++k) {
    const double factor = weight(x.column(k));
    sum += static_cast<long double>(factor) * x.values[k];
    size += std::abs(factor * x.values[k]);
  }
  return {sum, size * static_cast<double>(x.values.size() + 2) * kExtendedRoundoff};
}

Combination combine_rows(const Matrix& points, std::span<const std::size_t> rows,
                         std::span<const double> factors) {
  if (points.is_sparse() && points.columns() > 8 * points.entries()) {
    const UsedColumns used(points);
    const Combination narrow = combine_rows(used.points, rows, factors);
    return {used.widen(narrow.sum, points.columns()), narrow.error};
  }
  std::vector<long double> sums(points.columns());
  double size = 0;
  for (std::size_t t = 0; t < rows.size(); ++t) {
    const Matrix::Row x = points.row(rows[t]);
    const long double factor = factors[t];
    for (std::size_t k = 0; k < x.values.size(); ++k) sums[x.column(k)] += factor * x.values[k];
    size += std::abs(factors[t]) * std::sqrt(squared_norm(x));
  }
  Matrix sum = Matrix::dense(1, sums.size(), {sums.begin(), sums.end()});
  const double error = 1.01 * (size * static_cast<double>(rows.size() + 1) * kExtendedRoundoff +
                               std::sqrt(squared_norm(sum.row(0))) * kRoundoff);
  Context serial({.threads = 1});
  return {points.is_sparse() ? without_zeros(sum, serial) : sum, error};
}

double distance(Matrix::Row x, Matrix::Row z) {
  return std::sqrt(static_cast<double>(extended_squared_distance(x, z)));
}

}  // namespace riskcert
