// The bounds of statistical learning theory. Equation numbers are those of Rocchetta, Mey and
// Oliehoek, IEEE TNNLS (2023); m is the number of samples, d the dimension, k the support size.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "bounds/binomial.hpp"
#include "bounds/common.hpp"
#include "riskcert/option_records.hpp"

namespace riskcert::bounds {
namespace {

constexpr double kUnbounded = std::numeric_limits<double>::infinity();
constexpr const char* kTooFewForGrowth = "it needs at least half as many samples as the dimension";

/// Each formula is a few dozen operations without cancellation, so this covers its rounding.
double round_up(double value) { return value * (1 + 8 * kRounding); }

/// G = d (1 + ln(2m/d)), a bound on the logarithm of the growth function when 2m >= d.
double log_growth(double m, double d) { return d * (1 + std::log(2 * m / d)); }

/// E = 4 (G - ln(beta/4)) / m.
double vc_capacity(double m, double d, double beta) {
  return 4 * (log_growth(m, d) + std::log(4.0) - std::log(beta)) / m;
}

/// The root R of R - empirical = sqrt(s R).
double relative_risk(double empirical, double s) {
  return round_up(empirical + s / 2 + std::sqrt(s) * std::sqrt(s / 4 + empirical));
}

/// ln(N / beta).
double finite_cost(double hypotheses, double beta) {
  check_range("hypotheses", hypotheses, 1);
  if (hypotheses != std::floor(hypotheses)) {
    fail(OptionSpec{"hypotheses"}, " is ", hypotheses, ", but must be a whole number");
  }
  return std::log(hypotheses) - std::log(beta);
}

/// ln(m C(m, k) / beta).
double compression_cost(double m, double k, double beta) {
  return log_choose(m, k).at_most() + std::log(m) - std::log(beta);
}

}  // namespace

// Equation 20.
Bound vc_hard_margin(Count samples, Count dimension, double beta) {
  const double m = checked_samples(samples, beta);
  const double d = checked_dimension(dimension);
  if (m <= 2 * d) return vacuous("it needs more samples than twice the dimension");
  return cut(round_up(2 * (d * std::log(4.0) - std::log(beta)) / (m - 2 * d)));
}

// Equation 21.
Bound margin(Count samples, double empirical, double radius, double norm, double beta) {
  const double m = checked_samples(samples, beta);
  check_range("empirical", empirical, 0, 1);
  check_range("radius", radius, 0);
  check_range("norm", norm, 0);
  const double lambda = std::max(1.0, std::ceil(radius)) * std::max(1.0, std::ceil(norm));
  const double cost =
      std::log(std::pow(std::numbers::pi, 4) * lambda * lambda / 18) - std::log(beta);
  return cut(round_up(empirical + (4 * (lambda + 1) + 3 * std::sqrt(cost)) / std::sqrt(m)));
}

// Equations 22 and 23.
Bound vc_agnostic(Count samples, Count dimension, double empirical, double beta) {
  const double m = checked_samples(samples, beta);
  const double d = checked_dimension(dimension);
  check_range("empirical", empirical, 0, 1);
  if (m < d) return vacuous("it needs at least as many samples as the dimension");
  const double spread = std::sqrt(4 * (d + 1) * (1 + std::log(m / d))) + std::sqrt(-std::log(beta));
  return cut(round_up(empirical + spread / std::sqrt(2 * m)));
}

// Equation 24.
Bound compression_realizable(Count samples, Count support, double beta) {
  const double m = checked_samples(samples, beta);
  const double k = checked_rows("support", support, samples);
  if (k == m) return vacuous("every row is in the support");
  return cut(round_up(compression_cost(m, k, beta) / (m - k)));
}

// Equation 25.
Bound compression_agnostic(Count samples, Count support, double empirical, double beta) {
  const double m = checked_samples(samples, beta);
  const double k = checked_rows("support", support, samples);
  check_range("empirical", empirical, 0, 1);
  if (k == m) return vacuous("every row is in the support");
  const double spread = std::sqrt(compression_cost(m, k, beta) / (2 * (m - k)));
  return cut(round_up(m * empirical / (m - k) + spread));
}

Bound finite_additive(Count samples, double hypotheses, double empirical, double beta) {
  const double m = checked_samples(samples, beta);
  check_range("empirical", empirical, 0, 1);
  return cut(round_up(empirical + std::sqrt(finite_cost(hypotheses, beta) / (2 * m))));
}

Bound finite_relative(Count samples, double hypotheses, double empirical, double beta) {
  const double m = checked_samples(samples, beta);
  check_range("empirical", empirical, 0, 1);
  return cut(relative_risk(empirical, 2 * finite_cost(hypotheses, beta) / m));
}

Bound vc_consistent(Count samples, Count dimension, double beta) {
  const double m = checked_samples(samples, beta);
  const double d = checked_dimension(dimension);
  if (2 * m < d) return vacuous(kTooFewForGrowth);
  const double bits = (log_growth(m, d) - std::log(beta)) / std::numbers::ln2 + 1;
  return cut(round_up(std::max(8.0, 2 * bits) / m));
}

Bound vc_relative(Count samples, Count dimension, double empirical, double beta) {
  return vc_bounded_loss(samples, dimension, empirical, 1, beta);
}

Bound vc_bounded_loss(Count samples, Count dimension, double empirical, double loss_max,
                      double beta) {
  const double m = checked_samples(samples, beta);
  const double d = checked_dimension(dimension);
  if (!(loss_max > 0 && std::isfinite(loss_max))) {
    fail(option::loss_max, " is ", loss_max, ", but must be finite and above 0");
  }
  check_range("empirical", empirical, 0, loss_max);
  if (2 * m < d) return vacuous(kTooFewForGrowth, loss_max);
  return cut(relative_risk(empirical, loss_max * vc_capacity(m, d, beta)), loss_max);
}

// empirical / (1 - tau a sqrt(E)), where a^p = ((p - 1) / (p - 2))^(p - 1) / 2.
Bound vc_unbounded_loss(Count samples, Count dimension, double empirical, double moment, double tau,
                        double beta) {
  const double m = checked_samples(samples, beta);
  const double d = checked_dimension(dimension);
  check_range("empirical", empirical, 0);
  if (!(moment > 2 && std::isfinite(moment))) {
    fail(option::moment, " is ", moment, ", but must be finite and above 2");
  }
  check_range("tau", tau, 1);  // no p-norm is below the mean
  if (2 * m < d) return vacuous(kTooFewForGrowth, kUnbounded);
  const double a =
      std::exp(((moment - 1) * std::log1p(1 / (moment - 2)) - std::numbers::ln2) / moment);
  const double shortfall = round_up(tau * a * std::sqrt(vc_capacity(m, d, beta)));
  if (shortfall >= 1) return vacuous("it needs more samples for so heavy a tail", kUnbounded);
  return cut(round_up(empirical / (1 - shortfall)), kUnbounded);
}

}  // namespace riskcert::bounds
