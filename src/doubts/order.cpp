// Which sequences are tested for a pattern, and how strictly.
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "doubts/checks.hpp"
#include "doubts/patterns.hpp"
#include "doubts/sorting.hpp"
#include "riskcert/text.hpp"
#include "table/samples.hpp"
#include "table/unit_names.hpp"

namespace riskcert {
namespace {

using Starts = std::vector<std::size_t>;

// A sound file fails a test once in so many. Together they withhold about 3 files in 1,000.
constexpr std::size_t kShufflesOfMainOutcome = 800;
constexpr std::size_t kShufflesOfOthers = 2000;

constexpr std::size_t kLongestTested = 8192;
constexpr std::size_t kRowsInWindow = 256;
constexpr std::size_t kRowsInCoarserStep = 32;
constexpr std::size_t kFeaturesInOrder = 12;
constexpr std::size_t kFeatureWindows = 32;
constexpr std::size_t kRowsInFeatureWindow = 64;

/// The rows that an outcome counts, with its outliers drawn in. If it is sorted itself, nothing is
/// left of its order to test.
Sequence sequence_of(const ColumnView& outcome, const Starts& starts, bool may_be_sorted) {
  std::vector<double> sample;
  for (const std::size_t row : evenly_spaced(starts.back(), kRowsInWindow)) {
    if (std::isfinite(outcome[row])) sample.push_back(outcome[row]);
  }
  std::ranges::sort(sample);
  double low = -1e100;
  double high = 1e100;
  if (const std::size_t tail = sample.size() / 32;
      tail > 0 && sample[tail] < sample[sample.size() - 1 - tail]) {
    low = sample[tail];
    high = sample[sample.size() - 1 - tail];
  }
  const double unit = high < 1e100 ? high - low : 1;

  Sequence sequence;
  sequence.values.reserve(starts.back());
  bool rises = may_be_sorted;
  bool falls = may_be_sorted;
  for (std::size_t k = 0; k + 1 < starts.size(); ++k) {
    double previous = NAN;
    for (std::size_t i = starts[k]; i < starts[k + 1]; ++i) {
      const double value = outcome[i];
      if (std::isnan(value)) continue;
      rises = rises && !(value < previous);
      falls = falls && !(value > previous);
      previous = value;
      sequence.values.push_back(std::clamp(value, low, high) / unit);
    }
    sequence.end_stratum();
  }
  return rises || falls ? Sequence{} : sequence;
}

/// Visits stratum k in pieces of at most `length` rows.
template <class Visit>
void for_each_piece(const Sequence& sequence, std::size_t k, std::size_t length, Visit visit) {
  const double* values = sequence.values.data();
  for (std::size_t i = sequence.starts[k]; i < sequence.starts[k + 1]; i += length)
    visit(std::span(values + i, std::min(length, sequence.starts[k + 1] - i)));
}

/// The windows that vary most, each as a stratum. That choice is blind to the order within them,
/// and finds the bursts of a rare loss.
Sequence liveliest_windows(const Sequence& sequence) {
  std::vector<std::pair<double, std::span<const double>>> windows;
  for (std::size_t k = 0; k + 1 < sequence.starts.size(); ++k) {
    for_each_piece(sequence, k, kRowsInWindow, [&](std::span<const double> window) {
      if (window.size() < 3) return;
      const double sum = std::reduce(window.begin(), window.end());
      const double squares =
          std::transform_reduce(window.begin(), window.end(), window.begin(), 0.0);
      windows.emplace_back(squares - sum * sum / static_cast<double>(window.size()), window);
    });
  }
  std::ranges::stable_sort(windows, std::greater(), [](const auto& entry) { return entry.first; });
  Sequence chosen;
  for (std::size_t k = 0; k < windows.size() && chosen.rows() < kLongestTested; ++k) {
    chosen.values.insert(chosen.values.end(), windows[k].second.begin(), windows[k].second.end());
    chosen.end_stratum();
  }
  return chosen;
}

Sequence coarser(const Sequence& sequence) {
  Sequence sums;
  for (std::size_t k = 0; k + 1 < sequence.starts.size(); ++k) {
    for_each_piece(sequence, k, kRowsInCoarserStep, [&](std::span<const double> step) {
      if (step.size() == kRowsInCoarserStep)
        sums.values.push_back(std::reduce(step.begin(), step.end()));
    });
    sums.end_stratum();
  }
  return sums;
}

/// A long sequence is tested at several scales, which share the chance of a false alarm.
std::optional<Pattern> find_at_any_scale(const Sequence& sequence, std::size_t shuffles) {
  if (sequence.rows() <= kLongestTested) return find_pattern(sequence, shuffles);
  if (const auto slow = find_at_any_scale(coarser(sequence), 2 * shuffles)) return slow;
  if (!find_pattern(liveliest_windows(sequence), 2 * shuffles)) return std::nullopt;
  return Pattern::alike;
}

/// Where a column of many values sorts the rows, the strata are too short to test. Such a column
/// explains failures that gather around a few of its values, but not bursts all along it.
bool has_bursts_throughout(const ColumnView& outcome, std::size_t rows) {
  constexpr std::size_t kParts = 10;
  constexpr double kStrongCorrelation = 0.3;
  std::size_t bursty = 0;
  for (std::size_t part = 0; part < kParts; ++part) {
    double count = 0;
    double failures = 0;
    double pairs = 0;
    double previous = 0;
    const std::size_t first = part * rows / kParts;
    for (std::size_t i = first; i < std::min(first + kLongestTested, (part + 1) * rows / kParts);
         ++i) {
      if (std::isnan(outcome[i])) continue;
      if (outcome[i] != 0 && outcome[i] != 1) return false;
      ++count;
      failures += outcome[i];
      pairs += previous * outcome[i];
      previous = outcome[i];
    }
    if (std::min(failures, count - failures) < 3) continue;
    const double share = failures / count;
    const double correlation = (pairs / failures - share) / (1 - share);
    bursty += correlation > std::max(kStrongCorrelation, 2.5 / std::sqrt(count)) ? 1 : 0;
  }
  return 2 * bursty >= kParts;
}

/// The scores of a few windows of consecutive rows.
Sequence sample_of(std::span<const ColumnScores> columns, const Starts& starts) {
  const std::size_t rows = starts.back();
  Sequence sequence{columns.size()};
  auto next_start = starts.begin();
  for (const std::size_t window :
       evenly_spaced((rows + kRowsInFeatureWindow - 1) / kRowsInFeatureWindow, kFeatureWindows)) {
    const std::size_t first = window * kRowsInFeatureWindow;
    for (std::size_t i = first; i < std::min(first + kRowsInFeatureWindow, rows); ++i) {
      if (*next_start <= i) sequence.end_stratum();
      if (*next_start <= i) next_start = std::upper_bound(next_start, starts.end(), i);
      for (const ColumnScores& column : columns) sequence.values.push_back(column.clipped_score(i));
    }
  }
  sequence.end_stratum();
  return sequence;
}

Objection objection_to_outcomes(Pattern pattern, std::string_view order) {
  if (pattern == Pattern::alike)
    return {Objection::Kind::bursts, concat("good and bad outcomes come in runs ", order)};
  return {Objection::Kind::trend,
          concat("the outcomes get ", pattern == Pattern::rises ? "worse " : "better ", order)};
}

std::size_t shuffles_of_outcome(std::size_t k, std::size_t outcomes) {
  return k == 0 ? kShufflesOfMainOutcome : kShufflesOfOthers * (outcomes - 1);
}

}  // namespace

std::optional<Objection> check_order(const Observations& seen) {
  constexpr std::string_view kOrder = "in the order of the rows";
  const Starts starts = find_strata(seen);
  const auto takes_turns = [&](const ColumnView& column) {
    return period_of(column, seen.rows).has_value();
  };
  const bool are_strata_short = 4 * starts.size() > seen.rows;
  for (std::size_t k = 0; k < seen.outcomes.size(); ++k) {
    const ColumnView& outcome = seen.outcomes[k];
    if (const auto pattern = find_at_any_scale(sequence_of(outcome, starts, true),
                                               shuffles_of_outcome(k, seen.outcomes.size())))
      return objection_to_outcomes(*pattern, kOrder);
    if (are_strata_short && has_bursts_throughout(outcome, seen.rows))
      return objection_to_outcomes(Pattern::alike, kOrder);
  }

  std::vector<ColumnScores> features = compared_features(seen, kFeaturesInOrder);
  std::erase_if(features, [&](const ColumnScores& scores) {
    const ColumnView& column = scores.column();
    return hint_in_name(column.heading().name) == NameHint::time || takes_turns(column) ||
           is_sorted_by(column, seen.rows);
  });
  if (!features.empty() && find_pattern(sample_of(features, starts), kShufflesOfOthers))
    return Objection{Objection::Kind::neighbours,
                     "neighbouring rows are alike, as in a time series"};
  if (!seen.target || takes_turns(*seen.target)) return std::nullopt;
  const std::array target{ColumnScores(*seen.target, scattered_sample(seen.rows, kRowsForScale))};
  if (!find_pattern(sample_of(target, starts), kShufflesOfOthers)) return std::nullopt;
  return Objection{Objection::Kind::neighbours,
                   "neighbouring rows have like targets, as in a time series"};
}

std::optional<Objection> check_order_in_time(std::span<const ColumnView> outcomes,
                                             std::size_t blocks) {
  for (std::size_t k = 0; k < outcomes.size(); ++k) {
    // These are the only tests, so each may be a little less strict.
    if (const auto pattern = find_at_any_scale(sequence_of(outcomes[k], {0, blocks}, false),
                                               shuffles_of_outcome(k, outcomes.size()) / 2))
      return objection_to_outcomes(*pattern, "from block to block");
  }
  return std::nullopt;
}

}  // namespace riskcert
