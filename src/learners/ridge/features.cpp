#include "learners/ridge/features.hpp"

#include <algorithm>
#include <cmath>

namespace riskcert::ridge {
namespace {

Matrix dense_points(const Features& features, const Matrix& rows, Context& context) {
  const std::size_t width = features.width();
  std::vector<double> points(rows.rows() * width);
  context.for_ranges(rows.rows(), 256, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const Matrix::Row row = rows.row(i);
      std::size_t entry = 0;
      for (std::size_t k = 0; k < width; ++k) {
        const std::size_t source = features.sources[k];
        while (entry < row.values.size() && row.column(entry) < source) ++entry;
        const bool is_stored = entry < row.values.size() && row.column(entry) == source;
        points[i * width + k] = features.curves[k](is_stored ? row.values[entry] : 0);
      }
    }
  });
  return Matrix::dense(rows.rows(), width, std::move(points));
}

Matrix sparse_points(const Features& features, const Matrix& rows) {
  constexpr double kIntercept = 0.5;
  constexpr double kLargest = 1e100;  // its square cannot overflow
  const std::vector<std::size_t>& known = features.sources;
  std::vector<std::size_t> starts{0};
  std::vector<std::uint32_t> indices;
  std::vector<double> values;
  for (std::size_t i = 0; i < rows.rows(); ++i) {
    const Matrix::Row row = rows.row(i);
    double squares = 0;
    auto place = known.begin();
    for (std::size_t entry = 0; entry < row.values.size(); ++entry) {
      place = std::lower_bound(place, known.end(), row.column(entry));
      if (place == known.end() || *place != row.column(entry)) continue;
      double x = row.values[entry];
      // A word's tenth use says less than its first.
      if (features.view == View::frequencies) x = std::copysign(std::sqrt(std::abs(x)), x);
      indices.push_back(static_cast<std::uint32_t>(place - known.begin()));
      values.push_back(std::clamp(x * features.weights[indices.back()], -kLargest, kLargest));
      squares += values.back() * values.back();
    }
    const double length = squares > 0 ? std::sqrt(squares) : 1;
    for (std::size_t k = starts.back(); k < values.size(); ++k) values[k] /= length;
    indices.push_back(static_cast<std::uint32_t>(known.size()));
    values.push_back(kIntercept);
    starts.push_back(values.size());
  }
  return Matrix::sparse(features.width(), std::move(starts), std::move(indices), std::move(values));
}

}  // namespace

double Curve::operator()(double x) const {
  if (x == gap) return gap_height;
  if (x <= knots.front()) return heights.front();
  if (x >= knots.back()) return heights.back();
  const std::size_t k = std::ranges::upper_bound(knots, x) - knots.begin();
  const double half = std::isinf(knots[k] - knots[k - 1]) ? 0.5 : 1;
  const double share = (half * x - half * knots[k - 1]) / (half * knots[k] - half * knots[k - 1]);
  return heights[k - 1] + share * (heights[k] - heights[k - 1]);
}

Matrix Features::apply(const Matrix& rows, Context& context) const {
  return is_sparse() ? sparse_points(*this, rows) : dense_points(*this, rows, context);
}

}  // namespace riskcert::ridge
