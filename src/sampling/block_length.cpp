#include "sampling/block_length.hpp"

#include <algorithm>
#include <cmath>

#include "table/column_scores.hpp"
#include "table/samples.hpp"

namespace riskcert {
namespace {

constexpr std::size_t kShortestUsualBlock = 10;
constexpr std::size_t kFewestBlocksLeft = 20;
constexpr std::size_t kColumnsForBlocks = 12;
constexpr std::size_t kMostBlockPairs = 256;
constexpr std::size_t kRowsForBlockMeans = 8192;
constexpr double kAlikeBlocks = 0.15;

/// 1, 2, 5, 10, 20, 50, ...
std::size_t next_round_length(std::size_t length) {
  std::size_t leading = length;
  while (leading >= 10) leading /= 10;
  return leading == 2 ? length / 2 * 5 : 2 * length;
}

/// Sums over pairs of neighbouring blocks' means.
class NeighbourCorrelation {
 public:
  void add(double first, double second) {
    count_ += 2;
    sum_ += first + second;
    squares_ += first * first + second * second;
    products_ += 2 * first * second;
  }
  /// 0 when the means do not vary.
  [[nodiscard]] double value() const {
    const double centring = sum_ * sum_ / count_;
    const double spread = squares_ - centring;
    return spread > 1e-9 * squares_ ? (products_ - centring) / spread : 0;
  }

 private:
  double count_ = 0;
  double sum_ = 0;
  double squares_ = 0;
  double products_ = 0;
};

/// Whether the means of neighbouring blocks are correlated, in the target or in the average
/// feature. The `features` come first.
bool blocks_are_alike(std::span<const ColumnScores> columns, std::size_t features,
                      std::span<const std::size_t> rows, std::size_t length) {
  const std::vector<std::size_t> pairs = evenly_spaced(rows.size() / length - 1, kMostBlockPairs);
  const auto offsets = evenly_spaced(length, kRowsForBlockMeans / (2 * pairs.size()));
  const auto block_mean = [&](const ColumnScores& column, std::size_t block) {
    double sum = 0;
    for (const std::size_t k : offsets) sum += column.clipped_score(rows[block * length + k]);
    return sum / static_cast<double>(offsets.size());
  };
  std::vector<NeighbourCorrelation> correlations(columns.size());
  for (const std::size_t block : pairs) {
    for (std::size_t j = 0; j < columns.size(); ++j) {
      correlations[j].add(block_mean(columns[j], block), block_mean(columns[j], block + 1));
    }
  }

  // Two standard errors of a correlation, so that chance seldom lengthens the blocks.
  const double limit = std::max(kAlikeBlocks, 2 / std::sqrt(static_cast<double>(pairs.size())));
  double excess_in_features = 0;
  for (std::size_t j = 0; j < columns.size(); ++j) {
    const double excess = correlations[j].value() - limit;
    if (j < features) {
      excess_in_features += excess;
    } else if (excess > 0) {
      return true;
    }
  }
  return excess_in_features > 0;
}

}  // namespace

std::size_t suggest_block(const Table& table, std::span<const std::size_t> rows_in_time_order) {
  std::vector<std::size_t> sample = scattered_sample(rows_in_time_order.size(), kRowsForScale);
  for (std::size_t& row : sample) row = rows_in_time_order[row];
  std::vector<ColumnScores> columns =
      varied_columns(feature_views(table), sample, kColumnsForBlocks);
  const std::size_t features = columns.size();
  if (table.target) columns.emplace_back(ColumnView(*table.target), sample);

  std::size_t length = 1;
  while (next_round_length(length) * kFewestBlocksLeft <= rows_in_time_order.size() &&
         (length < kShortestUsualBlock ||
          blocks_are_alike(columns, features, rows_in_time_order, length))) {
    length = next_round_length(length);
  }
  return length;
}

}  // namespace riskcert
