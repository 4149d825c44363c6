#pragma once

#include <cmath>

namespace riskcert::bounds {

/// The largest Q with kl(empirical || Q) <= limit, from above.
inline double inverse_kl(double empirical, double limit) {
  const auto term = [](double p, double q) { return p > 0 ? p * std::log(p / q) : 0; };
  double low = empirical;
  double high = 1;
  while (high - low > 1e-6 * high) {
    const double middle = (low + high) / 2;
    (term(empirical, middle) + term(1 - empirical, 1 - middle) > limit ? high : low) = middle;
  }
  return high;
}

}  // namespace riskcert::bounds
