#include "doubts/sorting.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_set>

#include "doubts/checks.hpp"
#include "table/times.hpp"
#include "table/unit_names.hpp"

namespace riskcert {
namespace {

using Starts = std::vector<std::size_t>;

constexpr std::size_t kMostSortKeys = 6;
constexpr std::size_t kLongestPeriod = 1000;

bool is_same(double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); }

/// Whether the column goes one way within every stratum. Missing cells may be at either end.
bool is_monotone(const ColumnView& column, const Starts& starts) {
  std::array<bool, 2> may_rise_or_fall{true, true};
  std::array<bool, 2> may_lead_or_trail{true, true};
  bool has_changed = false;
  for (std::size_t k = 0; k + 1 < starts.size(); ++k) {
    double previous = column[starts[k]];
    for (std::size_t i = starts[k] + 1; i < starts[k + 1]; ++i) {
      const double value = column[i];
      if (is_same(value, previous)) continue;
      has_changed = true;
      if (std::isnan(value) || std::isnan(previous)) {
        may_lead_or_trail[std::isnan(value) ? 0 : 1] = false;
      } else {
        may_rise_or_fall[value < previous ? 0 : 1] = false;
      }
      if (may_rise_or_fall == std::array{false, false} ||
          may_lead_or_trail == std::array{false, false})
        return false;
      previous = value;
    }
  }
  return has_changed;
}

/// Whether each value fills one run of rows in each stratum, as words do in any alphabet's order.
bool is_gathered(const ColumnView& column, const Starts& starts) {
  constexpr std::size_t kRowsBeforeJudging = 64;
  std::unordered_set<double> finished;
  std::size_t changes = 0;
  for (std::size_t k = 0; k + 1 < starts.size(); ++k) {
    if (!finished.empty()) finished = {};
    for (std::size_t i = starts[k] + 1; i < starts[k + 1]; ++i) {
      if (is_same(column[i], column[i - 1])) continue;
      const auto key = [&](std::size_t row) {
        return std::isnan(column[row]) ? HUGE_VAL : column[row];
      };
      finished.insert(key(i - 1));
      // Values that never recur are in one run each, whatever their order.
      if (finished.contains(key(i)) || (++changes > kRowsBeforeJudging && 10 * changes > 9 * i))
        return false;
    }
  }
  return changes > 0 && 10 * changes < 9 * (starts.back() - starts.size());
}

Starts split_by(const ColumnView& column, const Starts& starts) {
  Starts finer;
  for (std::size_t k = 0; k + 1 < starts.size(); ++k) {
    for (std::size_t i = starts[k]; i < starts[k + 1]; ++i) {
      if (i == starts[k] || !is_same(column[i], column[i - 1])) finer.push_back(i);
    }
  }
  finer.push_back(starts.back());
  return finer;
}

/// Whether every eighth of the rows adds the same amount, within this share of the whole range. A
/// sorted measurement is seldom so straight.
bool grows_steadily(const ColumnView& column, std::size_t rows, double tolerance) {
  const double range = column[rows - 1] - column[0];
  for (std::size_t eighth = 1; eighth < 8; ++eighth) {
    const std::size_t i = eighth * rows / 8;
    const double share = static_cast<double>(i) / static_cast<double>(rows - 1);
    if (!(std::abs((column[i] - column[0]) / range - share) <= tolerance)) return false;
  }
  return true;
}

/// Whether a column that is in order, with so many runs of one value, holds times or row numbers.
bool is_clock(const ColumnView& column, std::size_t rows, std::size_t runs, bool is_feature) {
  const std::string name = column.heading().name;
  const NameHint hint = hint_in_name(name);
  if (!column.first_word().empty()) return looks_like_time(column.first_word());
  if (hint == NameHint::time || (hint == NameHint::unit && runs == rows)) return true;
  if (mentions_time(name) && grows_steadily(column, rows, 0.1)) return true;
  const auto [least, most] = std::minmax({column[0], column[rows - 1]});
  // Like 20240131, or the seconds or smaller units since 1970, from 1990 on.
  if (least >= 19000101 && most <= 21001231) return true;
  for (const double unit : {1.0, 1e3, 1e6, 1e9}) {
    if (least >= 6e8 * unit && most < 2.5e9 * unit && most < 1.5 * least) return true;
  }
  if (runs < rows) return false;
  const auto count = static_cast<double>(rows);
  const bool is_whole =
      least == std::floor(least) && column[rows / 2] == std::floor(column[rows / 2]);
  // Serial numbers with gaps, or a fixed step. A feature with a fixed step is a designed grid.
  if (!is_feature && grows_steadily(column, rows, is_whole ? 0.1 : 0.1 / count)) return true;
  // So many measurements in so small a range of whole numbers would have had ties.
  return is_whole && most - least + 1 >= count && count * count >= 10 * (most - least);
}

/// Files that are each sorted by class give a few runs of every class when they are joined.
bool is_in_few_runs(const ColumnView& labels, std::size_t rows) {
  constexpr std::size_t kRunsOfEachClass = 3;
  constexpr std::size_t kShortestMeanRun = 20;
  std::unordered_set<double> classes{labels[0]};
  std::size_t runs = 1;
  for (std::size_t i = 1; i < rows; ++i) {
    if (is_same(labels[i], labels[i - 1])) continue;
    classes.insert(labels[i]);
    if (++runs > kRunsOfEachClass * classes.size()) return false;
  }
  return runs > 1 && runs * kShortestMeanRun <= rows;
}

}  // namespace

