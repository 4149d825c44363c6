#pragma once

#include <optional>
#include <string>
#include <vector>

#include "riskcert/options.hpp"

namespace riskcert {

/// A kernel, a price and a kernel scale s. As in MATLAB, the kernels are x.z / s^2 and
/// exp(-|x - z|^2 / s^2).
struct StudySetting {
  /// KERNEL-C<price>, then "-s<scale>", "-x<factor on the median distance>" or nothing.
  explicit StudySetting(std::string_view name);

  /// Reads the first rows of `points`, which must be in random order.
  [[nodiscard]] double scale_for(const Matrix& points) const;
  /// Dividing the linear kernel by s^2 gives the same classifier as dividing C by it.
  [[nodiscard]] ModelOptions model_at(double scale) const;

  KernelKind kernel = KernelKind::linear;
  double c = 1;
  std::optional<double> fixed_scale;
  double factor = 1;
};

/// The survey's seven if there are no `names`, and Figure 2's in place of "sweep".
std::vector<std::string> expand_settings(const std::vector<std::string>& names);

}  // namespace riskcert
