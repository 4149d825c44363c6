// Rows repeat by chance in any discrete table, but then other rows come close to them too. A copy
// stands alone: every different row is far from it. That distance is the surprise, in nats, that it
// would take for the nearest one to match in the remaining columns.
#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <numeric>

#include "core/random.hpp"
#include "doubts/checks.hpp"
#include "riskcert/text.hpp"
#include "table/samples.hpp"

namespace riskcert {
namespace {

constexpr std::size_t kColumnsForRepeats = 64;
constexpr std::size_t kRowsForRepeats = 16384;
constexpr std::size_t kRepeatsProbed = 16;
constexpr std::size_t kRowsComparedWithRepeats = 2048;
// Real tables hold a few copies, and so few move an error rate by less than a bound's margin.
constexpr double kManyRepeats = 0.125;
constexpr double kRoundingOfCells = 1e-6;
constexpr double kSurpriseInTable = 6;
constexpr double kSurpriseInClass = 4;

std::uint64_t bits_of(double cell) {
  return std::isnan(cell) ? 1 : std::bit_cast<std::uint64_t>(cell + 0.0);
}

std::uint64_t hash_of(std::span<const ColumnView> columns, std::size_t row) {
  std::uint64_t hash = 0;
  for (const ColumnView& column : columns) hash = scramble(hash + bits_of(column[row]) + 1);
  return hash;
}

/// Rows with equal features and targets.
struct DistinctRow {
  std::size_t row = 0;
  std::size_t count = 0;
  /// Whether any other row has its features, whatever its target.
  bool shares_features = false;
};

/// Of a large table, only rows whose most varied cells hash low, which keeps copies together.
std::vector<DistinctRow> distinct_rows(const Observations& seen,
                                       std::span<const ColumnView> columns) {
  const std::uint64_t ceiling =
      seen.rows <= kRowsForRepeats ? UINT64_MAX : UINT64_MAX / seen.rows * kRowsForRepeats;
  const auto leading = columns.first(std::min<std::size_t>(columns.size(), 3));
  std::vector<std::tuple<std::uint64_t, std::uint64_t, std::size_t>> hashed;
  for (std::size_t i = 0; i < seen.rows && hashed.size() < 2 * kRowsForRepeats; ++i) {
    if (hash_of(leading, i) <= ceiling)
      hashed.emplace_back(hash_of(columns, i), seen.target ? bits_of((*seen.target)[i]) : 0, i);
  }
  std::ranges::sort(hashed);
  std::vector<DistinctRow> distinct;
  for (std::size_t k = 0; k < hashed.size(); ++k) {
    const auto [features, target, row] = hashed[k];
    const bool shares = k > 0 && std::get<0>(hashed[k - 1]) == features;
    if (shares) distinct.back().shares_features = true;
    if (!shares || std::get<1>(hashed[k - 1]) != target) distinct.push_back({row, 0, shares});
    ++distinct.back().count;
  }
  return distinct;
}

class Isolation {
 public:
  Isolation(const Observations& seen, std::vector<ColumnView> columns,
            std::span<const DistinctRow> distinct)
      : columns_(std::move(columns)) {
    if (seen.target) columns_.push_back(*seen.target);
    for (const std::size_t k : evenly_spaced(distinct.size(), kRowsComparedWithRepeats))
      rows_.push_back(distinct[k].row);
    for (const ColumnView& column : columns_) {
      std::vector<double>& values = values_.emplace_back();
      for (const std::size_t row : rows_) values.push_back(column[row]);
      std::vector<double> sorted = values;
      std::erase_if(sorted, [](double x) { return !std::isfinite(x); });
      std::ranges::sort(sorted);
      double step = HUGE_VAL;
      for (std::size_t k = 1; k < sorted.size(); ++k) {
        if (sorted[k] - sorted[k - 1] > kRoundingOfCells * (sorted.back() - sorted.front()))
          step = std::min(step, sorted[k] - sorted[k - 1]);
      }
      steps_.push_back(column.text() == nullptr ? step : 0);
    }
  }

