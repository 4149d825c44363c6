// A column names units if much of the variance of the target, or of the other columns, lies between
// its values. A measurement explains variance too, but smoothly, so unless a column of numbers has
// a unit's name, only the differences between adjacent values count. Nothing in the data tells a
// few units from a few very different categories, so there the name decides how much is needed.
#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <tuple>

#include "core/random.hpp"
#include "doubts/checks.hpp"
#include "doubts/design_effect.hpp"
#include "doubts/unit_sample.hpp"
#include "riskcert/text.hpp"
#include "table/cells.hpp"
#include "table/samples.hpp"
#include "table/times.hpp"
#include "table/unit_names.hpp"

namespace riskcert {
namespace {

constexpr std::size_t kFewestNamedUnits = 5;
constexpr std::size_t kFewestUnnamedUnits = 10;
constexpr std::size_t kMostCategories = 60;
constexpr std::size_t kColumnsAtEachEnd = 512;
constexpr std::size_t kMostUnitCandidates = 24;
constexpr std::size_t kColumnsComparedInUnits = 24;
constexpr std::size_t kUnitShuffles = 24;
constexpr std::size_t kExactUnitShuffles = 1000;
constexpr std::size_t kMostSuspectsTested = 4;

struct UnitCandidate {
  ColumnView column;
  bool is_named = false;
  /// Whether it might be a measurement.
  bool is_ordered = false;
  /// A target that jumps from each height to the next belongs to people, and not to heights.
  bool is_trait = false;
};

/// Named columns first, then text, then numbers from the table's edges inwards.
std::vector<UnitCandidate> unit_candidates(const Observations& seen,
                                           std::span<const std::size_t> sample) {
  std::vector<ColumnView> columns = seen.others;
  const std::size_t features =
      seen.are_answers || seen.has_features_among_others ? 0 : seen.features.size();
  for (std::size_t k = 0; k < std::min(features, 2 * kColumnsAtEachEnd); ++k)
    columns.push_back(seen.features[k % 2 == 0 ? k / 2 : features - 1 - k / 2]);
  const auto glimpse = sample.first(std::min<std::size_t>(sample.size(), 16));
  std::vector<UnitCandidate> candidates;
  for (const ColumnView& column : columns) {
    const auto has_fraction = [&](std::size_t row) {
      return column[row] > std::floor(column[row]);
    };
    if (std::ranges::any_of(glimpse, has_fraction)) continue;
    const std::string name = column.heading().name;
    // Words under "patients" name them, while numbers may count them.
    const bool is_plural = name.ends_with('s') && !column.first_word().empty() &&
                           hint_in_name(name.substr(0, name.size() - 1)) == NameHint::unit;
    const NameHint hint = is_plural ? NameHint::unit : hint_in_name(name);
    const bool is_trait =
        hint != NameHint::unit && column.first_word().empty() && names_trait(name);
    if ((hint == NameHint::quantity && !is_trait) || hint == NameHint::time ||
        looks_like_time(column.first_word()))
      continue;
    // Whoever asks for a claim about each site means these sites.
    const bool is_named = hint == NameHint::unit && name != seen.subgroups;
    candidates.push_back(
        {column, is_named, hint != NameHint::unit && column.first_word().empty(), is_trait});
  }
  std::stable_sort(candidates.begin(), candidates.end(), [](const auto& a, const auto& b) {
    return std::tuple(!a.is_named, a.is_ordered) < std::tuple(!b.is_named, b.is_ordered);
  });
  if (candidates.size() > kMostUnitCandidates)
    candidates.erase(candidates.begin() + kMostUnitCandidates, candidates.end());
  return candidates;
}

/// A one-way analysis of variance in which every unit weighs the same.
struct UnitVariances {
  double within = 0;
  double between = 0;
  /// As `between`, from the differences of adjacent units only (von Neumann, 1941).
  double between_adjacent = 0;
};

UnitVariances analyse_variance(std::span<const double> scores, std::span<const std::size_t> sizes) {
  double within = 0;
  double noise_in_means = 0;
  double sum_of_means = 0;
  double squared_means = 0;
  double squared_steps = 0;
  double previous = 0;
  for (std::size_t unit = 0, start = 0; unit < sizes.size(); start += sizes[unit++]) {
    // Measured from the unit's first score, so that a constant has a variance of exactly 0.
    double sum = 0;
    double squares = 0;
    for (const double score : scores.subspan(start, sizes[unit])) {
      sum += score - scores[start];
      squares += (score - scores[start]) * (score - scores[start]);
    }
    const auto size = static_cast<double>(sizes[unit]);
    const double mean = scores[start] + sum / size;
    const double variance = (squares - sum * sum / size) / (size - 1);
    within += variance;
    noise_in_means += variance / size;
    sum_of_means += mean;
    squared_means += mean * mean;
    if (unit > 0) squared_steps += (mean - previous) * (mean - previous);
    previous = mean;
  }
  const auto units = static_cast<double>(sizes.size());
  const double noise = noise_in_means / units;
  return {within / units,
          (squared_means - sum_of_means * sum_of_means / units) / (units - 1) - noise,
          squared_steps / (2 * (units - 1)) - noise};
}

/// The scores of a candidate's sampled rows, either in the target or an outcome, or in the other
/// columns.
struct UnitEvidence {
  UnitCandidate candidate;
  std::size_t values = 0;
  bool is_in_target = false;
  std::vector<std::size_t> sizes{};
  std::vector<std::vector<double>> columns{};
  double share = 0;
};

/// The share of the variance that lies between units, averaged over the columns.
double share_between_units(const UnitEvidence& evidence, bool is_ordered) {
  std::vector<double> shares;
  for (const std::vector<double>& scores : evidence.columns) {
    const auto [within, between, adjacent] = analyse_variance(scores, evidence.sizes);
    // A feature that the candidate fixes may be the same thing in another code.
    if (within + between < 1e-9 || (within == 0 && !evidence.is_in_target)) continue;
    shares.push_back((is_ordered ? std::min(adjacent, between) : between) / (within + between));
  }
  if (shares.empty()) return 0;
  // An ordinary category often goes closely with one other column, so one is not enough.
  if (!evidence.candidate.is_named && !evidence.is_in_target) {
    if (shares.size() == 1) return 0;
    shares.erase(std::max_element(shares.begin(), shares.end()));
  }
  return std::accumulate(shares.begin(), shares.end(), 0.0) / static_cast<double>(shares.size());
}

double share_needed(const UnitEvidence& evidence) {
  if (evidence.candidate.is_named) return 0.05;
  if (evidence.sizes.size() > kMostCategories && !evidence.candidate.is_trait)
    return evidence.is_in_target ? 0.25 : 0.12;
  return evidence.is_in_target ? 0.45 : 0.25;
}

/// Sets the share against those of the same rows dealt to the units at random, which allows for
/// few rows, rare labels and columns that move together.
bool is_beyond_shuffles(UnitEvidence evidence) {
  Random random(0);
  const auto shuffled_share = [&] {
    const std::vector<std::size_t> order = random.permutation(evidence.columns.front().size());
    for (std::vector<double>& scores : evidence.columns) {
      const std::vector<double> before = scores;
      for (std::size_t i = 0; i < order.size(); ++i) scores[i] = before[order[i]];
    }
    return share_between_units(evidence, evidence.candidate.is_ordered);
  };
  double sum = 0;
  double squares = 0;
  for (std::size_t k = 0; k < kUnitShuffles; ++k) {
    const double share = shuffled_share();
    sum += share;
    squares += share * share;
  }
  const double mean = sum / kUnitShuffles;
  const double deviation = std::sqrt(std::max(0.0, squares / kUnitShuffles - mean * mean));
  if (!(evidence.share > mean + (evidence.candidate.is_named ? 4.5 : 5.5) * deviation))
    return false;
  // Rare values give the share a long tail, so what would withhold must pass an exact test too.
  const bool would_withhold = evidence.candidate.is_named || evidence.candidate.is_trait;
  for (std::size_t k = 0; would_withhold && k < kExactUnitShuffles; ++k) {
    if (shuffled_share() >= evidence.share * (1 - 1e-9)) return false;
  }
  return true;
}

UnitEvidence gather_evidence(const UnitCandidate& candidate, const UnitSample& sample,
                             std::span<const ColumnScores> columns, bool is_in_target) {
  UnitEvidence evidence{.candidate = candidate,
                        .values = sample.values,
                        .is_in_target = is_in_target,
                        .sizes = sample.sizes};
  for (const ColumnScores& column : columns) {
    if (column.column() == candidate.column) continue;
    std::vector<double>& scores = evidence.columns.emplace_back(sample.rows.size());
    std::transform(sample.rows.begin(), sample.rows.end(), scores.begin(),
                   [&](std::size_t row) { return column.clipped_score(row); });
  }
  evidence.share = share_between_units(evidence, candidate.is_ordered);
  return evidence;
}

/// Whether it only spells the classes in another way.
bool names_classes(const Observations& seen, const ColumnView& column,
                   std::span<const std::size_t> rows) {
  if (!has_classes(seen)) return false;
  std::map<double, double> by_class;
  return std::ranges::all_of(rows, [&](std::size_t row) {
    const double label = (*seen.target)[row];
    return std::isnan(label) || by_class.emplace(label, column[row]).first->second == column[row];
  });
}

/// The evidence that is large enough to matter. Named columns come first, and then those with more
/// values, since a patient's age inherits the likeness of the patient's rows.
std::vector<UnitEvidence> strong_evidence(const Observations& seen,
                                          std::span<const UnitCandidate> candidates,
                                          std::span<const std::size_t> scale_rows) {
  std::vector<std::vector<ColumnScores>> parts{compared_features(seen, kColumnsComparedInUnits)};
  if (seen.target) parts.push_back({ColumnScores(*seen.target, scale_rows)});
  if (!seen.outcomes.empty()) parts.push_back({ColumnScores(seen.outcomes[0], scale_rows)});
  // Even when each unit has two rows, c sqrt(n) of n rows hold both rows of c^2 / 2 units.
  const auto wanted = static_cast<std::size_t>(24 * std::sqrt(static_cast<double>(seen.rows)));
  const std::vector<std::size_t> rows =
      scattered_sample(seen.rows, std::clamp<std::size_t>(wanted, 1024, 8192));

  std::vector<UnitEvidence> strong;
  for (const UnitCandidate& candidate : candidates) {
    const UnitSample sample = sample_units(candidate.column, rows);
    const std::size_t fewest = candidate.is_named ? kFewestNamedUnits : kFewestUnnamedUnits;
    if (sample.sizes.size() < fewest || (candidate.is_ordered && sample.is_bunched)) continue;
    // A named column has had a sharper test of its target and outcomes.
    for (std::size_t k = candidate.is_trait ? 1 : 0; k < (candidate.is_named ? 1 : parts.size());
         ++k) {
      UnitEvidence evidence = gather_evidence(candidate, sample, parts[k], k > 0);
      if (evidence.share >= share_needed(evidence)) strong.push_back(std::move(evidence));
    }
  }
  std::stable_sort(strong.begin(), strong.end(), [](const auto& a, const auto& b) {
    return std::tuple(a.candidate.is_named, !a.candidate.is_trait, a.values, a.share) >
           std::tuple(b.candidate.is_named, !b.candidate.is_trait, b.values, b.share);
  });
  return strong;
}

/// A handful of sites or machines are more likely all that there are than a sample.
Doubts doubts_about(const UnitCandidate& candidate, std::size_t rows, std::string_view alike) {
  const Column heading = candidate.column.heading();
  const std::size_t values = count_values(candidate.column, rows);
  if (candidate.is_trait) {
    return {Objection{
        Objection::Kind::unit_column,
        concat("rows with one value of ", column_name(heading),
               " are alike, and unlike those with the next value, as if they were one person's")}};
  }
  if (!candidate.is_named || values < kFewestNamedUnits)
    return {.scope = Scope{heading.name.empty() ? column_name(heading) : heading.name, values}};
  return {Objection{Objection::Kind::unit_column,
                    concat("rows that share one of the ", values, " values of ",
                           column_name(heading), " have like ", alike),
                    column_argument(heading)}};
}

}  // namespace

Doubts check_unit_columns(const Observations& seen) {
  const std::vector<std::size_t> scale_rows = scattered_sample(seen.rows, kRowsForScale);
  std::vector<UnitCandidate> candidates;
  Doubts doubts;
  for (const UnitCandidate& candidate : unit_candidates(seen, scale_rows)) {
    if (names_classes(seen, candidate.column, scale_rows)) continue;
    if (candidate.is_named) {
      const Membership membership(candidate.column, seen.rows);
      if (!membership.can_matter()) continue;
      const auto is_clustered = [&](const ColumnView& values) {
        return membership.shows_in(values);
      };
      if (std::ranges::any_of(seen.outcomes, is_clustered)) {
        doubts = doubts_about(candidate, seen.rows, "outcomes");
      } else if (seen.target && is_clustered(*seen.target)) {
        doubts = doubts_about(candidate, seen.rows, "targets");
      }
      if (doubts.objection) return doubts;
    }
    candidates.push_back(candidate);
  }
  if (candidates.empty()) return doubts;
  const std::vector<UnitEvidence> suspects = strong_evidence(seen, candidates, scale_rows);
  for (std::size_t k = 0; k < std::min(suspects.size(), kMostSuspectsTested); ++k) {
    // An amount that a few rows happen to share is no unit.
    const UnitCandidate& candidate = suspects[k].candidate;
    if (candidate.is_ordered && 2 * count_values(candidate.column, seen.rows) > seen.rows) continue;
    if (is_beyond_shuffles(suspects[k]))
      return doubts_about(candidate, seen.rows, seen.are_answers ? "answers" : "features");
  }
  return doubts;
}

}  // namespace riskcert
