// With the other coefficients fixed, the free ones and theta solve the linear system
//
//   residual_j = 0 for free j,   sum c_j z_j = the gradient of the cost.
//
// It may be singular, as when repeated rows share the margin, so it is solved by the method of
// multipliers with a stiff penalty. Errors are measured in extended precision, which makes each
// iteration a step of iterative refinement too.
#include "learners/svm/solver/crossover.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "numerics/tiles.hpp"

namespace riskcert {
namespace {

constexpr int kMostGuesses = 6;
constexpr int kMostRefinements = 12;

class Crossover {
 public:
  Crossover(const LinearRows& rows, LinearSolution guess, double scale, Context& context)
      : rows_(rows),
        context_(context),
        scale_(scale),
        theta_(guess.theta.begin(), guess.theta.end()),
        coefficients_(std::move(guess.coefficients)),
        is_free_(rows.size()),
        combination_(rows.unknowns()) {
    for (std::size_t j = 0; j < rows.size(); ++j) {
      is_free_[j] =
          coefficients_[j] > rows.hinge(j).lower && coefficients_[j] < rows.hinge(j).upper;
      if (coefficients_[j] != 0) add_row(j, coefficients_[j]);
    }
  }

  std::optional<LinearSolution> run() {
    for (int guess = 0; guess < kMostGuesses; ++guess) {
      const bool is_solved = solve_free();
      const std::size_t mistakes = correct_guess();
      if (mistakes == 0 && is_solved) {
        return LinearSolution{{theta_.begin(), theta_.end()}, coefficients_, SolveStatus::optimal};
      }
      if (mistakes == 0 || mistakes > rows_.unknowns() + 8) break;
    }
    return std::nullopt;
  }

 private:
  void add_row(std::size_t j, long double factor) {
    const double* z = rows_.row(j);
    for (std::size_t k = 0; k < combination_.size(); ++k) combination_[k] += factor * z[k];
  }

  void set_coefficient(std::size_t j, double value) {
    add_row(j, static_cast<long double>(value) - coefficients_[j]);
    coefficients_[j] = value;
  }

  [[nodiscard]] double residual(std::size_t j) const {
    long double value = rows_.hinge(j).target;
    const double* z = rows_.row(j);
    for (std::size_t k = 0; k < combination_.size(); ++k) value -= theta_[k] * z[k];
    return static_cast<double>(value);
  }

  /// As stiff as leaves the identity visible in the normal matrix of a typical column.
  [[nodiscard]] double stiffness(const std::vector<std::size_t>& free) const {
    std::vector<double> squares(rows_.columns());
    for (const std::size_t j : free) {
      for (std::size_t k = 0; k < squares.size(); ++k) squares[k] += std::pow(rows_.row(j)[k], 2);
    }
    std::erase(squares, 0.0);
    std::sort(squares.begin(), squares.end());
    return 1e10 / (squares.empty() ? 1 : squares[squares.size() / 2]);
  }

  bool solve_free() {
    std::vector<std::size_t> free;
    for (std::size_t j = 0; j < rows_.size(); ++j) {
      if (is_free_[j]) free.push_back(j);
    }
    const double penalty = stiffness(free);
    rows_.factor_normal_matrix(free, std::vector<double>(rows_.size(), penalty), factor_, context_);
    double error = kInfinity;
    for (int refinement = 0; refinement < kMostRefinements; ++refinement) {
      const double previous = std::exchange(error, refine(free, penalty));
      if (refinement >= 2 && !(error < previous / 2)) break;
    }
    return error <= 1e-12 * scale_ && is_balanced();
  }

  /// Returns the largest residual of a free row before the step.
  double refine(const std::vector<std::size_t>& free, double penalty) {
    const std::size_t size = rows_.unknowns();
    std::vector<double> step(size);
    for (std::size_t k = 0; k < size; ++k) {
      step[k] = static_cast<double>(combination_[k] - rows_.cost_gradient(theta_, k));
    }
    std::vector<double> residuals;
    double error = 0;
    for (const std::size_t j : free) {
      residuals.push_back(residual(j));
      error = std::max(error, std::abs(residuals.back()));
      tiles().add_multiple(step.data(), penalty * residuals.back(), rows_.row(j), size);
    }
    factor_.solve_lower(step.data());
    factor_.solve_upper(step.data());
    for (std::size_t k = 0; k < size; ++k) theta_[k] += step[k];
    for (std::size_t a = 0; a < free.size(); ++a) {
      const double left = residuals[a] - tiles().dot(rows_.row(free[a]), step.data(), size);
      set_coefficient(free[a], coefficients_[free[a]] + penalty * left);
    }
    return error;
  }

  /// Whether the coefficients meet their totals, which they cannot if an offset has no free row.
  [[nodiscard]] bool is_balanced() const {
    double size = 0;
    for (const double c : coefficients_) size += std::abs(c);
    for (std::size_t k = rows_.columns(); k < rows_.unknowns(); ++k) {
      if (!(std::abs(combination_[k] - rows_.cost_gradient(theta_, k)) <= 1e-13 * size))
        return false;
    }
    return true;
  }

  std::size_t correct_guess() {
    const std::vector<double> theta(theta_.begin(), theta_.end());
    std::size_t mistakes = 0;
    for (std::size_t j = 0; j < rows_.size(); ++j) {
      const Hinge& hinge = rows_.hinge(j);
      const double c = coefficients_[j];
      if (is_free_[j]) {
        if (c >= hinge.lower && c <= hinge.upper) continue;
        set_coefficient(j, c < hinge.lower ? hinge.lower : hinge.upper);
      } else {
        const double residual =
            hinge.target - tiles().dot(rows_.row(j), theta.data(), theta.size());
        if ((c == hinge.lower ? residual : -residual) <= 1e-12 * scale_) continue;
      }
      is_free_[j] = !is_free_[j];
      ++mistakes;
    }
    return mistakes;
  }

  const LinearRows& rows_;
  Context& context_;
  double scale_;
  std::vector<long double> theta_;
  std::vector<double> coefficients_;
  std::vector<bool> is_free_;
  std::vector<long double> combination_;  // sum c_j z_j
  Cholesky factor_;
};

}  // namespace

std::optional<LinearSolution> cross_over(const LinearRows& rows, LinearSolution guess, double scale,
                                         Context& context) {
  return Crossover(rows, std::move(guess), scale, context).run();
}

}  // namespace riskcert
