#pragma once

#include <vector>

#include "core/buffer.hpp"
#include "core/context.hpp"

namespace riskcert {

/// A = U'U for a positive semidefinite A, with U upper triangular. It runs on the tiles rather than
/// on Eigen, which would be held to the baseline instruction set. A small ridge on the diagonal
/// lets it factor a singular A; callers remove the ridge's effect by iterating.
class Cholesky {
 public:
  /// Starts a zero matrix of `size`, which `append` can grow to `capacity`.
  void reset(std::size_t size, std::size_t capacity);

  /// Before `factor`, row i of A, of which the part from column i is read. Rows are padded.
  [[nodiscard]] double* row(std::size_t i) { return values_.data() + i * step_; }
  [[nodiscard]] const double* row(std::size_t i) const { return values_.data() + i * step_; }
  [[nodiscard]] std::size_t size() const { return size_; }

  /// False if the deadline passed first.
  bool factor(Context& context, const Deadline& deadline = {});

  /// x = inverse(U') x
  void solve_lower(double* x) const;
  /// x = inverse(U) x
  void solve_upper(double* x) const;

  /// Adds a last row and column to A. `column` has size() + 1 values, and becomes U's new column.
  void append(std::vector<double>& column);

 private:
  void factor_block(std::size_t first, std::size_t last, const std::vector<double>& ridges);
  void eliminate(std::size_t from, std::size_t to, std::size_t first_row, std::size_t rows,
                 std::size_t column, std::size_t lanes);

  Buffer values_;
  std::size_t size_ = 0;
  std::size_t step_ = 0;
};

}  // namespace riskcert
