// Columns on one scale, so that rows can be compared whatever their units, outliers and words.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "table/column_view.hpp"

namespace riskcert {

/// Reads one column with its median at 0 and a deviation near 1. A missing cell scores 0, and a
/// word has an arbitrary score that depends on its spelling alone.
class ColumnScores {
 public:
  /// The scale is taken from the rows in `sample`.
  ColumnScores(const ColumnView& column, std::span<const std::size_t> sample);

  [[nodiscard]] const ColumnView& column() const { return column_; }
  /// The chance that two rows of the sample have the same score.
  [[nodiscard]] double tie_chance() const { return tie_chance_; }

  [[nodiscard]] double score(std::size_t row) const {
    const double scaled = (number(row) - median_) * inverse_deviation_;
    return std::isfinite(scaled) ? scaled : 0;
  }
  /// The score, with outliers drawn in to the edge of the other rows.
  [[nodiscard]] double clipped_score(std::size_t row) const {
    return std::min(std::max(score(row), lowest_score_), highest_score_);
  }

 private:
  [[nodiscard]] double number(std::size_t row) const {
    const double cell = column_[row];
    return text_ == nullptr ? cell : number_for_word(cell);
  }
  [[nodiscard]] double number_for_word(double cell) const;

  ColumnView column_;
  const Column* text_;
  double median_ = 0;
  double inverse_deviation_ = 0;
  double lowest_score_ = 0;
  double highest_score_ = 0;
  double tie_chance_ = 1;
};

/// How many rows are enough to set a scale.
inline constexpr std::size_t kRowsForScale = 128;

/// At most `most` columns, from all over `views`, whose `tie_chance` is below the given one.
std::vector<ColumnScores> varied_columns(std::span<const ColumnView> views,
                                         std::span<const std::size_t> sample, std::size_t most,
                                         double tie_chance = 1);

}  // namespace riskcert
