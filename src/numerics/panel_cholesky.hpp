#pragma once

#include <span>

#include "core/context.hpp"
#include "numerics/tiles.hpp"

namespace riskcert {

/// A = U'U, with U upper triangular, for a large positive definite A. A panel holds kPanel columns
/// down to the diagonal, a row at a time: the layout in which the tiles make kernel values and read
/// a product's right side.
template <class Real>
class PanelCholesky {
 public:
  static constexpr std::size_t kPanel = kLanesOf<Real>;

  static constexpr std::size_t values_for(std::size_t panels) {
    return panels * (panels + 1) / 2 * kPanel * kPanel;
  }

  /// The caller fills all (p + 1) kPanel rows of each panel p, before `factor`.
  PanelCholesky(Real* storage, std::size_t panels) : values_(storage), panels_(panels) {}

  [[nodiscard]] std::size_t panels() const { return panels_; }
  [[nodiscard]] std::size_t size() const { return panels_ * kPanel; }
  [[nodiscard]] Real* panel(std::size_t p) const { return values_ + values_for(p); }

  /// False if the deadline passed, or a pivot was below `least_share` of its diagonal entry.
  bool factor(double least_share, const Deadline& deadline, Context& context);

  /// x = inverse(U') x
  void solve_lower(Real* x, Context& context) const;
  /// The same for `lanes` (padded) columns of a panel of size() rows, which are 0 above
  /// `first_row`.
  void solve_lower(Real* columns, std::size_t lanes, std::size_t first_row) const;
  /// x = inverse(U) x
  void solve_upper(Real* x, Context& context) const;

 private:
  /// Some columns of a panel, from its first row.
  struct Strip {
    Real* values;
    std::size_t lanes = kPanel;
  };

  [[nodiscard]] Real* tile(std::size_t row, std::size_t column) const {
    return panel(column) + row * kPanel * kPanel;
  }
  void eliminate(std::size_t from, std::size_t to, std::size_t row, Strip strip) const;
  bool substitute(std::size_t row, Strip strip, const Real* least_pivots = nullptr) const;
  void finish_rows(std::size_t from, std::size_t to, Strip strip) const;
  void update_rest(std::size_t from, std::size_t to, Context& context) const;

  Real* values_;
  std::size_t panels_;
};

}  // namespace riskcert
