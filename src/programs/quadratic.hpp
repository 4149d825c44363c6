#pragma once

#include <array>
#include <cmath>

#include <Eigen/SparseCore>

#include "programs/form.hpp"

namespace riskcert::programs {

using Eigen::Index;
using Eigen::VectorXd;
using SparseMatrix = Eigen::SparseMatrix<double>;

/// x'Hx/2 + c'x.
struct Quadratic {
  SparseMatrix hessian;
  VectorXd linear;
};

struct Entry {
  std::size_t index;
  double value;
};

/// A sparse vector: its entries that are not 0, by ascending index.
using Normal = std::vector<Entry>;

/// normal'x <= limit.
struct Halfspace {
  Normal normal;
  double limit = 0;
};

inline double dot(std::span<const Entry> normal, const VectorXd& x) {
  // Separate sums, since one would wait for each addition.
  std::array<double, 4> sums{};
  std::size_t k = 0;
  for (; k + sums.size() <= normal.size(); k += sums.size()) {
    for (std::size_t i = 0; i < sums.size(); ++i)
      sums[i] += normal[k + i].value * x(normal[k + i].index);
  }
  double sum = k == 0 ? 0 : (sums[0] + sums[1]) + (sums[2] + sums[3]);
  for (; k < normal.size(); ++k) sum += normal[k].value * x(normal[k].index);
  return sum;
}

inline void add_to(VectorXd& x, double weight, std::span<const Entry> normal) {
  for (const auto& [j, value] : normal) x(j) += weight * value;
}

inline double norm_of(std::span<const Entry> normal) {
  double squares = 0;
  for (const Entry& entry : normal) squares += entry.value * entry.value;
  return std::sqrt(squares);
}

inline double largest(const VectorXd& v) { return v.lpNorm<Eigen::Infinity>(); }

/// Orders the entries, and adds up those of one index.
Normal normal_of(std::vector<Entry> entries);

/// Without its constant.
Quadratic quadratic_of(const Sum& cost, std::size_t variables);

/// Whether Cholesky's factorisation of S H S + `shift` I ends, for S with this diagonal.
bool is_definite(const SparseMatrix& hessian, const VectorXd& scales, double shift);

/// Up to rounding, and whatever the units of the variables.
bool is_convex(const Quadratic& cost);

/// The constraint that `sum` makes in a scenario with these cells.
Halfspace halfspace_of(const Sum& sum, std::span<const double> cells);

}  // namespace riskcert::programs
