#pragma once

#include "table/column_view.hpp"

namespace riskcert {

/// The rows' units, as a column names them. The design effect is the factor by which likeness
/// within units multiplies the variance of a mean.
class Membership {
 public:
  Membership(const ColumnView& column, std::size_t rows);

  /// Whether enough rows share a unit for the design effect to matter, were they wholly alike.
  [[nodiscard]] bool can_matter() const;
  /// Whether these values have a design effect that matters, and that no shuffle of them matches.
  /// NaN marks a row to leave out.
  [[nodiscard]] bool shows_in(const ColumnView& values) const;

 private:
  std::vector<std::size_t> sample_;
  /// Of each row of the sample.
  std::vector<std::size_t> units_;
  std::size_t unit_count_ = 0;
  double sampled_share_;
};

}  // namespace riskcert
