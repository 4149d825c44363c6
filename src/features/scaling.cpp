#include "features/scaling.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace riskcert {
namespace {

// Values that differ by less than this share of their size differ by rounding alone.
constexpr double kRoundingNoise = 0x1p-44;
// A constant column is left in its own units, unless it is so large that its noise would show.
constexpr double kConstantSpread = 0x1p-26;
constexpr double kLargest = std::numeric_limits<double>::max();

struct Interval {
  double low = 0;
  double high = 0;

  [[nodiscard]] double magnitude() const { return std::max(std::abs(low), std::abs(high)); }
  [[nodiscard]] double length() const { return std::min(high - low, kLargest); }
  [[nodiscard]] bool is_noise() const {
    return length() <= std::max(kRoundingNoise * magnitude(), 1e-300);
  }
};

/// A column's stored values and its unstored zeros.
class Sample {
 public:
  Sample(std::span<double> values, std::size_t zeros)
      : values_(values), zeros_(zeros), count_(static_cast<double>(values.size() + zeros)) {
    if (zeros == 0) range_ = {values.front(), values.front()};
    for (const double x : values) range_ = {std::min(range_.low, x), std::max(range_.high, x)};
    // Sums are taken in units of a power of two near the largest value, so none overflows.
    unit_ = std::ldexp(1.0, std::max(std::ilogb(range_.magnitude()), -1000));
  }

  [[nodiscard]] Interval range() const { return range_; }

  [[nodiscard]] double mean() const {
    const double shrink = 1 / unit_;
    const double origin = range_.low * shrink;  // keeps the digits of a column far from 0
    double sum = -origin * static_cast<double>(zeros_);
    for (const double x : values_) sum += x * shrink - origin;
    return std::clamp((origin + sum / count_) * unit_, range_.low, range_.high);
  }

  [[nodiscard]] double deviation(double mean) const {
    const double shrink = 1 / unit_;
    const double center = mean * shrink;
    double sum = center * center * static_cast<double>(zeros_);
    for (const double x : values_) sum += (x * shrink - center) * (x * shrink - center);
    return std::min(std::sqrt(sum / count_) * unit_, kLargest);
  }

  /// Interpolated between order statistics, as in NumPy.
  double quantile(double share) {
    const double rank = share * (count_ - 1);
    return std::lerp(smallest(static_cast<std::size_t>(rank)),
                     smallest(static_cast<std::size_t>(std::ceil(rank))), rank - std::floor(rank));
  }

 private:
  double smallest(std::size_t rank) {
    const auto negatives = static_cast<std::size_t>(
        std::count_if(values_.begin(), values_.end(), [](double x) { return x < 0; }));
    if (rank >= negatives && rank < negatives + zeros_) return 0;
    const auto place =
        values_.begin() + static_cast<std::ptrdiff_t>(rank < negatives ? rank : rank - zeros_);
    std::nth_element(values_.begin(), place, values_.end());
    return *place;
  }

  std::span<double> values_;
  std::size_t zeros_;
  double count_;
  Interval range_;
  double unit_ = 1;
};

}  // namespace

Scaling fit_scaling(std::span<double> values, std::size_t zeros, Scale scale) {
  Sample sample(values, zeros);
  const Interval range = sample.range();
  const double mean = sample.mean();
  if (scale == Scale::none) return {.fill = mean};

  Scaling scaling{mean, range.low, range.length()};
  if (scale != Scale::minmax) scaling = {mean, mean, sample.deviation(mean)};
  if (scale == Scale::robust) {
    scaling.fill = scaling.center = sample.quantile(0.5);
    const Interval quartiles{sample.quantile(0.25), sample.quantile(0.75)};
    if (!quartiles.is_noise()) scaling.spread = quartiles.length();
  }
  if (range.is_noise()) scaling.spread = std::max(1.0, kConstantSpread * range.magnitude());
  scaling.center += 0.0;  // a model file has no -0
  return scaling;
}

}  // namespace riskcert
