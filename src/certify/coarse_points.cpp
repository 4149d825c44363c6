#include "certify/coarse_points.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/random.hpp"
#include "data/samples.hpp"

namespace riskcert {

CoarsePoints::CoarsePoints(const Matrix& points, const std::vector<bool>& skipped)
    : sums_(points.rows()) {
  for (std::size_t i = 0; i < points.rows(); ++i) {
    const Matrix::Row row = points.row(i);
    for (std::size_t k = 0; k < row.values.size(); ++k) {
      const std::size_t j = row.column(k);
      if (row.values[k] == 0 || (j < skipped.size() && skipped[j])) continue;
      const double weight = 1 + 0x1p-20 * static_cast<double>(scramble(j + 1) >> 44U);
      sums_[i][j % kSums] += weight * row.values[k];
    }
  }
}

CoarsePoints::Grid CoarsePoints::grid(int halvings) const {
  const std::vector<std::size_t> rows = evenly_spaced(sums_.size(), 4096);
  const auto count = static_cast<double>(rows.size());
  Grid steps{};
  for (std::size_t s = 0; s < kSums; ++s) {
    double mean = 0;
    for (const std::size_t i : rows) mean += sums_[i][s] / count;
    double spread = 0;
    for (const std::size_t i : rows) spread += std::abs(sums_[i][s] - mean) / count;
    // Rounding moves a number in proportion to its size, however little its column varies.
    spread = std::max(spread, std::abs(mean) / 16);
    steps[s] = std::clamp(std::isnormal(spread) ? std::ilogb(spread) : 0, -900, 900) - halvings;
  }
  return steps;
}

std::vector<std::uint64_t> CoarsePoints::hashes(const Grid& grid) const {
  // No round number lies on a line.
  constexpr double kOffset = 0.381966;
  std::array<double, kSums> per_step{};
  for (std::size_t s = 0; s < kSums; ++s) per_step[s] = std::ldexp(1.0, -grid[s]);
  std::vector<std::uint64_t> hashes(sums_.size());
  for (std::size_t i = 0; i < sums_.size(); ++i) {
    for (std::size_t s = 0; s < kSums; ++s) {
      const double cell = std::floor(sums_[i][s] * per_step[s] + kOffset);
      hashes[i] = scramble(hashes[i] + std::bit_cast<std::uint64_t>(cell) + 1);
    }
  }
  return hashes;
}

}  // namespace riskcert
