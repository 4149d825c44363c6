#pragma once

#include <cmath>
#include <vector>

#include "core/json.hpp"
#include "learners/svm/setup.hpp"
#include "numerics/expansion.hpp"

namespace riskcert {

/// One function <w, phi(x)> and its offsets: the solution of one program.
struct Machine {
  /// The program's hinges with a nonzero coefficient.
  std::vector<std::size_t> hinges{};
  /// Their coefficients and, unless there are `weights`, their rows in `Fit::centres`.
  Terms terms{};
  /// w as one row, if the program's kernel is linear.
  Matrix weights{};
  std::vector<double> offsets{};
};

/// All that a prediction needs besides the `Setup`.
struct Fit {
  /// The table's classes that occur in the training rows, ascending.
  std::vector<std::size_t> classes{};
  /// The table's rows with a nonzero coefficient in any machine, and for kernel machines their
  /// points.
  std::vector<std::size_t> support_rows{};
  Matrix centres{};
  std::vector<Machine> machines{};
  std::size_t training_rows = 0;
  /// Added to each side of a tube or region, so that it contains the exact optimum's.
  double widening = 0;
};

/// The kernel machines of a fit, ready to be evaluated together.
Expansions expansions_of(const Kernel& kernel, const Fit& fit, Context& context);

/// Refuses the value of a machine's function if it is not finite.
inline double checked_function(double value) {
  if (!std::isfinite(value))
    fail("the kernel overflows on a row whose values are far larger than the pilot's");
  return value;
}

json::object to_json(const Setup& setup);
json::object to_json(const Fit& fit);
/// These check every size and index, so that a damaged file cannot lead a prediction astray.
Setup setup_from_json(const Field& stored);
Fit fit_from_json(const Field& stored);

}  // namespace riskcert
