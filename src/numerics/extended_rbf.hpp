#pragma once

#include <optional>
#include <span>
#include <vector>

#include "numerics/kernel.hpp"

namespace riskcert {

/// The sum over j of weights[j] K(centres[j], x) for each x of `points`, with a bound on its error
/// like that of long doubles unless the rows are far from the origin, in a tenth of their time. A
/// point that the deadline leaves out has an infinite error. Nothing unless the kernel is RBF and
/// the rows are moderate.
std::optional<std::vector<Extended>> extended_rbf(const Kernel& kernel, const Matrix& centres,
                                                  std::span<const double> weights,
                                                  const Matrix& points, const Deadline& deadline,
                                                  Context& context);

}  // namespace riskcert
