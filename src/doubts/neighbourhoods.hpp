// Among independent rows of local dimension D, with d(k) the distance to the k-th nearest, the
// numbers k D log(d(k + 1) / d(k)) are independent standard exponentials (Levina and Bickel, 2004).
// So the farther neighbours give D, and D says how fast chance lets the nearer distances grow.
#pragma once

#include "doubts/doubts.hpp"
#include "table/column_scores.hpp"

namespace riskcert {

inline constexpr std::size_t kProbes = 96;
inline constexpr std::size_t kNeighboursForGap = 64;
/// Among more rows than this, only a part is searched for each probe.
inline constexpr std::size_t kRowsPerOrthant = 2048;

/// A sampled row and its nearest neighbours, nearest first.
struct Neighbourhood {
  std::size_t row = 0;
  std::vector<std::size_t> rows{};
  std::vector<double> log_distances{};
  /// How many rows have its class, or all of them if there are no classes.
  std::size_t classmates = 0;
  /// Whether it lies on a straight line with two of them, unlike most of the others.
  bool is_on_segment = false;
};

enum class Cells { fine, coarse };

/// Around one probe from each stretch of `rows`, which ascend. Exact repeats and the points of a
/// designed grid differ from the nearest row in few columns, and are left out. Noise moves many,
/// unless the cells are `coarse`, as the items of a questionnaire are.
std::vector<Neighbourhood> probe_among(const Observations& seen,
                                       std::span<const ColumnScores> columns,
                                       const std::vector<std::size_t>& rows, Cells cells);

}  // namespace riskcert
