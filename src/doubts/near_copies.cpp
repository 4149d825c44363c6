#include <algorithm>
#include <cmath>

#include "doubts/checks.hpp"
#include "doubts/clumps.hpp"
#include "riskcert/text.hpp"
#include "table/samples.hpp"

namespace riskcert {
namespace {

constexpr std::size_t kFewestRowsForCopies = 40;
constexpr std::size_t kMostRowsForCopies = 65536;
constexpr std::size_t kColumnsForCopies = 32;
// Columns with more ties than this put independent rows close together, with gaps around them.
constexpr double kTieChanceOfDiscrete = 0.35;
constexpr double kShareThatMatters = 0.2;

// A gap.
constexpr std::size_t kMostCopies = 24;
// In deviations for each column. Two copies with noise of 0.1 are 0.14 apart.
constexpr double kFarthestCopy = 0.3;
constexpr double kNarrowestGap = 2;
constexpr double kGapBeyondChance = 7;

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

}  // namespace

std::optional<Objection> check_near_copies(const Observations& seen) {
  if (seen.rows < kFewestRowsForCopies) return std::nullopt;
  const std::vector<ColumnScores> columns =
      compared_features(seen, kColumnsForCopies, kTieChanceOfDiscrete);
  const auto objection = [](const auto&... parts) {
    return Objection{Objection::Kind::copies, concat(parts...)};
  };
  std::vector<Neighbourhood> probes;
  if (columns.size() > 1)
    probes =
        probe_among(seen, columns, scattered_sample(seen.rows, kMostRowsForCopies), Cells::fine);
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

  if (has_clumps(seen, columns, std::move(probes)))
    return objection(
        "the rows form small clumps of near-copies that share their target, as several "
        "rows of one patient do");
  return std::nullopt;
}

}  // namespace riskcert
