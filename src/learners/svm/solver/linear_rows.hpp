#pragma once

#include <span>
#include <vector>

#include "learners/svm/solver/hinge_program.hpp"
#include "numerics/cholesky.hpp"

namespace riskcert {

/// A linear hinge program written densely: hinge j is the row z_j = (x_j, a 1 for its offset), and
/// the unknowns are theta = (w, b).
class LinearRows {
 public:
  LinearRows(std::size_t columns, std::vector<Offset> offsets, std::size_t capacity);

  void add(const Hinge& hinge, Matrix::Row x);

  [[nodiscard]] std::size_t size() const { return hinges_.size(); }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] std::size_t unknowns() const { return columns_ + offsets_.size(); }
  /// `unknowns`, padded with zeros.
  [[nodiscard]] std::size_t width() const { return width_; }
  [[nodiscard]] const Hinge& hinge(std::size_t j) const { return hinges_[j]; }
  [[nodiscard]] const double* row(std::size_t j) const { return values_.data() + j * width_; }

  /// The gradient of 1/2 |w|^2 + sum total_g b_g in unknown k, which sum c_j z_j must equal.
  template <class Number>
  [[nodiscard]] Number cost_gradient(const std::vector<Number>& theta, std::size_t k) const {
    return k < columns_ ? theta[k] : offsets_[k - columns_].total;
  }

  /// Factors (the identity on w) + sum over `rows` of weights[j] z_j z_j'.
  void factor_normal_matrix(std::span<const std::size_t> rows, std::span<const double> weights,
                            Cholesky& factor, Context& context) const;

 private:
  std::size_t columns_;
  std::vector<Offset> offsets_;
  std::size_t width_;
  std::vector<Hinge> hinges_;
  Buffer values_;
};

struct LinearSolution {
  std::vector<double> theta;
  std::vector<double> coefficients;
  SolveStatus status = SolveStatus::inaccurate;
};

}  // namespace riskcert