  /// Whether most of these rows differ from every other in so many columns, by so much surprise.
  [[nodiscard]] bool holds_for_most(std::span<const std::size_t> repeated, std::size_t columns,
                                    double surprise) const {
    const std::vector<std::size_t> probes = evenly_spaced(repeated.size(), kRepeatsProbed);
    return 2 * std::ranges::count_if(
                   probes,
                   [&](std::size_t k) { return stands_alone(repeated[k], columns, surprise); }) >
           std::ssize(probes);
  }

 private:
  // A match is as surprising as the value is rare, unless it is only a few steps of a grid away.
  [[nodiscard]] bool stands_alone(std::size_t row, std::size_t columns, double surprise) const {
    std::vector<std::pair<std::size_t, double>> distances(rows_.size());
    for (std::size_t j = 0; j < columns_.size(); ++j) {
      const double own = columns_[j][row];
      const auto equal = std::ranges::count(values_[j], bits_of(own), bits_of);
      const double rarity =
          static_cast<double>(rows_.size()) / std::max(1.0, static_cast<double>(equal));
      for (std::size_t k = 0; k < rows_.size(); ++k) {
        if (bits_of(values_[j][k]) == bits_of(own)) continue;
        ++distances[k].first;
        if (distances[k].second < surprise)
          distances[k].second +=
              std::log(std::fmin(rarity, 1 + 2 * std::abs(values_[j][k] - own) / steps_[j]));
      }
    }
    return std::ranges::all_of(distances, [&](const auto& distance) {
      return distance.first == 0 || (distance.first >= columns && distance.second >= surprise);
    });
  }

  std::vector<ColumnView> columns_;
  std::vector<std::size_t> rows_;
  std::vector<std::vector<double>> values_;
  /// The least difference between two values of each column.
  std::vector<double> steps_;
};

struct Repeats {
  double rows = 0;
  double distinct = 0;
  double sharing = 0;
  std::vector<std::size_t> repeated{};

