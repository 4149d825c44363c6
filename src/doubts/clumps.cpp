#include "doubts/clumps.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "doubts/checks.hpp"
#include "doubts/linked_columns.hpp"
#include "table/samples.hpp"

namespace riskcert {
namespace {

constexpr std::size_t kFewestRowsForClumps = 150;
constexpr std::size_t kFewestLinkedColumns = 4;
constexpr std::size_t kFewestCoarseColumns = 8;
constexpr std::size_t kMostCoarseColumns = 32;
constexpr double kTieChanceOfCoarse = 0.7;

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

/// How plainly the neighbourhoods must show clumps.
enum class Proof { either_way, by_targets };

bool shows_clumps(const Observations& seen, std::vector<Neighbourhood> probes, Proof proof) {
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
  // A whole class is no clump, and nor are its few subclasses.
  const std::size_t clumps_in_class = proof == Proof::either_way ? 3 : 8;
  for (const auto [near, far] : kBands) {
    std::erase_if(probes, [&, end = far](const Neighbourhood& probe) {
      return probe.rows.size() < std::max<std::size_t>(2 * end, 16) ||
             probe.classmates < clumps_in_class * end;
    });
    if (3 * probes.size() < kProbes) return false;
    double by_chance = 0;
    for (const Neighbourhood& probe : probes) {
      for (const std::size_t row : others) by_chance += difference(probe.row, row);
    }
    by_chance /= static_cast<double>(probes.size() * others.size());
    // Too few rows of a rare class are sampled to judge by.
    if (is_by_class && by_chance < 0.15) return false;
    const double growth = growth_between(probes, near, far) /
                          growth_between(probes, far, std::max<std::size_t>(2 * far, 16));
    const double outside = mean_difference(far, 2 * far) / by_chance;
    const double loss_of_agreement = outside - mean_difference(1, near) / by_chance;
    // Plain clumps need less from the targets. Faint ones must be all that the targets follow.
    if (proof == Proof::either_way && growth > 1.35 && loss_of_agreement > 0.5) return true;
    if (growth > 1.2 && loss_of_agreement > 0.6 && outside > 0.8) return true;
  }
  return false;
}

}  // namespace

bool has_clumps(const Observations& seen, std::span<const ColumnScores> columns,
                std::vector<Neighbourhood> probes) {
  if (!seen.target || seen.rows < kFewestRowsForClumps) return false;
  const bool are_mostly_fine = 2 * probes.size() >= kProbes;
  // A thinner sample makes large clumps small.
  const std::vector<std::size_t> thinner = scattered_sample(seen.rows, kRowsPerOrthant / 2);
  const auto show_in = [&](std::span<const ColumnScores> chosen, Cells cells, Proof proof) {
    return shows_clumps(seen, probe_among(seen, chosen, thinner, cells), proof);
  };
  // In fewer columns, a spiral or another curve looks like clumps.
  if (columns.size() >= (has_classes(seen) ? 3 : 4)) {
    if (shows_clumps(seen, std::move(probes), Proof::either_way) ||
        (seen.rows > kRowsPerOrthant && show_in(columns, Cells::fine, Proof::either_way)))
      return true;
  }
  if (columns.size() > kFewestLinkedColumns) {
    const std::vector<ColumnScores> linked = linked_columns(columns, seen.rows);
    if (linked.size() >= kFewestLinkedColumns && linked.size() < columns.size() &&
        show_in(linked, Cells::fine, Proof::by_targets))
      return true;
  }
  const std::vector<ColumnScores> coarse =
      compared_features(seen, kMostCoarseColumns, kTieChanceOfCoarse);
  // On a grid that the rows fill, distances grow in steps.
  auto chance_repeats = static_cast<double>(seen.rows);
  for (const ColumnScores& column : coarse) chance_repeats *= column.tie_chance();
  return coarse.size() >= kFewestCoarseColumns && chance_repeats < 1 &&
         (coarse.size() > columns.size() || !are_mostly_fine) &&
         show_in(coarse, Cells::coarse, Proof::by_targets);
}

}  // namespace riskcert
