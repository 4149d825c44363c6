// The statistic is the largest of several z-scores: a linear trend, the correlation at each short
// lag, and the spread of moving sums of 2, 6, 18, ... rows (Bartlett's estimate of the variance of
// a mean), which sees bursts and slow levels. The z-scores are approximate, and only put these on
// one scale. The shuffles say how large is large.
#include "doubts/patterns.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "core/random.hpp"

namespace riskcert {
namespace {

constexpr std::size_t kLongestLag = 24;
// There are many lags, and they are the least likely sign, so each must show more.
constexpr double kLagHandicap = 1;
constexpr double kLeastInflation = 1.2;
// Losses that rise are the likeliest drift, and the one that makes a claim false.
constexpr double kRiseBonus = 0.4;
// Below this, no shuffles are needed to know that it is chance.
constexpr double kUnremarkable = 2.5;
// So far above a few shuffles, the others are spared, unless a few rare values could account for
// it.
constexpr std::size_t kFewShuffles = 50;
constexpr double kOverwhelming = 8;

double dot(const double* a, const double* b, std::size_t count) {
  return std::transform_reduce(a, a + count, b, 0.0);
}

/// A z-score with this skewness, made nearly normal by a cube root (Wilson-Hilferty).
double unskewed(double z, double skewness) {
  if (skewness < 1e-6) return z;
  return 6 / skewness * (std::cbrt(1 + skewness * z / 2) - 1) + skewness / 6;
}

struct Moments {
  double mean = 0;
  double variance = 0;
};

class OrderStatistic {
 public:
  /// Centres each stratum, and drops those that say nothing of order.
  OrderStatistic(const Sequence& given) : sequence_{given.width} {
    for (std::size_t k = 0; k + 1 < given.starts.size(); ++k) add_stratum(given, k);
    std::size_t longest = 0;
    for (std::size_t k = 0; k < squares_.size(); ++k) longest = std::max(longest, size_of(k));
    const double pooling = pooling_factor();
    // Products of rare losses are skewed, and would otherwise crowd out the other signs.
    const auto count = static_cast<double>(sequence_.values.size());
    skewness_ = std::pow(sum_of_powers(3), 2) / std::pow(sum_of_powers(2), 3) * std::sqrt(count);
    for (std::size_t span = 2; span == 2 || 2 * span <= longest; span *= 3)
      sums_.emplace_back(span, moments_of_sums(span, pooling));
    for (std::size_t lag = 2; lag <= std::min(kLongestLag, longest / 4); ++lag)
      lags_.emplace_back(lag, moments_of_lag(lag, pooling));
  }

  [[nodiscard]] bool is_empty() const { return squares_.empty(); }

  /// Whether a handful of values hold most of the variance.
  [[nodiscard]] bool is_sparse() const {
    return std::pow(sum_of_powers(2), 4) / std::pow(sum_of_powers(4), 2) <
           2 * static_cast<double>(sequence_.values.size());
  }

  void shuffle(Random& random) {
    const std::size_t width = sequence_.width;
    for (std::size_t k = 0; k < squares_.size(); ++k) {
      double* first = &sequence_.values[sequence_.starts[k] * width];
      for (std::size_t i = size_of(k) - 1; i > 0; --i) {
        const std::size_t other = (random.bits() >> 32U) * (i + 1) >> 32U;
        if (other != i)
          std::swap_ranges(first + i * width, first + (i + 1) * width, first + other * width);
      }
    }
  }

  /// The largest z-score but the trend's.
  double likeness() {
    std::vector<double> spreads(sums_.size());
    std::vector<double> products(lags_.size());
    for (std::size_t k = 0; k < squares_.size(); ++k) add_sums(k, spreads, products);
    double largest = -HUGE_VAL;
    for (std::size_t s = 0; s < sums_.size(); ++s) {
      const auto& [span, moments] = sums_[s];
      const double deviation = std::sqrt(moments.variance);
      // That of a chi-squared variable, and that of the products.
      const double skewness = 2 * deviation / moments.mean + skewness_ / std::sqrt(span - 1);
      largest = std::max(largest, unskewed((spreads[s] - moments.mean) / deviation, skewness));
    }
    for (std::size_t s = 0; s < lags_.size(); ++s) {
      const auto& [lag, moments] = lags_[s];
      const auto [mean, variance] = moments;
      // Values that only take turns are alike at some lag too, but they steady a mean.
      std::size_t longer = 0;
      while (longer + 1 < sums_.size() && sums_[longer].first < 3 * lag) ++longer;
      if (spreads[longer] < kLeastInflation * sums_[longer].second.mean) continue;
      largest = std::max(
          largest, unskewed((products[s] - mean) / std::sqrt(variance), skewness_) - kLagHandicap);
    }
    return largest;
  }

  /// The z-score of the correlation with the rows' places, by Fisher's transformation.
  [[nodiscard]] double trend() const {
    if (sequence_.width > 1) return 0;
    double sum = 0;
    double variance = 0;
    for (std::size_t k = 0; k < squares_.size(); ++k) {
      const auto size = static_cast<double>(size_of(k));
      for (std::size_t i = 0; i < size_of(k); ++i)
        sum += static_cast<double>(i) * sequence_.values[sequence_.starts[k] + i];
      variance += squares_[k] * size * (size + 1) / 12;
    }
    const auto freedom = static_cast<double>(sequence_.rows() - squares_.size());
    return std::sqrt(freedom - 1) *
           std::atanh(std::clamp(sum / std::sqrt(variance * freedom), -0.9999, 0.9999));
  }

 private:
  [[nodiscard]] std::size_t size_of(std::size_t k) const {
    return sequence_.starts[k + 1] - sequence_.starts[k];
  }

