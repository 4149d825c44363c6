#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/buffer.hpp"
#include "core/context.hpp"
#include "core/random.hpp"
#include "numerics/tiles.hpp"
#include "riskcert/matrix.hpp"

namespace riskcert::ridge {

/// A writable dense matrix whose rows are aligned and padded for the tiles. It starts as zeros.
class Grid {
 public:
  Grid() = default;
  Grid(std::size_t rows, std::size_t columns);
  Grid(const Grid& other);
  Grid(Grid&&) = default;
  Grid& operator=(const Grid& other) { return *this = Grid(other); }
  Grid& operator=(Grid&&) = default;
  ~Grid() = default;

  static Grid of(const Matrix& dense);
  static Grid transpose_of(const Matrix& dense);

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  /// The distance from one row to the next: a multiple of kLanes.
  [[nodiscard]] std::size_t step() const { return step_; }
  [[nodiscard]] double* operator[](std::size_t i) { return values_.data() + i * step_; }
  [[nodiscard]] const double* operator[](std::size_t i) const { return values_.data() + i * step_; }
  [[nodiscard]] std::span<const double> row(std::size_t i) const { return {(*this)[i], columns_}; }

  [[nodiscard]] Grid select_columns(std::span<const std::size_t> columns) const;
  /// Adds `factor` times `other`, which may have fewer columns.
  void add(double factor, const Grid& other);
  /// Copies `other` into the columns from `first`.
  void place(std::size_t first, const Grid& other);

 private:
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::size_t step_ = 0;
  Buffer values_;
};

/// The product of `left` and `right`, or with a distance tile, the distances from the rows of
/// `left` to the columns of `right`.
Grid pair_up(void (*tile)(const Product&), const Grid& left, const Grid& right, Context& context);

/// `left` times the transpose of `right`, over the columns of `left`.
Grid times_transpose(const Grid& left, const Grid& right, Context& context);

}  // namespace riskcert::ridge
