#include "learners/ridge/pairwise.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace riskcert::ridge {
namespace {

/// From sparse points' products. A root would magnify the rounding that is left between copies.
double distance_from_product(double product, double squared_norms) {
  const double squared = squared_norms - 2 * product;
  return squared > 1e-12 * squared_norms ? std::sqrt(squared) : 0;
}

}  // namespace

Pairwise::Pairwise(const Matrix& centres, Shape shape, Context& context) : shape_(shape) {
  if (!centres.is_sparse()) {
    transposed_ = Grid::transpose_of(centres);
    return;
  }
  sparse_.emplace(Kernel{.kind = KernelKind::linear}, centres, KernelForm::sparse_products,
                  context);
  for (std::size_t j = 0; j < centres.rows(); ++j) {
    squared_norms_.push_back(squared_norm(centres.row(j)));
  }
}

Grid Pairwise::measure_sparse(const Matrix& points, Context& context) const {
  Grid measures(points.rows(), sparse_->size());
  context.for_ranges(points.rows(), kLanes, [&](std::size_t begin, std::size_t end) {
    Centres::Panel panel(*sparse_);
    panel.load(points, indices_between(begin, end));
    for (std::size_t first = 0; first < sparse_->size(); first += Centres::kBlockRows) {
      const std::size_t count = std::min(Centres::kBlockRows, sparse_->size() - first);
      const double* block = panel.block(first, count);
      for (std::size_t i = begin; i < end; ++i) {
        for (std::size_t j = 0; j < count; ++j) {
          measures[i][first + j] = block[j * kLanes + i - begin];
        }
      }
    }
    for (std::size_t i = begin; i < end && shape_ != Shape::linear; ++i) {
      const double norm = squared_norm(points.row(i));
      for (std::size_t j = 0; j < measures.columns(); ++j) {
        measures[i][j] = distance_from_product(measures[i][j], norm + squared_norms_[j]);
      }
    }
  });
  return measures;
}

Grid Pairwise::measure(const Matrix& points, Context& context) const {
  if (sparse_) return measure_sparse(points, context);
  const Tiles& tile = tiles();
  const Grid rows = Grid::of(points);
  if (shape_ == Shape::linear) return pair_up(tile.multiply, rows, transposed_, context);
  if (shape_ == Shape::manhattan)
    return pair_up(tile.absolute_distance, rows, transposed_, context);
  Grid distances = pair_up(tile.squared_distance, rows, transposed_, context);
  context.for_ranges(distances.rows(), 64, [&](std::size_t begin, std::size_t end) {
    tile.square_root(distances[begin], (end - begin) * distances.step());
  });
  return distances;
}

Grid Pairwise::kernel(const Matrix& points, double width, Context& context) const {
  Grid values = measure(points, context);
  context.for_ranges(values.rows(), 64, [&](std::size_t begin, std::size_t end) {
    apply_kernel(shape_, width, values[begin], (end - begin) * values.step());
  });
  return values;
}

void apply_kernel(Shape shape, double width, double* measures, std::size_t size) {
  static constexpr std::array<double, kLanes> kZeros{};
  const Tiles& tile = tiles();
  if (shape == Shape::linear) return tile.power(measures, size / kLanes, 1 / width, 0, 1);
  const bool is_squared = shape == Shape::gaussian;
  const double scale = -std::numbers::log2e / (is_squared ? 1 : width);
  for (std::size_t at = 0; at < size; at += kZeros.size() * kLanes) {
    const std::size_t rows = std::min(kZeros.size(), (size - at) / kLanes);
    if (is_squared) tile.power(measures + at, rows, 1 / width, 0, 2);
    tile.exp2(measures + at, rows, scale, kZeros.data(), kZeros.data());
  }
}

double typical_measure(Shape shape, const Grid& measures) {
  const std::size_t count = std::min(measures.rows(), kTypicalRows);
  double sum = 0;
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = 0; j < count; ++j) sum += measures[i][shape == Shape::linear ? i : j];
  }
  return sum > 1e-6 ? sum / static_cast<double>(count * count) : 1;
}

}  // namespace riskcert::ridge
