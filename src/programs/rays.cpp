#include "programs/rays.hpp"

namespace riskcert::programs {

Rays::Rays(const Quadratic& cost, const VectorXd& lower, const VectorXd& upper, double penalty,
           Context& context)
    : cost_(std::make_shared<const Quadratic>(cost)),
      solver_({SparseMatrix(lower.size(), lower.size()), cost.linear}, penalty, context) {
  for (std::size_t j = 0; j < static_cast<std::size_t>(lower.size()); ++j) {
    solver_.add_row({{{j, -1}}, -lower(j)});
    solver_.add_row({{{j, 1}}, upper(j)});
    Normal column;
    for (SparseMatrix::InnerIterator entry(cost.hessian, j); entry; ++entry) {
      column.push_back({static_cast<std::size_t>(entry.index()), entry.value()});
    }
    if (!column.empty()) add_equality(column);
  }
}

void Rays::add_row(const Normal& normal, std::size_t group) { solver_.add_row({normal}, group); }

void Rays::remove_group(std::size_t group) {
  solver_.remove_group(group);
  is_bounded_ = false;
}

std::optional<VectorXd> Rays::find() {
  if (is_bounded_ || solver_.solve() != DualSolver::Outcome::optimal) return std::nullopt;
  const VectorXd& ray = solver_.point();
  const VectorXd sizes = ray.cwiseAbs();
  // Each has a share of its own terms for rounding, and a floor for the errors in the ray.
  const bool is_flat =
      ray.dot(cost_->hessian * ray) <=
      1e-15 * sizes.dot(cost_->hessian.cwiseAbs() * sizes) + 1e-24 * cost_->hessian.norm();
  const bool falls = solver_.gradient().dot(ray) <
                     -1e-9 * cost_->linear.cwiseAbs().dot(sizes) - 1e-11 * cost_->linear.norm();
  is_bounded_ = !is_flat || !falls;
  if (is_bounded_) return std::nullopt;
  return ray;
}

}  // namespace riskcert::programs
