#include "svm_certify/pac_bayes.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "bounds/kl.hpp"

namespace riskcert {
namespace {

struct Bin {
  double margin;
  double rows;
};

/// Rounds the margins down to 7 significant bits, which leaves some hundreds of distinct values.
std::vector<Bin> binned(const std::vector<double>& margins) {
  constexpr unsigned kDroppedBits = 17;
  constexpr float kLeast = 0x1p-30F;
  const std::uint32_t first = std::bit_cast<std::uint32_t>(kLeast) >> kDroppedBits;
  const std::uint32_t count = (std::bit_cast<std::uint32_t>(1.0F) >> kDroppedBits) - first + 1;
  std::vector<double> rows(2 * std::size_t{count});
  for (const double margin : margins) {
    const float size = std::clamp(static_cast<float>(std::abs(margin) * (1 - 1e-6)), kLeast, 1.0F);
    ++rows[2 * std::size_t{(std::bit_cast<std::uint32_t>(size) >> kDroppedBits) - first} +
           (margin > kLeast ? 1 : 0)];
  }
  std::vector<Bin> bins;
  for (std::uint32_t at = 0; at < rows.size(); ++at) {
    if (rows[at] == 0) continue;
    const bool is_right = at % 2 == 1;
    const double size = std::bit_cast<float>((first + at / 2 + (is_right ? 0 : 1)) << kDroppedBits);
    bins.push_back({is_right ? size : -size * (1 + 2e-6), rows[at]});
  }
  return bins;
}

}  // namespace

PacBayes::PacBayes(const std::vector<double>& margins)
    : samples_(static_cast<double>(margins.size())) {
  const std::vector<Bin> bins = binned(margins);
  for (int step = 0; step < 64; ++step) {
    const double mu = std::exp2(step / 4.0);
    if (mu > 1200 && mu * mu > samples_)
      break;  // beyond every prior, and every useful distance from 0
    double sum = 0;
    for (const Bin& bin : bins) {
      const double z = mu * bin.margin;
      sum += bin.rows * (z > 6 ? 1e-9 : (z < -6 ? 1 : std::erfc(z / std::numbers::sqrt2) / 2));
    }
    curve_.push_back({mu, sum / samples_});
  }
}

Bound PacBayes::plain(double beta) const { return best({0}, 0, beta); }

Bound PacBayes::with_prior(double cosine, double beta) const {
  return best({2, 4, 8, 16, 32, 64, 128, 256, 512, 1024}, cosine, beta);
}

Bound PacBayes::best(const std::vector<double>& distances, double cosine, double beta) const {
  const double price =
      std::log(samples_ + 1) + std::log(static_cast<double>(distances.size())) - std::log(beta);
  double upper = 1;
  for (const auto [mu, empirical] : curve_) {
    if (2 * empirical >= upper) continue;
    double divergence = std::numeric_limits<double>::infinity();
    for (const double eta : distances)
      divergence = std::min(divergence, (mu * mu + eta * eta) / 2 - mu * eta * cosine);
    upper = std::min(upper, 2 * bounds::inverse_kl(empirical, (divergence + price) / samples_));
  }
  return {.status = upper < 1 ? Status::ok : Status::vacuous, .upper = upper};
}

}  // namespace riskcert
