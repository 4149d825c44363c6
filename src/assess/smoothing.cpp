#include "assess/smoothing.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace riskcert {
namespace {

// The curve counts for as much as so many rows.
constexpr double kTrustInCurve = 300;
// On the slope, in units of the input's deviation. It keeps separated classes from making a step.
constexpr double kSlopeRidge = 0.02;
constexpr int kNewtonSteps = 25;

double logit(double p) { return std::log(p / (1 - p)); }

std::vector<double> standardised(std::vector<double> x) {
  const auto n = static_cast<double>(x.size());
  const double size = std::max({std::abs(x.front()), std::abs(x.back()), 1e-300});
  for (double& value : x) value /= size;
  const double mean = std::accumulate(x.begin(), x.end(), 0.0) / n;
  double squares = 1e-300;
  for (double& value : x) squares += std::pow(value -= mean, 2);
  for (double& value : x) value /= std::sqrt(squares / n);
  return x;
}

struct Curve {
  std::vector<double> chances;
  double likelihood = -HUGE_VAL;
};

Curve fit_logistic(const std::vector<double>& x,
                   const std::vector<std::optional<double>>& outcomes) {
  double slope = 0;
  double offset = 0;
  Curve curve{std::vector<double>(x.size())};
  for (int step = 0; step < kNewtonSteps; ++step) {
    double pull = -kSlopeRidge * offset;
    double turn = -kSlopeRidge * slope;
    double h00 = kSlopeRidge;
    double h01 = 0;
    double h11 = kSlopeRidge;
    curve.likelihood = 0;
    for (std::size_t i = 0; i < x.size(); ++i) {
      const double p = curve.chances[i] =
          std::clamp(1 / (1 + std::exp(-offset - slope * x[i])), 1e-9, 1 - 1e-9);
      if (!outcomes[i]) continue;
      const double y = *outcomes[i];
      curve.likelihood += y * std::log(p) + (1 - y) * std::log1p(-p);
      pull += y - p;
      turn += (y - p) * x[i];
      h00 += p * (1 - p);
      h01 += p * (1 - p) * x[i];
      h11 += p * (1 - p) * x[i] * x[i];
    }
    const double determinant = h00 * h11 - h01 * h01;
    offset += std::clamp((h11 * pull - h01 * turn) / determinant, -2.0, 2.0);
    slope += std::clamp((h00 * turn - h01 * pull) / determinant, -2.0, 2.0);
  }
  return curve;
}

}  // namespace

std::vector<double> smooth(const std::vector<double>& dials,
                           const std::vector<std::optional<double>>& outcomes) {
  // Scores may be margins, probabilities or anything monotone; the likeliest reading of them wins.
  const auto n = static_cast<double>(dials.size());
  std::vector<std::vector<double>> readings{dials, {}};
  for (const double dial : dials) {
    const auto [first, last] = std::equal_range(dials.begin(), dials.end(), dial);
    readings[1].push_back(
        logit(static_cast<double>((first - dials.begin()) + (last - dials.begin())) / (2 * n)));
  }
  if (dials.front() >= 0 && dials.back() <= 1) {
    for (double& p : readings.emplace_back(dials)) p = logit(std::clamp(p, 1e-4, 1 - 1e-4));
  }
  Curve best;
  for (const std::vector<double>& reading : readings) {
    Curve curve = fit_logistic(standardised(reading), outcomes);
    if (curve.likelihood > best.likelihood + 1e-6) best = std::move(curve);
  }
  const double trust = kTrustInCurve / (kTrustInCurve + n);
  for (std::size_t i = 0; i < dials.size(); ++i)
    best.chances[i] = std::lerp(outcomes[i].value_or(best.chances[i]), best.chances[i], trust);
  return best.chances;
}

}  // namespace riskcert
