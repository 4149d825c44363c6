#include "doubts/design_effect.hpp"

#include <cmath>
#include <numeric>

#include "core/random.hpp"
#include "doubts/unit_sample.hpp"
#include "table/column_scores.hpp"
#include "table/samples.hpp"

namespace riskcert {
namespace {

constexpr std::size_t kRowsForDesignEffect = 32768;
// At 1.1, a claim at 99% confidence is false about 1.3% of the time.
constexpr double kLeastExcess = 0.1;
// A sound file seldom has such a column at all, so this test is less strict than the others.
constexpr std::size_t kShufflesOfUnits = 500;

}  // namespace

Membership::Membership(const ColumnView& column, std::size_t rows)
    : sample_(scattered_sample(rows, kRowsForDesignEffect)),
      units_(number_values(column, sample_)),
      unit_count_(1 + std::ranges::max(units_)),
      sampled_share_(static_cast<double>(sample_.size()) / static_cast<double>(rows)) {}

bool Membership::can_matter() const {
  std::vector<double> sizes(unit_count_);
  double pairs = 0;
  for (const std::size_t unit : units_) pairs += 2 * sizes[unit]++;
  return unit_count_ > 1 &&
         pairs >= kLeastExcess * sampled_share_ * static_cast<double>(units_.size());
}

bool Membership::shows_in(const ColumnView& values) const {
  std::vector<std::size_t> rows;
  std::vector<std::size_t> units;
  std::vector<double> sizes(unit_count_);
  for (std::size_t k = 0; k < sample_.size(); ++k) {
    if (std::isnan(values[sample_[k]])) continue;
    rows.push_back(sample_[k]);
    ++sizes[units.emplace_back(units_[k])];
  }
  const ColumnScores scale(values, rows);
  std::vector<double> scores;
  scores.reserve(rows.size());
  for (const std::size_t row : rows) scores.push_back(scale.clipped_score(row));
  const double mean =
      std::reduce(scores.begin(), scores.end()) / static_cast<double>(scores.size());
  for (double& score : scores) score -= mean;

  // The test weighs units as an analysis of variance does, so that a large one does not decide it.
  std::vector<double> sums;
  const auto between_units = [&] {
    sums.assign(unit_count_, 0);
    for (std::size_t k = 0; k < scores.size(); ++k) sums[units[k]] += scores[k];
    double between = 0;
    for (std::size_t u = 0; u < unit_count_; ++u)
      between += sums[u] * sums[u] / std::max(sizes[u], 1.0);
    return between;
  };
  const double observed = between_units();
  const double squares = std::transform_reduce(scores.begin(), scores.end(), scores.begin(), 0.0);
  const double effect =
      std::transform_reduce(sums.begin(), sums.end(), sums.begin(), 0.0) / squares;
  if (!(effect - 1 > kLeastExcess * sampled_share_)) return false;
  Random random(0);
  for (std::size_t k = 0; k < kShufflesOfUnits; ++k) {
    random.shuffle(scores);
    if (between_units() >= observed * (1 - 1e-9)) return false;
  }
  return true;
}

}  // namespace riskcert