  [[nodiscard]] double sum_of_powers(int power) const {
    double sum = 0;
    for (const double x : sequence_.values)
      sum += x * x * (power > 2 ? x : 1) * (power > 3 ? x : 1);
    return sum;
  }

  void add_stratum(const Sequence& given, std::size_t k) {
    const std::size_t width = given.width;
    const std::size_t size = given.starts[k + 1] - given.starts[k];
    if (size < 3) return;
    const double* first = &given.values[given.starts[k] * width];
    std::vector<double>& values = sequence_.values;
    const std::size_t start = values.size();
    values.resize(start + size * width);
    for (std::size_t j = 0; j < width; ++j) {
      // Measured from the first row, so that a constant becomes exactly 0.
      double sum = 0;
      for (std::size_t i = 0; i < size; ++i) sum += first[i * width + j] - first[j];
      for (std::size_t i = 0; i < size; ++i)
        values[start + i * width + j] =
            first[i * width + j] - first[j] - sum / static_cast<double>(size);
    }
    const double squares = dot(&values[start], &values[start], size * width);
    if (squares < 1e-20) return values.resize(start);
    squares_.push_back(squares);
    sequence_.end_stratum();
  }

  /// The variance of a pooled product, as a share of what it would be if all columns were one.
  [[nodiscard]] double pooling_factor() const {
    const std::size_t width = sequence_.width;
    std::vector<double> gram(width * width);
    for (std::size_t i = 0; i < sequence_.values.size(); i += width) {
      for (std::size_t a = 0; a < width; ++a) {
        for (std::size_t b = 0; b < width; ++b)
          gram[a * width + b] += sequence_.values[i + a] * sequence_.values[i + b];
      }
    }
    return dot(gram.data(), gram.data(), gram.size()) /
           std::pow(std::accumulate(squares_.begin(), squares_.end(), 0.0), 2);
  }

  /// The sum of squared moving sums weighs each pair of rows by `span` less their distance.
  [[nodiscard]] Moments moments_of_sums(std::size_t span, double pooling) const {
    Moments moments;
    for (std::size_t k = 0; k < squares_.size(); ++k) {
      const auto size = static_cast<double>(size_of(k));
      double weights = 0;
      double squared_weights = 0;
      for (std::size_t distance = 1; distance < std::min(span, size_of(k)); ++distance) {
        const auto weight = static_cast<double>(span - distance);
        const double pairs = 2 * (size - static_cast<double>(distance));
        weights += pairs * weight;
        squared_weights += pairs * weight * weight;
      }
      const double mean_weight = weights / (size * (size - 1));
      moments.mean += squares_[k] * (static_cast<double>(span) - mean_weight);
      moments.variance += 2 * pooling * std::pow(squares_[k] / (size - 1), 2) *
                          (squared_weights - weights * mean_weight);
    }
    return moments;
  }

  [[nodiscard]] Moments moments_of_lag(std::size_t lag, double pooling) const {
    Moments moments;
    for (std::size_t k = 0; k < squares_.size(); ++k) {
      const auto size = static_cast<double>(size_of(k));
      const double pairs = std::max(0.0, size - static_cast<double>(lag));
      moments.mean -= squares_[k] * pairs / (size * (size - 1));
      moments.variance += pooling * pairs * std::pow(squares_[k] / (size - 1), 2);
    }
    return moments;
  }

  void add_sums(std::size_t k, std::span<double> spreads, std::span<double> products) {
    const std::size_t width = sequence_.width;
    const std::size_t count = size_of(k) * width;
    const double* values = &sequence_.values[sequence_.starts[k] * width];
    running_.assign(values, values + count);
    for (std::size_t i = width; i < count; ++i) running_[i] += running_[i - width];
    // The running sums start and end at 0, so the moving sums' squares need only one more product.
    const double squares = dot(running_.data(), running_.data(), count);
    for (std::size_t s = 0; s < sums_.size(); ++s) {
      const std::size_t shift = std::min(sums_[s].first * width, count);
      spreads[s] += 2 * (squares - dot(running_.data(), running_.data() + shift, count - shift));
    }
    for (std::size_t s = 0; s < lags_.size() && lags_[s].first * width < count; ++s) {
      const std::size_t shift = lags_[s].first * width;
      products[s] += dot(values, values + shift, count - shift);
    }
  }

  Sequence sequence_;
  /// Of each stratum's values.
  std::vector<double> squares_;
  std::vector<std::pair<std::size_t, Moments>> sums_;
  std::vector<std::pair<std::size_t, Moments>> lags_;
  double skewness_ = 0;
  std::vector<double> running_;
};

}  // namespace

std::optional<Pattern> find_pattern(const Sequence& sequence, std::size_t shuffles) {
  OrderStatistic statistic(sequence);
  if (statistic.is_empty()) return std::nullopt;
  const double trend = statistic.trend();
  const auto strength = [](double z) { return z > 0 ? z + kRiseBonus : -z; };
  const double observed = std::max(statistic.likeness(), strength(trend));
  if (!(observed > kUnremarkable)) return std::nullopt;

  // Stopping at the first match keeps the test exact.
  Random random(0);
  double largest = 0;
  for (std::size_t k = 0; k < shuffles; ++k) {
    statistic.shuffle(random);
    largest = std::max({largest, statistic.likeness(), strength(statistic.trend())});
    if (largest >= observed - 1e-6) return std::nullopt;
    if (k == kFewShuffles && observed > std::max(kOverwhelming, 2.5 * largest) &&
        !statistic.is_sparse())
      break;
  }
  if (strength(trend) < 0.8 * observed) return Pattern::alike;
  return trend > 0 ? Pattern::rises : Pattern::falls;
}

}  // namespace riskcert
