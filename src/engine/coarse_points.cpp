#include "engine/coarse_points.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/random.hpp"
#include "table/samples.hpp"

namespace riskcert {

namespace {

constexpr std::size_t kListedWeights = 4096;

double weight_of(std::size_t j) {
  return 1 + 0x1p-20 * static_cast<double>(scramble(j + 1) >> 44U);
}

}  // namespace

CoarsePoints::CoarsePoints(const Matrix& points, const std::vector<bool>& skipped)
    : points_(points),
      weights_(std::max(skipped.size(), std::min(points.columns(), kListedWeights))) {
  for (std::size_t j = 0; j < weights_.size(); ++j)
    weights_[j] = j < skipped.size() && skipped[j] ? 0 : weight_of(j);
}

CoarsePoints::Sums CoarsePoints::sums_of(std::size_t i) const {
  const Matrix::Row row = points_.row(i);
  Sums sums{};
  for (std::size_t k = 0; k < row.values.size(); ++k) {
    const std::size_t j = row.column(k);
    sums[j % kSums] += (j < weights_.size() ? weights_[j] : weight_of(j)) * row.values[k];
  }
  return sums;
}

CoarsePoints::Grid CoarsePoints::grid(int halvings) const {
  std::vector<Sums> rows;
  for (const std::size_t i : evenly_spaced(points_.rows(), 4096)) rows.push_back(sums_of(i));
  const auto count = static_cast<double>(rows.size());
  Grid steps{};
  for (std::size_t s = 0; s < kSums; ++s) {
    double mean = 0;
    for (const Sums& sums : rows) mean += sums[s] / count;
    double spread = 0;
    for (const Sums& sums : rows) spread += std::abs(sums[s] - mean) / count;
    // Rounding moves a number in proportion to its size, however little its column varies.
    spread = std::max(spread, std::abs(mean) / 16);
    steps[s] = std::clamp(std::isnormal(spread) ? std::ilogb(spread) : 0, -900, 900) - halvings;
  }
  return steps;
}

std::vector<std::uint64_t> CoarsePoints::hashes(const Grid& grid) const {
  // No round number lies on a line.
  constexpr double kOffset = 0.118034;
  // Adding this rounds to a whole number, which the lowest bits then hold.
  constexpr double kRounder = 0x1.8p52;
  Sums per_step{};
  std::array<std::uint64_t, kSums> factors{};
  for (std::size_t s = 0; s < kSums; ++s) {
    per_step[s] = std::ldexp(1.0, -grid[s]);
    factors[s] = scramble(s + 1) | 1U;
  }
  std::vector<std::uint64_t> hashes(points_.rows());
  for (std::size_t i = 0; i < hashes.size(); ++i) {
    const Sums sums = sums_of(i);
    std::uint64_t cell = 0;
    for (std::size_t s = 0; s < kSums; ++s)
      cell += factors[s] * std::bit_cast<std::uint64_t>(sums[s] * per_step[s] + kOffset + kRounder);
    hashes[i] = scramble(cell);
  }
  return hashes;
}

}  // namespace riskcert
