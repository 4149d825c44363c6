#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "riskcert/matrix.hpp"

namespace riskcert {

/// Points in a form that rounding their coordinates seldom changes. The coordinates are dealt into
/// a few weighted sums, so that the chance of crossing a grid line does not grow with their number.
/// Stored models hold these hashes, so they must never change.
class CoarsePoints {
 public:
  static constexpr std::size_t kSums = 8;
  /// The grid's step for each sum, as a power of two.
  using Grid = std::array<int, kSums>;

  /// Leaves out the coordinates that `skipped` marks. It may be short.
  CoarsePoints(const Matrix& points, const std::vector<bool>& skipped);

  /// Each step is about the sum's spread, halved so many times.
  [[nodiscard]] Grid grid(int halvings) const;
  /// Of each point's cell.
  [[nodiscard]] std::vector<std::uint64_t> hashes(const Grid& grid) const;

 private:
  using Sums = std::array<double, kSums>;
  [[nodiscard]] Sums sums_of(std::size_t i) const;

  Matrix points_;
  /// Of the first coordinates. Those of a very wide table are worked out when they are met.
  std::vector<double> weights_;
};

}  // namespace riskcert
