#include "programs/quadratic.hpp"

#include <algorithm>
#include <cmath>

#include <Eigen/SparseCholesky>

namespace riskcert::programs {

Normal normal_of(std::vector<Entry> entries) {
  std::ranges::stable_sort(entries, {}, &Entry::index);
  Normal normal;
  for (const Entry& entry : entries) {
    if (normal.empty() || normal.back().index != entry.index) normal.push_back({entry.index, 0});
    normal.back().value += entry.value;
  }
  std::erase_if(normal, [](const Entry& entry) { return entry.value == 0; });
  return normal;
}

Quadratic quadratic_of(const Sum& cost, std::size_t variables) {
  Quadratic quadratic{SparseMatrix(variables, variables), VectorXd::Zero(variables)};
  std::vector<Eigen::Triplet<double>> entries;
  for (const Term& term : cost) {
    if (term.second_variable != kNone) {
      entries.emplace_back(term.variable, term.second_variable, term.coefficient);
      entries.emplace_back(term.second_variable, term.variable, term.coefficient);
    } else if (term.variable != kNone) {
      quadratic.linear(term.variable) += term.coefficient;
    }
  }
  quadratic.hessian.setFromTriplets(entries.begin(), entries.end());
  return quadratic;
}

bool is_definite(const SparseMatrix& hessian, const VectorXd& scales, double shift) {
  Eigen::SimplicialLLT<SparseMatrix> factors;
  factors.setShift(shift).compute(scales.asDiagonal() * hessian * scales.asDiagonal());
  return factors.info() == Eigen::Success &&
         factors.matrixL().nestedExpression().coeffs().allFinite();
}

bool is_convex(const Quadratic& cost) {
  VectorXd scales = VectorXd::Ones(cost.linear.size());
  for (Index j = 0; j < scales.size(); ++j) {
    if (cost.hessian.col(j).nonZeros() == 0) continue;
    if (cost.hessian.coeff(j, j) <= 0) return false;
    scales(j) = 1 / std::sqrt(cost.hessian.coeff(j, j));
  }
  return is_definite(cost.hessian, scales, 1e-12);
}

Halfspace halfspace_of(const Sum& sum, std::span<const double> cells) {
  Halfspace row;
  for (const Term& term : sum) {
    const double value = term.coefficient * factor(cells, term.column);
    if (term.variable == kNone) {
      row.limit -= value;
    } else {
      row.normal.push_back({term.variable, value});
    }
  }
  return {normal_of(std::move(row.normal)), row.limit};
}

}  // namespace riskcert::programs
