#pragma once

#include <optional>

#include "programs/dual_solver.hpp"

namespace riskcert::programs {

/// Finds out whether a quadratic cost falls without end. Solving cannot tell: far along a flat
/// direction, the rounding error of Hx hides the slope. But such a direction d has Hd = 0 and
/// c'd < 0, and no row ever stops it, which makes a linear program with numbers of ordinary size.
class Rays {
 public:
  /// d is kept between `lower` and `upper`, which are 0 where the variable has a bound.
  Rays(const Quadratic& cost, const VectorXd& lower, const VectorXd& upper, double penalty,
       Context& context);

  void add_row(const Normal& normal, std::size_t group);
  void add_equality(const Normal& normal) { solver_.add_equality({normal}); }
  void remove_group(std::size_t group);

  [[nodiscard]] std::optional<VectorXd> find();

 private:
  std::shared_ptr<const Quadratic> cost_;
  DualSolver solver_;
  /// More rows cannot change this.
  bool is_bounded_ = false;
};

}  // namespace riskcert::programs