  void add(const DistinctRow& row) {
    rows += static_cast<double>(row.count);
    ++distinct;
    sharing += row.shares_features ? 1 : 0;
    if (row.count > 1) repeated.push_back(row.row);
  }
  /// Of the rows, that repeat an earlier one.
  [[nodiscard]] double share() const { return 1 - distinct / rows; }
  [[nodiscard]] std::string words() const {
    return concat(std::round(100 * share()), "% of the rows");
  }
};

/// For a few of the distinct rows with this label, how many rows with that label differ from it in
/// just one column, for each of its own repeats. Ascending.
std::vector<double> company_of(const ColumnView& target, std::span<const ColumnView> columns,
                               std::span<const DistinctRow> distinct, double label) {
  std::vector<DistinctRow> own;
  std::ranges::copy_if(distinct, std::back_inserter(own),
                       [&](const DistinctRow& row) { return target[row.row] == label; });
  std::vector<double> company;
  for (const std::size_t k : evenly_spaced(own.size(), kRepeatsProbed)) {
    double near = 0;
    for (const DistinctRow& other : own) {
      std::size_t differences = 0;
      for (std::size_t j = 0; j < columns.size() && differences < 2; ++j)
        differences += bits_of(columns[j][other.row]) != bits_of(columns[j][own[k].row]) ? 1 : 0;
      near += differences == 1 ? static_cast<double>(other.count) : 0;
    }
    company.push_back(near / static_cast<double>(own[k].count));
  }
  std::ranges::sort(company);
  return company;
}

/// In a coarse table every row is near some other. But the few rows of an oversampled class repeat
/// far more than those of the most varied class, and unlike those they have no company.
std::optional<double> scattered_class(const ColumnView& target, std::span<const ColumnView> columns,
                                      std::span<const DistinctRow> distinct,
                                      const std::map<double, Repeats>& classes) {
  constexpr double kFewestScattered = 10;
  constexpr double kMoreRepeats = 3;
  const auto& [varied_label, varied] = *std::ranges::max_element(
      classes, {}, [](const auto& entry) { return entry.second.distinct; });
  for (const auto& [label, own] : classes) {
    if (own.distinct < kFewestScattered ||
        2 * static_cast<double>(own.repeated.size()) < own.distinct ||
        own.rows / own.distinct < kMoreRepeats * varied.rows / varied.distinct)
      continue;
    const std::vector<double> usual = company_of(target, columns, distinct, varied_label);
    const double mean = std::reduce(usual.begin(), usual.end()) / static_cast<double>(usual.size());
    const std::vector<double> company = company_of(target, columns, distinct, label);
    if (mean >= 1 && company[company.size() / 2] < std::min(1.0, mean / 8)) return label;
  }
  return std::nullopt;
}

/// Chance gives some rows fewer repeats and some more. A file that was appended to itself does not.
std::optional<std::size_t> common_count(std::span<const DistinctRow> distinct) {
  constexpr std::size_t kFewestDistinct = 40;
  if (distinct.size() < kFewestDistinct) return std::nullopt;
  std::map<std::size_t, std::size_t> counts;
  for (const DistinctRow& row : distinct) ++counts[row.count];
  for (const auto& [count, rows] : counts) {
    if (count > 1 && 10 * rows >= 9 * distinct.size()) return count;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Objection> check_copies(const Observations& seen) {
  constexpr std::size_t kFewestRepeated = 3;
  constexpr std::size_t kFewestDistinct = 20;
  std::vector<ColumnScores> varied = compared_features(seen, kColumnsForRepeats);
  std::ranges::stable_sort(varied, {}, &ColumnScores::tie_chance);
  std::vector<ColumnView> columns;
  double tie_chance = 1;
  for (const ColumnScores& scores : varied) {
    columns.push_back(scores.column());
    tie_chance *= scores.tie_chance();
  }
  if (tie_chance > 0.2) return std::nullopt;  // too few different rows for a copy to stand out
  const std::vector<DistinctRow> distinct = distinct_rows(seen, columns);
  if (distinct.size() < kFewestDistinct) return std::nullopt;
  const auto objection = [](const auto&... parts) {
    return Objection{Objection::Kind::copies, concat(parts...)};
  };
  if (const std::optional<std::size_t> count = common_count(distinct))
    return objection("nearly every row occurs exactly ", *count, " times");

  Repeats all;
  std::map<double, Repeats> classes;
  const bool is_by_class = has_classes(seen);
  for (const DistinctRow& row : distinct) {
    all.add(row);
    if (is_by_class && !std::isnan((*seen.target)[row.row]))
      classes[(*seen.target)[row.row]].add(row);
  }
  constexpr std::string_view kOversampled = " of one class are exact copies, as after oversampling";
  if (const auto label = classes.empty()
                             ? std::nullopt
                             : scattered_class(*seen.target, columns, distinct, classes))
    return objection(classes.at(*label).words(), kOversampled);
  const auto are_many = [](const Repeats& repeats) {
    return repeats.repeated.size() >= kFewestRepeated && repeats.share() > kManyRepeats;
  };
  // Oversampling repeats one class, while the others hardly repeat at all.
  std::erase_if(classes, [&](const auto& entry) {
    const Repeats& own = entry.second;
    const double others = all.distinct - own.distinct;
    return !are_many(own) || own.share() < 2 * kManyRepeats || others < kFewestDistinct ||
           5 * (all.sharing - own.sharing) / others > own.sharing / own.distinct;
  });
  if (!are_many(all) && classes.empty()) return std::nullopt;
  const Isolation isolation(seen, std::move(columns), distinct);
  for (const auto& [label, own] : classes) {
    if (isolation.holds_for_most(own.repeated, 1, kSurpriseInClass))
      return objection(own.words(), kOversampled);
  }
  // A model's answers move together, so they count as one column.
  const std::size_t fewest = seen.are_answers ? 1 + seen.features.size() : 2;
  if (are_many(all) && isolation.holds_for_most(all.repeated, fewest, kSurpriseInTable))
    return objection(all.words(), " are exact copies, which chance does not explain");
  return std::nullopt;
}

}  // namespace riskcert
