#include "programs/scaling.hpp"

#include <algorithm>
#include <cmath>

namespace riskcert::programs {
namespace {

constexpr int kPasses = 30;

/// The variable and binary exponent of each coefficient that is not 0.
using Exponents = std::vector<std::pair<Index, double>>;

Exponents exponents_of(const VectorXd& coefficients) {
  Exponents exponents;
  for (Index j = 0; j < coefficients.size(); ++j) {
    if (coefficients(j) != 0) exponents.emplace_back(j, std::logb(coefficients(j)));
  }
  return exponents;
}

Exponents exponents_of(const Normal& normal) {
  Exponents exponents;
  for (const auto& [j, value] : normal) exponents.emplace_back(j, std::logb(value));
  return exponents;
}

/// For each variable, how far on average its shifted exponents are above their rows' means.
VectorXd imbalance(const std::vector<Exponents>& rows, const VectorXd& shifts) {
  VectorXd sums = VectorXd::Zero(shifts.size());
  VectorXd counts = sums;
  for (const Exponents& row : rows) {
    if (row.size() < 2) continue;
    double mean = 0;
    for (const auto& [j, exponent] : row) mean += exponent + shifts(j);
    mean /= static_cast<double>(row.size());
    for (const auto& [j, exponent] : row) {
      sums(j) += exponent + shifts(j) - mean;
      ++counts(j);
    }
  }
  return sums.cwiseQuotient(counts.cwiseMax(1));
}

/// The cost's curvatures feel uneven units squared. If they are far apart, they get the larger say.
void even_out_curvatures(const std::vector<Exponents>& rows, const Exponents& bends,
                         VectorXd& shifts) {
  constexpr double kWidestSpread = 5;
  constexpr double kSay = 0.8;
  VectorXd levels(bends.size());
  for (int pass = 0; pass < kPasses && !bends.empty(); ++pass) {
    for (std::size_t k = 0; k < bends.size(); ++k)
      levels(k) = bends[k].second + shifts(bends[k].first);
    if (pass == 0 && levels.maxCoeff() - levels.minCoeff() <= kWidestSpread) return;
    levels.array() -= levels.mean();
    VectorXd excess = imbalance(rows, shifts);
    for (std::size_t k = 0; k < bends.size(); ++k) {
      excess(bends[k].first) = std::lerp(excess(bends[k].first), levels(k), kSay);
    }
    shifts -= excess;
  }
}

VectorXd units_of(const VectorXd& shifts) {
  return shifts.unaryExpr([](double exponent) {
    return std::ldexp(1, static_cast<int>(std::round(std::clamp(exponent, -100.0, 100.0))));
  });
}

/// The binary exponents of the rows' distances from the origin, in ascending order.
std::vector<double> distances_of(const std::vector<Halfspace>& rows, const VectorXd& shifts) {
  const VectorXd units = units_of(shifts);
  std::vector<double> distances;
  for (const Halfspace& row : rows) {
    double size = 0;
    for (const auto& [j, value] : row.normal) size = std::max(size, std::abs(value) * units(j));
    if (size > 0 && row.limit != 0) distances.push_back(std::logb(std::abs(row.limit) / size));
  }
  std::ranges::sort(distances);
  return distances;
}

double deviation(const std::vector<double>& values) {
  if (values.empty()) return 0;
  const Eigen::Map<const Eigen::ArrayXd> array(values.data(), static_cast<Index>(values.size()));
  return std::sqrt((array - array.mean()).square().mean());
}

/// In bits, how far the rows' distances and the cost's coefficients are from being alike.
double unevenness(const std::vector<Halfspace>& rows, std::span<const Exponents> costs,
                  const VectorXd& shifts) {
  double sum = deviation(distances_of(rows, shifts));
  for (const Exponents& cost : costs) {
    std::vector<double> levels;
    for (const auto& [j, exponent] : cost) levels.push_back(exponent + shifts(j));
    sum += deviation(levels);
  }
  return sum;
}

}  // namespace

VectorXd balanced_units(const std::vector<Halfspace>& rows, const Quadratic& cost) {
  std::vector<Exponents> all{exponents_of(cost.linear),
                             exponents_of(VectorXd(cost.hessian.diagonal()).cwiseSqrt())};
  for (const Halfspace& row : rows) all.push_back(exponents_of(row.normal));
  const VectorXd unchanged = VectorXd::Zero(cost.linear.size());
  VectorXd shifts = unchanged;
  for (int pass = 0; pass < kPasses; ++pass) shifts -= imbalance(all, shifts);
  // Small coefficients can make the means drift along a chain of equalities.
  const std::span costs = std::span(all).first(2);
  if (unevenness(rows, costs, unchanged) + 2 < unevenness(rows, costs, shifts)) shifts = unchanged;
  even_out_curvatures(all, all[1], shifts);
  const std::vector<double> distances = distances_of(rows, shifts);
  if (!distances.empty()) shifts.array() += distances[distances.size() / 2];
  return units_of(shifts);
}

}  // namespace riskcert::programs
