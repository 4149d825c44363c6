#include "numerics/kernel.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/exact_sum.hpp"
#include "numerics/tiles.hpp"
#include "riskcert/option_records.hpp"

namespace riskcert {
namespace {

// Leaves room for sums of products of kernel values and coefficients.
constexpr double kLargestFeatureNorm = 1e50;

/// The sum of term(x_k, z_k) over the columns that either row stores.
template <class Term>
long double sum_over_columns(Matrix::Row x, Matrix::Row z, const Term& term) {
  const std::size_t x_size = x.values.size();
  const std::size_t z_size = z.values.size();
  std::array<long double, 4> sums{};  // independent, so that their additions overlap
  std::size_t i = 0;
  if (x.indices == nullptr && z.indices == nullptr) {
    for (; i + 4 <= std::min(x_size, z_size); i += 4) {
      for (std::size_t k = 0; k < 4; ++k) sums[k] += term(x.values[i + k], z.values[i + k]);
    }
  }
  for (std::size_t j = i; i < x_size || j < z_size;) {
    const bool in_x = j == z_size || (i < x_size && x.column(i) <= z.column(j));
    const bool in_z = i == x_size || (j < z_size && z.column(j) <= x.column(i));
    sums[0] += term(in_x ? x.values[i++] : 0, in_z ? z.values[j++] : 0);
  }
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

template <class Number>
Number polynomial_of(const Kernel& kernel, Number dot) {
  const Number base = kernel.gamma * dot + kernel.coef0;
  Number result = base;
  for (unsigned factor = 1; factor < kernel.degree; ++factor) result *= base;
  return result;
}

}  // namespace

double squared_norm(Matrix::Row x) {
  if (x.indices == nullptr) return tiles().dot(x.values.data(), x.values.data(), x.values.size());
  CompensatedSum<double> sum;  // a new sparse row may be longer than any that was certified
  for (const double value : x.values) sum.add(value * value);
  return sum.value();
}

long double extended_squared_distance(Matrix::Row x, Matrix::Row z) {
  return sum_over_columns(x, z, [](long double a, double b) { return (a - b) * (a - b); });
}

double Kernel::diagonal(Matrix::Row x) const {
  switch (kind) {
    case KernelKind::rbf:
    case KernelKind::laplace:
      return 1;
    case KernelKind::linear:
      return squared_norm(x);
    case KernelKind::poly:
      return polynomial_of(*this, squared_norm(x));
  }
  fail_as_unknown_kernel();
}

long double Kernel::extended(Matrix::Row x, Matrix::Row z) const {
  const auto product = [](long double a, double b) { return a * b; };
  switch (kind) {
    case KernelKind::rbf:
      return std::exp(-gamma * extended_squared_distance(x, z));
    case KernelKind::laplace:
      return std::exp(-gamma * std::sqrt(extended_squared_distance(x, z)));
    case KernelKind::linear:
      return sum_over_columns(x, z, product);
    case KernelKind::poly:
      return polynomial_of(*this, sum_over_columns(x, z, product));
  }
  fail_as_unknown_kernel();
}

std::optional<double> Kernel::vc_dimension(std::size_t features) const {
  switch (kind) {
    case KernelKind::rbf:
    case KernelKind::laplace:
      return std::nullopt;
    case KernelKind::linear:
    case KernelKind::poly: {
      // Polynomials of degree at most p in d variables span C(d + p, p) dimensions.
      double dimension = 1;
      for (unsigned power = 1; power <= degree; ++power)
        dimension = dimension * static_cast<double>(features + power) / power;
      return std::round(dimension);
    }
  }
  fail_as_unknown_kernel();
}

// A square that underflows is off by at most the least double, and the root of a sum of such errors
// bounds their effect on the distance. Squares overflow only beyond a distance of 1e154.
double laplace_range_error(double gamma, double roundings) {
  return 2 * gamma * std::sqrt(4 * roundings * std::numeric_limits<double>::denorm_min()) +
         std::exp(-gamma * 1e154);
}

void fail_as_unknown_kernel() { fail("there is no such kind of kernel"); }

std::vector<double> feature_norms(const Kernel& kernel, const Matrix& points, Context& context) {
  std::vector<double> norms(points.rows(), 1);
  if (kernel.is_bounded()) return norms;
  const double margin =
      1 + kRoundoff * kernel.degree * static_cast<double>(longest_row(points) + 4);
  context.for_ranges(points.rows(), 4096, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      norms[i] = std::sqrt(kernel.diagonal(points.row(i))) * margin;
      if (!(norms[i] <= kLargestFeatureNorm)) {
        fail("the kernel overflows on these values; scale the data with ",
             option::scale("standard"), ", or ", "lower ", option::gamma, " or ", option::degree);
      }
    }
  });
  return norms;
}

std::size_t longest_row(const Matrix& points) {
  if (!points.is_sparse()) return points.columns();
  std::size_t longest = 0;
  for (std::size_t i = 0; i < points.rows(); ++i) {
    longest = std::max(longest, points.row(i).values.size());
  }
  return longest;
}

}  // namespace riskcert
