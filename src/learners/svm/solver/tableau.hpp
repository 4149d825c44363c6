#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/buffer.hpp"
#include "core/context.hpp"

namespace riskcert {

/// Solves a dense quadratic program with bounds exactly, by the primal active-set method on the
/// sweep operator (Goodnight, The American Statistician 33, 1979). Variables may be added later.
///
/// Each variable has a step d and an excess e, the objective's slope. One is its input and the
/// other its output: a free variable has input -e and output -d, and a held one has input d and
/// output -e. The program is given as  outputs = T inputs + constants  for the variables' first
/// roles, with T symmetric. At the optimum each free variable has e = 0, and each held one is at
/// the bound that e pushes it to.
class Tableau {
 public:
  /// A multiplier has no bounds. It is given as held, with a negative diagonal entry.
  enum class Role : std::uint8_t { free, held, multiplier };
  struct Start {
    /// The bounds of the step, about 0.
    double lower, upper;
    /// A part of the excess that the constants leave out.
    double excess;
  };
  /// What no held variable's diagonal entry, and no free one's, is smaller than in exact
  /// arithmetic.
  struct LeastPivots {
    double held;
    double free;
  };

  Tableau(LeastPivots least, Context& context) : least_(least), context_(context) {}

  [[nodiscard]] std::size_t size() const { return variables_.size(); }
  [[nodiscard]] std::size_t pivots() const { return pivots_; }

  /// Adds variables with a step of 0. `rows` are theirs in T, each as long as the new size.
  void add(Role role, std::span<const Start> starts, std::span<const double> rows);
  /// Measures variable i from where it now is.
  void restart(std::size_t i, Start start);

  /// A held variable is freed only for an excess above `tolerance`. False if the deadline passed,
  /// or rounding error made the method go in circles.
  bool solve(std::span<const double> constants, double tolerance, const Deadline& deadline);

  /// A step that has reached a bound equals it.
  [[nodiscard]] double step(std::size_t i) const { return variables_[i].step; }
  /// The inputs of the solution, in the variables' first roles.
  [[nodiscard]] std::vector<double> first_inputs() const;

 private:
  struct Variable {
    Start start;
    double step;
    bool is_free, was_free;
    /// 1 if it has been freed since it was added, -1 if it has been held, or else 0.
    [[nodiscard]] double turn() const { return (is_free ? 1 : 0) - (was_free ? 1 : 0); }
  };

  [[nodiscard]] double* row(std::size_t i) const { return values_.data() + i * stride_; }
  void make_room(std::size_t size);
  void translate(std::size_t first_new);
  /// In the present roles, and with the start's excess counted.
  [[nodiscard]] double input(std::size_t i) const;
  [[nodiscard]] double output(std::size_t i) const;
  void correct(std::span<const double> constants);
  bool pivot(double tolerance, const Deadline& deadline);
  std::size_t advance();
  [[nodiscard]] std::size_t worst_violator(double tolerance) const;
  void exchange(std::size_t k);
  double* column(std::size_t k);
  void sweep(std::size_t k, const double* own, double pivot);
  void flush();
  void mirror(std::size_t first_row);

  LeastPivots least_;
  Context& context_;
  std::vector<Variable> variables_;
  /// The outputs when every free variable has e = 0.
  std::vector<double> targets_;
  std::vector<double> diagonal_;
  std::vector<std::vector<double>> first_rows_;  // T, down to the diagonal
  Buffer values_;                                // T for the present roles
  std::size_t stride_ = 0;
  /// Sweeps are gathered, and applied to the lower triangle as one matrix product.
  Buffer waiting_;
  std::vector<double> waiting_pivots_;
  std::size_t pivots_ = 0;
};

}  // namespace riskcert
