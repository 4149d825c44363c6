// Among independent rows of local dimension D, with d(k) the distance to the k-th nearest, the
// numbers k D log(d(k + 1) / d(k)) are independent standard exponentials (Levina and Bickel, 2004).
// So the farther neighbours give D, and D says how fast chance lets the nearer distances grow.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>
#include <numeric>

#include "core/random.hpp"
#include "core/text.hpp"
#include "data/samples.hpp"
#include "doubts/checks.hpp"
#include "doubts/linked_columns.hpp"

namespace riskcert {
namespace {

constexpr std::size_t kFewestRowsForCopies = 40;
constexpr std::size_t kMostRowsForCopies = 65536;
constexpr std::size_t kColumnsForCopies = 32;
// Columns with more ties than this put independent rows close together, with gaps around them.
constexpr double kTieChanceOfDiscrete = 0.35;
constexpr std::size_t kProbes = 96;
constexpr std::size_t kRowsPerOrthant = 2048;
constexpr std::size_t kNeighbours = 256;
constexpr double kShareThatMatters = 0.2;

// A gap.
constexpr std::size_t kMostCopies = 24;
constexpr std::size_t kNeighboursForGap = 64;
// In deviations for each column. Two copies with noise of 0.1 are 0.14 apart.
constexpr double kFarthestCopy = 0.3;
constexpr double kNarrowestGap = 2;
constexpr double kGapBeyondChance = 7;

// Clumps. In fewer columns, a spiral or another curve looks like them.
constexpr std::size_t kFewestColumnsForClumps = 4;
constexpr std::size_t kFewestCoarseColumns = 8;
constexpr std::size_t kFewestRowsForClumps = 150;
constexpr double kFasterGrowth = 1.35;
constexpr double kLossOfAgreement = 0.5;
// In coarse or chosen columns, distances say less and the targets must say more.
constexpr double kSharpLossOfAgreement = 0.7;

enum class Cells { fine, coarse };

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

bool lies_on_segment(const Orthant& orthant, std::size_t probe,
                     std::span<const std::pair<float, std::uint32_t>> nearest) {
  constexpr std::size_t kTried = 16;
  constexpr double kStraight = 5e-6;
  constexpr double kNearlyStraight = 0.01;
  bool is_found = false;
  std::size_t along = 0;
  const std::size_t count = std::min(nearest.size(), kNeighboursForGap);
  for (std::size_t k = 1; k < count && (is_found || k < kTried); ++k) {
    double product = 0;
    for (const std::vector<float>& x : orthant.scores)
      product +=
          static_cast<double>(x[nearest[0].second] - x[probe]) * (x[nearest[k].second] - x[probe]);
    const double bend =
        1 - std::abs(product) / std::sqrt(static_cast<double>(nearest[0].first) * nearest[k].first);
    // On a grid, the steps along a line are whole multiples.
    const double steps = std::sqrt(nearest[k].first / nearest[0].first);
    is_found = is_found || (bend < kStraight && std::abs(steps - std::round(steps)) > 1e-3);
    along += bend < kNearlyStraight ? 1 : 0;
  }
  return is_found && 2 * along < count;
}

/// Nothing if the nearest row differs in few columns, as exact repeats and the points of a designed
/// grid do. Noise moves many, unless they are `coarse`, as the items of a questionnaire are.
std::optional<Neighbourhood> look_around(const Orthant& orthant, std::size_t probe, Cells cells) {
  std::vector<float> squares(orthant.rows.size());
  for (const std::vector<float>& scores : orthant.scores) {
    const float centre = scores[probe];
    for (std::size_t i = 0; i < squares.size(); ++i)
      squares[i] += (scores[i] - centre) * (scores[i] - centre);
  }
  std::vector<std::pair<float, std::uint32_t>> nearest;
  for (std::size_t i = 0; i < squares.size(); ++i) {
    if (i != probe && (cells == Cells::fine || squares[i] > 0)) nearest.emplace_back(squares[i], i);
  }
  if (nearest.size() < kFewestRowsForCopies / 2) return std::nullopt;
  const auto count = static_cast<std::ptrdiff_t>(std::min(
      kNeighbours, std::max(nearest.size() / 2, std::min(nearest.size(), kNeighboursForGap))));
  std::nth_element(nearest.begin(), nearest.begin() + count - 1, nearest.end());
  nearest.resize(count);
  std::ranges::sort(nearest);
  const std::size_t moved = std::ranges::count_if(
      orthant.scores, [&](const auto& x) { return x[nearest[0].second] != x[probe]; });
  if (cells == Cells::fine &&
      (moved < 2 || 3 * moved < orthant.scores.size() || !(nearest[0].first > 0)))
    return std::nullopt;

  Neighbourhood found{.row = orthant.rows[probe],
                      .is_on_segment = moved > 2 && lies_on_segment(orthant, probe, nearest)};
  for (const auto& [square, place] : nearest) {
    found.rows.push_back(orthant.rows[place]);
    found.log_distances.push_back(std::log(square) / 2);
  }
  return found;
}

/// Around one probe from each stretch of `rows`.
std::vector<Neighbourhood> probe_among(const Observations& seen,
                                       std::span<const ColumnScores> columns,
                                       const std::vector<std::size_t>& rows,
                                       Cells cells = Cells::fine) {
  const std::size_t splits = std::bit_width(rows.size() / kRowsPerOrthant);
  const auto splitting = columns.first(std::min(splits, columns.size()));
  std::vector<Orthant> orthants(std::size_t{1} << splitting.size());
  for (const std::size_t row : rows) orthants[orthant_of(splitting, row)].rows.push_back(row);
  std::map<double, std::size_t> class_sizes;
  const bool is_by_class = has_classes(seen);
  const auto class_of = [&](std::size_t row) {
    return is_by_class && !std::isnan((*seen.target)[row]) ? (*seen.target)[row] : 0;
  };
  for (const std::size_t row : rows) ++class_sizes[class_of(row)];

  Random random(0);
  const std::size_t probes = std::min(kProbes, rows.size());
  std::vector<Neighbourhood> found;
  for (std::size_t stretch = 0; stretch < probes; ++stretch) {
    const std::size_t row = rows[(stretch * rows.size() + random.below(rows.size())) / probes];
    Orthant& orthant = orthants[orthant_of(splitting, row)];
    if (orthant.scores.empty()) read_scores(orthant, columns);
    if (auto one = look_around(
            orthant, std::ranges::lower_bound(orthant.rows, row) - orthant.rows.begin(), cells))
      found.emplace_back(*std::move(one)).classmates = class_sizes[class_of(row)];
  }
  return found;
}

/// Whether a few rows lie close to it, and then there is a gap. A whole class may do that.
bool has_gap(const Neighbourhood& around, std::size_t columns) {
  const std::vector<double>& logs = around.log_distances;
  const std::size_t count = std::min(logs.size(), kNeighboursForGap);
  const double farthest = std::log(kFarthestCopy * std::sqrt(static_cast<double>(columns)));
  const std::size_t most = std::min({kMostCopies, count / 2, around.classmates / 3});
  for (std::size_t k = 1; k <= most && logs[k - 1] <= farthest; ++k) {
    const double gap = logs[k] - logs[k - 1];
    if (gap < std::log(kNarrowestGap)) continue;
    double steps = 0;
    for (std::size_t m = k + 1; m < count; ++m)
      steps += static_cast<double>(m) * (logs[m] - logs[m - 1]);
    const double dimension =
        std::min(static_cast<double>(count - k - 1) / steps, static_cast<double>(columns));
    if (static_cast<double>(k) * dimension * gap > kGapBeyondChance) return true;
  }
  return false;
}

/// The median growth of the log distance from one rank to another, over what dimension 1 gives.
double growth_between(std::span<const Neighbourhood> probes, std::size_t near, std::size_t far) {
  std::vector<double> growths;
  for (const Neighbourhood& probe : probes)
    growths.push_back(probe.log_distances[far - 1] - probe.log_distances[near - 1]);
  std::ranges::sort(growths);
  double expected = 0;
  for (std::size_t k = near; k < far; ++k) expected += 1 / static_cast<double>(k);
  // The median of one exponential is well below its mean.
  return growths[growths.size() / 2] / (far == 2 ? std::log(2.0) : expected);
}

/// Clumps that touch leave no gap. But the distances still grow faster at about the size of a
/// clump than beyond, and if rows share their target only that far, a model can learn it by heart.
bool has_clumps(const Observations& seen, std::vector<Neighbourhood> probes, double loss) {
  const ColumnScores scores(*seen.target, scattered_sample(seen.rows, 8 * kRowsForScale));
  const bool is_by_class = has_classes(seen);
  const auto difference = [&](std::size_t a, std::size_t b) {
    if (is_by_class) return (*seen.target)[a] == (*seen.target)[b] ? 0.0 : 1.0;
    return std::pow(scores.clipped_score(a) - scores.clipped_score(b), 2);
  };
  const auto mean_difference = [&](std::size_t first, std::size_t last) {
    double sum = 0;
    for (const Neighbourhood& probe : probes) {
      for (std::size_t k = first; k <= last; ++k) sum += difference(probe.row, probe.rows[k - 1]);
    }
    return sum / static_cast<double>(probes.size() * (last - first + 1));
  };
  const std::vector<std::size_t> others = scattered_sample(seen.rows, kRowsForScale);
  constexpr std::array<std::array<std::size_t, 2>, 7> kBands{
      {{1, 2}, {1, 4}, {2, 8}, {4, 16}, {8, 32}, {16, 64}, {32, 128}}};
  for (const auto [near, far] : kBands) {
    std::erase_if(probes, [end = far](const Neighbourhood& probe) {
      return probe.rows.size() < std::max<std::size_t>(2 * end, 16) || probe.classmates < 3 * end;
    });
    if (3 * probes.size() < kProbes) return false;
    double by_chance = 0;
    for (const Neighbourhood& probe : probes) {
      for (const std::size_t row : others) by_chance += difference(probe.row, row);
    }
    by_chance /= static_cast<double>(probes.size() * others.size());
    // Too few rows of a rare class are sampled to judge by.
    if (is_by_class && by_chance < 0.15) return false;
    if (growth_between(probes, near, far) >
            kFasterGrowth * growth_between(probes, far, std::max<std::size_t>(2 * far, 16)) &&
        mean_difference(far, 2 * far) - mean_difference(1, near) > loss * by_chance)
      return true;
  }
  return false;
}

}  // namespace

std::optional<Objection> check_near_copies(const Observations& seen) {
  if (seen.rows < kFewestRowsForCopies) return std::nullopt;
  const std::vector<ColumnScores> columns =
      compared_features(seen, kColumnsForCopies, kTieChanceOfDiscrete);
  if (columns.size() < 2) return std::nullopt;
  const auto objection = [](const auto&... parts) {
    return Objection{Objection::Kind::copies, concat(parts...)};
  };
  std::vector<Neighbourhood> probes =
      probe_among(seen, columns, scattered_sample(seen.rows, kMostRowsForCopies));
  const auto share_that = [&](const auto& test) {
    return static_cast<double>(std::ranges::count_if(probes, test)) /
           static_cast<double>(std::min(kProbes, seen.rows));
  };
  if (const double share =
          share_that([&](const auto& probe) { return has_gap(probe, columns.size()); });
      share >= kShareThatMatters)
    return objection("about ", std::round(100 * share),
                     "% of the rows are near-copies of another, as repeated measurements or "
                     "augmented data are");
  if (share_that(&Neighbourhood::is_on_segment) >= kShareThatMatters)
    return objection("many rows lie exactly between two others, as after SMOTE or mixup");

  if (!seen.target || columns.size() < kFewestColumnsForClumps || seen.rows < kFewestRowsForClumps)
    return std::nullopt;
  // A thinner sample makes large clumps small.
  const auto has_clumps_in = [&](std::span<const ColumnScores> chosen, Cells cells, double loss) {
    const std::vector<std::size_t> rows = scattered_sample(seen.rows, kRowsPerOrthant / 2);
    return has_clumps(seen, probe_among(seen, chosen, rows, cells), loss);
  };
  const auto has_hidden_clumps = [&] {
    const std::vector<ColumnScores> linked = linked_columns(columns, seen.rows);
    return linked.size() >= kFewestColumnsForClumps && linked.size() < columns.size() &&
           has_clumps_in(linked, Cells::fine, kSharpLossOfAgreement);
  };
  const bool is_coarse = columns.size() >= kFewestCoarseColumns && 2 * probes.size() < kProbes;
  if (has_clumps(seen, std::move(probes), kLossOfAgreement) ||
      (seen.rows > kRowsPerOrthant && has_clumps_in(columns, Cells::fine, kLossOfAgreement)) ||
      (is_coarse && has_clumps_in(columns, Cells::coarse, kSharpLossOfAgreement)) ||
      has_hidden_clumps())
    return objection(
        "the rows form small clumps of near-copies that share their target, as several "
        "rows of one patient do");
  return std::nullopt;
}

}  // namespace riskcert
