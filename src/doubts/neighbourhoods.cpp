#include "doubts/neighbourhoods.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include "core/random.hpp"
#include "doubts/checks.hpp"

namespace riskcert {
namespace {

constexpr std::size_t kNeighbours = 256;
constexpr std::size_t kFewestNeighbours = 20;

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
  if (nearest.size() < kFewestNeighbours) return std::nullopt;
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

}  // namespace

std::vector<Neighbourhood> probe_among(const Observations& seen,
                                       std::span<const ColumnScores> columns,
                                       const std::vector<std::size_t>& rows, Cells cells) {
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

}  // namespace riskcert
