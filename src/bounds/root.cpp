#include "bounds/root.hpp"

#include <algorithm>
#include <cstdint>

#include <boost/math/tools/toms748_solve.hpp>

namespace riskcert::bounds {
namespace {

constexpr double kLeastRisk = 1e-100;
constexpr double kGreatestRisk = 1 - 0x1p-53;

struct Trial {
  double risk;
  /// Not negative only where the exact excess is not, whatever the rounding.
  double excess;

  [[nodiscard]] bool is_outside() const { return excess >= 0; }
};

/// Shrinks a bracket of the root, and returns its outer end.
double refine(const Excess& excess, Trial low, Trial high, double precision) {
  const auto is_narrow = [precision](double a, double b) {
    return b - a <= precision * std::min(a, 1 - b) || std::nextafter(a, b) == b;
  };
  std::uintmax_t max_steps = 200;
  const auto [a, b] = boost::math::tools::toms748_solve(
      [&](double risk) { return excess(risk).at_least(); }, low.risk, high.risk, low.excess,
      high.excess, is_narrow, max_steps);
  // One step more puts the double's shortest decimal form outside too.
  return low.is_outside() ? std::nextafter(a, 0.0) : std::nextafter(b, 1.0);
}

}  // namespace

// It is bracketed by steps that double, in log-odds, from two standard errors.
double outer_root(const Excess& excess, End end, double m, double k, double precision) {
  const auto try_at = [&](double log_odds) {
    const double risk = std::clamp(1 / (1 + std::exp(-log_odds)), kLeastRisk, kGreatestRisk);
    return Trial{risk, excess(risk).at_least()};
  };
  const double centre = std::log((k + 0.5) / (m - k + 0.5));
  Trial last = try_at(centre);
  const bool goes_up = (end == End::upper) != last.is_outside();
  double step = (goes_up ? 2 : -2) * std::sqrt(1 / (k + 0.5) + 1 / (m - k + 0.5));
  while (last.risk != (goes_up ? kGreatestRisk : kLeastRisk)) {
    const Trial next = try_at(centre + step);
    if (next.is_outside() != last.is_outside()) {
      return goes_up ? refine(excess, last, next, precision)
                     : refine(excess, next, last, precision);
    }
    last = next;
    step *= 2;
  }
  if (last.is_outside()) return last.risk;
  return end == End::upper ? 1 : 0;
}

}  // namespace riskcert::bounds