bool is_sorted_by(const ColumnView& column, std::size_t rows) {
  return rows > 0 && (column.text() == nullptr ? is_monotone : is_gathered)(column, {0, rows});
}

std::optional<std::size_t> period_of(const ColumnView& column, std::size_t rows) {
  const auto repeats_after = [&](std::size_t period) {
    for (std::size_t i = period; i < rows; ++i) {
      if (!is_same(column[i], column[i - period])) return false;
    }
    return true;
  };
  // A period holds a change, so a column that is nearly constant needs few passes.
  std::size_t first_change = 1;
  while (first_change < std::min(rows, kLongestPeriod) && is_same(column[first_change], column[0]))
    ++first_change;
  for (std::size_t period = first_change + 1; period <= std::min(kLongestPeriod, rows / 2);
       ++period) {
    if (repeats_after(period)) return period;
  }
  return std::nullopt;
}

std::vector<std::size_t> find_strata(const Observations& seen) {
  Starts starts{0, seen.rows};
  if (has_classes(seen) && is_in_few_runs(*seen.target, seen.rows))
    starts = split_by(*seen.target, starts);

  std::vector<ColumnView> keys = seen.others;
  if (seen.target) keys.push_back(*seen.target);
  if (!seen.has_features_among_others)
    keys.insert(keys.end(), seen.features.begin(), seen.features.end());
  for (const std::vector<ColumnView>* more : {&seen.sort_keys, &seen.outcomes})
    keys.insert(keys.end(), more->begin(), more->end());
  const auto splits = [&](const ColumnView& key) {
    if (!(key.text() == nullptr && is_monotone(key, starts)) && !is_gathered(key, starts))
      return false;
    Starts finer = split_by(key, starts);
    const bool is_feature =
        seen.has_features_among_others || std::ranges::find(seen.others, key) == seen.others.end();
    if (!is_clock(key, seen.rows, finer.size() - 1, is_feature)) starts = std::move(finer);
    return true;
  };
  for (std::size_t round = 0; round < kMostSortKeys; ++round) {
    if (std::erase_if(keys, splits) == 0) break;
  }
  return starts;
}

bool are_sorted(const Observations& seen) {
  const Starts starts = find_strata(seen);
  std::size_t longest = 0;
  for (std::size_t k = 1; k < starts.size(); ++k)
    longest = std::max(longest, starts[k] - starts[k - 1]);
  return longest + 2 < seen.rows;  // chance can leave an odd row at either end
}

}  // namespace riskcert
