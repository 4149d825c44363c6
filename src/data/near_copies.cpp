// A row has near-copies if a few rows lie close to it, and then there is a gap. Among independent
// rows of local dimension D, with d(k) the distance to the k-th nearest, the numbers
// k D log(d(k + 1) / d(k)) are independent standard exponentials (Levina and Bickel, 2004). So the
// farther neighbours give D, and D says how wide a gap chance can leave.
#include <algorithm>
#include <bit>
#include <cmath>

#include "core/random.hpp"
#include "data/column_scores.hpp"
#include "data/likeness.hpp"
#include "data/samples.hpp"

namespace riskcert {
namespace {

constexpr std::size_t kFewestRowsForCopies = 40;
constexpr std::size_t kMostRowsForCopies = 65536;
constexpr std::size_t kColumnsForCopies = 16;
// Columns with more ties than this put independent rows close together, with gaps around them.
constexpr double kTieChanceOfDiscrete = 0.35;
constexpr std::size_t kProbes = 64;
constexpr std::size_t kProbesBeforeGivingUp = 32;
constexpr std::size_t kRowsPerOrthant = 2048;
constexpr std::size_t kMostCopies = 24;
constexpr std::size_t kNeighbours = 64;
// In deviations for each column. Two copies with noise of 0.1 are 0.14 apart.
constexpr double kFarthestCopy = 0.3;
constexpr double kNarrowestGap = 2;
constexpr double kGapBeyondChance = 7;
constexpr double kShareThatMatters = 0.15;

/// The rows that lie on the same side of the median in the first few columns. A row's copies are
/// mostly among them, which spares a search of the whole table.
struct Orthant {
  std::vector<std::size_t> rows{};
  /// For each column, the scores of those rows; empty until needed.
  std::vector<std::vector<float>> scores{};
};

std::size_t orthant_of(std::span<const ColumnScores> splitting, std::size_t row) {
  std::size_t index = 0;
  for (const ColumnScores& column : splitting) {
    index = 2 * index + static_cast<std::size_t>(column.score(row) > 0);
  }
  return index;
}

void read_scores(Orthant& orthant, std::span<const ColumnScores> columns) {
  orthant.scores.assign(columns.size(), std::vector<float>(orthant.rows.size()));
  for (std::size_t i = 0; i < orthant.rows.size(); ++i) {
    for (std::size_t j = 0; j < columns.size(); ++j) {
      const double score = columns[j].score(orthant.rows[i]);
      orthant.scores[j][i] = static_cast<float>(std::clamp(score, -1e9, 1e9));
    }
  }
}

/// Whether there is a gap after the first few of these ascending, positive squared distances.
bool has_gap(std::span<const float> squares, double farthest_square, std::size_t columns) {
  const auto log_step = [&](std::size_t k) { return std::log(squares[k] / squares[k - 1]) / 2.0; };
  const std::size_t most = std::min(kMostCopies, squares.size() / 2);
  for (std::size_t k = 1; k <= most && squares[k - 1] <= farthest_square; ++k) {
    if (squares[k] < kNarrowestGap * kNarrowestGap * squares[k - 1]) continue;
    double steps = 0;
    for (std::size_t m = k + 1; m < squares.size(); ++m) {
      steps += static_cast<double>(m) * log_step(m);
    }
    const double dimension =
        std::min(static_cast<double>(squares.size() - k - 1) / steps, static_cast<double>(columns));
    if (static_cast<double>(k) * dimension * log_step(k) > kGapBeyondChance) return true;
  }
  return false;
}

bool has_near_copy(const Orthant& orthant, std::size_t probe) {
  std::vector<float> squares(orthant.rows.size());
  for (const std::vector<float>& scores : orthant.scores) {
    const float centre = scores[probe];
    for (std::size_t i = 0; i < squares.size(); ++i) {
      squares[i] += (scores[i] - centre) * (scores[i] - centre);
    }
  }
  squares[probe] = INFINITY;
  const std::size_t columns = orthant.scores.size();
  const double farthest_square = kFarthestCopy * kFarthestCopy * static_cast<double>(columns);
  const std::size_t nearest = std::min_element(squares.begin(), squares.end()) - squares.begin();
  if (squares[nearest] > farthest_square) return false;

  // Noise moves many columns. Exact repeats, and the points of a designed grid, differ in few.
  const std::size_t moved = std::count_if(orthant.scores.begin(), orthant.scores.end(),
                                          [&](const auto& x) { return x[nearest] != x[probe]; });
  if (moved < 2 || 3 * moved < columns) return false;

  const std::size_t neighbours = std::min(kNeighbours, squares.size() - 1);
  std::nth_element(squares.begin(), squares.begin() + neighbours, squares.end());
  squares.resize(neighbours);
  std::sort(squares.begin(), squares.end());
  return has_gap(squares, farthest_square, columns);
}

}  // namespace

std::optional<double> near_copy_share(const Table& table) {
  const std::size_t count = table.cells.rows();
  if (count < kFewestRowsForCopies) return std::nullopt;
  const std::vector<ColumnScores> columns = varied_columns(
      table, scattered_sample(count, kRowsForScale), kColumnsForCopies, kTieChanceOfDiscrete);
  if (columns.size() < 2) return std::nullopt;

  const std::vector<std::size_t> rows = scattered_sample(count, kMostRowsForCopies);
  const std::size_t splits = std::bit_width(rows.size() / kRowsPerOrthant);
  const auto splitting = std::span(columns).first(std::min(splits, columns.size()));
  std::vector<Orthant> orthants(std::size_t{1} << splitting.size());
  for (const std::size_t row : rows) orthants[orthant_of(splitting, row)].rows.push_back(row);

  // One probe from each stretch of the table, in random order so that the first half is a sample.
  Random random(0);
  const std::size_t probes = std::min(kProbes, rows.size());
  std::size_t tried = 0;
  std::size_t found = 0;
  for (const std::size_t stretch : random.permutation(probes)) {
    if (tried++ == kProbesBeforeGivingUp && found == 0) return std::nullopt;
    const std::size_t row = rows[(stretch * rows.size() + random.below(rows.size())) / probes];
    Orthant& orthant = orthants[orthant_of(splitting, row)];
    if (orthant.scores.empty()) read_scores(orthant, columns);
    const auto place = std::lower_bound(orthant.rows.begin(), orthant.rows.end(), row);
    found += static_cast<std::size_t>(has_near_copy(orthant, place - orthant.rows.begin()));
  }
  const double share = static_cast<double>(found) / static_cast<double>(probes);
  return share >= kShareThatMatters ? std::optional(share) : std::nullopt;
}

}  // namespace riskcert
