#include "table/column_scores.hpp"

#include <limits>

#include "core/random.hpp"
#include "table/cells.hpp"
#include "table/samples.hpp"

namespace riskcert {
namespace {

constexpr std::size_t kColumnsTriedForScores = 256;
// One value in 32 at each end may be an outlier. The rest of a normal sample spans 3.7 deviations.
constexpr std::size_t kValuesPerOutlier = 32;
constexpr double kDeviationsSpanned = 3.7;

double chance_of_tie(std::span<const double> sorted, std::size_t missing) {
  std::size_t ties = missing * (missing - 1) / 2;
  for (std::size_t k = 1, run_start = 0; k < sorted.size(); ++k) {
    if (sorted[k] != sorted[run_start]) run_start = k;
    ties += k - run_start;
  }
  const auto count = static_cast<double>(sorted.size() + missing);
  return 2 * static_cast<double>(ties) / (count * (count - 1));
}

}  // namespace

ColumnScores::ColumnScores(const ColumnView& column, std::span<const std::size_t> sample)
    : column_(column), text_(column.text()) {
  std::vector<double> values;
  values.reserve(sample.size());
  for (const std::size_t row : sample) {
    if (const double x = number(row); std::isfinite(x)) values.push_back(x);
  }
  std::sort(values.begin(), values.end());
  if (values.empty() || values.front() == values.back()) return;

  std::size_t outliers = values.size() / kValuesPerOutlier;
  // In a column that is nearly constant, such as a rare label, the exceptions are all there is.
  if (values[outliers] == values[values.size() - 1 - outliers]) outliers = 0;
  const double low = values[outliers];
  const double high = values[values.size() - 1 - outliers];
  median_ = values[values.size() / 2];
  inverse_deviation_ = kDeviationsSpanned / (high - low);
  lowest_score_ = (low - median_) * inverse_deviation_;
  highest_score_ = (high - median_) * inverse_deviation_;
  tie_chance_ = chance_of_tie(values, sample.size() - values.size());
}

double ColumnScores::number_for_word(double cell) const {
  if (!is_word_code(cell, *text_)) return std::numeric_limits<double>::quiet_NaN();
  const std::string& word = text_->words[static_cast<std::size_t>(cell)];
  // The length and the last few letters tell most words apart, at a cost that long texts share.
  std::uint64_t hash = word.size();
  for (std::size_t k = word.size() - std::min<std::size_t>(word.size(), 12); k < word.size(); ++k) {
    hash = hash * 257 + static_cast<unsigned char>(word[k]);
  }
  return static_cast<double>(scramble(hash) >> 11U);
}

std::vector<ColumnScores> varied_columns(std::span<const ColumnView> views,
                                         std::span<const std::size_t> sample, std::size_t most,
                                         double tie_chance) {
  std::vector<std::size_t> tried = evenly_spaced(views.size(), kColumnsTriedForScores);
  Random(0).shuffle(tried);
  std::vector<ColumnScores> columns;
  for (const std::size_t j : tried) {
    if (columns.size() == most) break;
    const ColumnScores scores(views[j], sample);
    if (scores.tie_chance() < tie_chance) columns.push_back(scores);
  }
  return columns;
}

}  // namespace riskcert
