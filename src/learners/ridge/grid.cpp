#include "learners/ridge/grid.hpp"

#include <algorithm>
#include <vector>

namespace riskcert::ridge {

// An odd number of lanes' widths, so that a column does not fall into a few sets of the cache.
Grid::Grid(std::size_t rows, std::size_t columns)
    : rows_(rows),
      columns_(columns),
      step_(((columns + kLanes - 1) / kLanes | 1U) * kLanes),
      values_(std::max<std::size_t>(rows * step_, 1)) {
  std::fill_n(values_.data(), rows_ * step_, 0.0);
}

Grid::Grid(const Grid& other) : Grid(other.rows_, other.columns_) { place(0, other); }

Grid Grid::of(const Matrix& dense) {
  Grid grid(dense.rows(), dense.columns());
  for (std::size_t i = 0; i < dense.rows(); ++i) std::ranges::copy(dense.row(i).values, grid[i]);
  return grid;
}

Grid Grid::transpose_of(const Matrix& dense) {
  Grid grid(dense.columns(), dense.rows());
  for (std::size_t i = 0; i < dense.rows(); ++i) {
    const std::span<const double> values = dense.row(i).values;
    for (std::size_t j = 0; j < values.size(); ++j) grid[j][i] = values[j];
  }
  return grid;
}

Grid Grid::select_columns(std::span<const std::size_t> columns) const {
  Grid selected(rows_, columns.size());
  for (std::size_t i = 0; i < rows_; ++i) {
    for (std::size_t j = 0; j < columns.size(); ++j) selected[i][j] = (*this)[i][columns[j]];
  }
  return selected;
}

void Grid::add(double factor, const Grid& other) {
  for (std::size_t i = 0; i < rows_; ++i) {
    tiles().add_multiple((*this)[i], factor, other[i], other.columns_);
  }
}

void Grid::place(std::size_t first, const Grid& other) {
  for (std::size_t i = 0; i < rows_; ++i) std::ranges::copy(other.row(i), (*this)[i] + first);
}

Grid pair_up(void (*tile)(const Product&), const Grid& left, const Grid& right, Context& context) {
  constexpr std::size_t kRowsPerTask = 96;
  Grid pairs(left.rows(), right.columns());
  const std::size_t lanes = padded(right.columns());
  context.for_ranges(left.rows(), kRowsPerTask, [&](std::size_t begin, std::size_t end) {
    std::vector<const double*> rows;
    for (std::size_t i = begin; i < end; ++i) rows.push_back(left[i]);
    for (std::size_t lane = 0; lane < lanes; lane += kLanes) {
      tile({rows.data(), rows.size(), 1, right[0] + lane, right.step(),
            std::min(kLanes, lanes - lane), right.rows(), pairs[begin] + lane, pairs.step()});
    }
  });
  return pairs;
}

Grid times_transpose(const Grid& left, const Grid& right, Context& context) {
  Grid product(left.rows(), right.rows());
  const Tiles& tile = tiles();
  context.for_ranges(right.rows(), 64, [&](std::size_t begin, std::size_t end) {
    for (std::size_t j = begin; j < end; ++j) {
      for (std::size_t i = 0; i < left.rows(); ++i) {
        product[i][j] = tile.dot(left[i], right[j], left.columns());
      }
    }
  });
  return product;
}

}  // namespace riskcert::ridge
