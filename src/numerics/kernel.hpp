#pragma once

#include <limits>
#include <optional>
#include <vector>

#include "core/context.hpp"
#include "numerics/family.hpp"
#include "riskcert/matrix.hpp"

namespace riskcert {

/// The largest relative error of one rounding.
inline constexpr double kRoundoff = std::numeric_limits<double>::epsilon() / 2;
inline constexpr double kExtendedRoundoff = std::numeric_limits<long double>::epsilon() / 2;
/// A number in extended precision, and a bound on its error.
struct Extended {
  long double value;
  double error;
};

/// K(x, z) = <phi(x), phi(z)>.
struct Kernel {
  KernelKind kind = KernelKind::linear;
  double gamma = 1;
  double coef0 = 0;
  unsigned degree = 1;

  /// Whether |phi(x)| is the same for every x.
  [[nodiscard]] bool is_bounded() const { return family_of(kind).is_bounded; }
  [[nodiscard]] double diagonal(Matrix::Row x) const;
  /// One value in extended precision, without tiles.
  [[nodiscard]] long double extended(Matrix::Row x, Matrix::Row z) const;
  /// The VC dimension of its classifiers on so many features, if that is finite.
  [[nodiscard]] std::optional<double> vc_dimension(std::size_t features) const;
};

/// Bounds what squares beyond the range of a double do to a Laplace kernel's value. It matters
/// only for a gamma beyond 1e140 or below 1e-152.
double laplace_range_error(double gamma, double roundings);

/// Follows a switch that has returned for every `KernelKind`.
[[noreturn]] void fail_as_unknown_kernel();

double squared_norm(Matrix::Row x);
long double extended_squared_distance(Matrix::Row x, Matrix::Row z);

/// Upper bounds on |phi(x)| for each row. Refuses values so large that the kernel overflows.
std::vector<double> feature_norms(const Kernel& kernel, const Matrix& points, Context& context);

/// The most values that any row stores.
std::size_t longest_row(const Matrix& points);

}  // namespace riskcert
