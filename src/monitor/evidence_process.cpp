#include "monitor/evidence_process.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace riskcert {
namespace {

// Far beyond any alarm. Holding wealth down keeps it finite, and is always safe.
constexpr double kMostWealth = 1e200;
// The bound's stakes are 8, 4, 2, ... down to 2^-12.
constexpr int kBoundStakes = 16;

}  // namespace

// The stake that suits a true mean p is (p - risk) / (risk (1 - risk)). These run evenly in the
// logarithm, from one for a slight rise to one for a collapse.
EvidenceProcess::EvidenceProcess(double risk) : risk_(risk) {
  const double least = std::min(0.25, 0.05 / risk);
  const double most = 0.6 / risk;
  for (std::size_t k = 0; k < bets_.size(); ++k)
    bets_[k].stake = least * std::pow(most / least, static_cast<double>(k) /
                                                        static_cast<double>(bets_.size() - 1));
}

void EvidenceProcess::add(double loss, std::uint64_t row) {
  total_ += loss;
  const double left = 1 / std::log(static_cast<double>(++count_) + std::numbers::e);
  const double weight = std::exchange(unspent_, left) - left;
  for (Bet& bet : bets_) {
    const double factor = 1 + bet.stake * (loss - risk_);
    bet.wealth = std::min((bet.wealth + weight) * factor, kMostWealth);
    if (bet.best <= 1) bet.start = row;
    bet.best = std::min(std::max(bet.best, 1.0) * factor, kMostWealth);
  }
}

double EvidenceProcess::evidence() const {
  double sum = 0;
  for (const Bet& bet : bets_) sum += bet.wealth;
  return sum / static_cast<double>(bets_.size());
}

std::uint64_t EvidenceProcess::likeliest_start() const {
  return std::ranges::max(bets_, {}, &Bet::best).start;
}

// E exp(-s loss) <= 1 - (1 - e^-s) p, and the logarithm is concave, so for each s, at all n at
// once, the average p is at most (1 - exp(-(s total + ln(stakes / beta)) / n)) / (1 - e^-s).
double EvidenceProcess::upper(double beta) const {
  double upper = 1;
  for (int k = 0; k < kBoundStakes && count_ > 0; ++k) {
    const double stake = std::ldexp(8, -k);
    const double exponent =
        (stake * total_ + std::log(kBoundStakes / beta)) / static_cast<double>(count_);
    upper = std::min(upper, std::expm1(-exponent) / std::expm1(-stake) * (1 + 1e-9));
  }
  return upper;
}

}  // namespace riskcert
