#include "numerics/panel_cholesky.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace riskcert {
namespace {

// So many rows of a panel fill half of the first-level cache.
constexpr std::size_t kCachedRows = 128;
// The rest of a large matrix is in memory, and is read once for this many rows.
constexpr std::size_t kRowsPerSweep = 256;
// A triangular solve does so many rows on one thread before it updates the others on all.
constexpr std::size_t kSerialRows = 256;

}  // namespace

// Subtracts what the tiles [from, to) of a strip give to its tile `row`.
template <class Real>
void PanelCholesky<Real>::eliminate(std::size_t from, std::size_t to, std::size_t row,
                                    Strip strip) const {
  constexpr std::size_t kTile = kPanel * kPanel;
  std::array<const Real*, kPanel> factors{};
  for (; from < to; from += kCachedRows / kPanel) {
    for (std::size_t r = 0; r < kPanel; ++r) factors[r] = tile(from, row) + r;
    tiles_of<Real>().multiply_subtract(
        {factors.data(), kPanel, kPanel, strip.values + from * kTile, kPanel, strip.lanes,
         std::min(kCachedRows, (to - from) * kPanel), strip.values + row * kTile, kPanel});
  }
}

// Finishes a tile from which all rows above have been eliminated. With `least_pivots`, it is the
// tile on the diagonal.
template <class Real>
bool PanelCholesky<Real>::substitute(std::size_t row, Strip strip, const Real* least_pivots) const {
  constexpr std::size_t kGroup = 4;
  const Real* const own = tile(row, row);
  Real* const x = strip.values + row * kPanel * kPanel;
  const auto subtract = [&](std::size_t from, std::size_t i, std::size_t count) {
    std::array<const Real*, kGroup> factors{};
    for (std::size_t r = 0; r < count; ++r) factors[r] = own + from * kPanel + i + r;
    tiles_of<Real>().multiply_subtract({factors.data(), count, kPanel, x + from * kPanel, kPanel,
                                        strip.lanes, i - from, x + i * kPanel, kPanel});
  };
  const bool is_diagonal = least_pivots != nullptr;
  for (std::size_t i = 0; i < kPanel; ++i) {
    i % kGroup == 0 ? subtract(0, i, kGroup) : subtract(i - i % kGroup, i, 1);
    Real* const line = x + i * kPanel;
    if (is_diagonal && !(line[i] > least_pivots[i])) return false;
    const Real inverse = 1 / (is_diagonal ? std::sqrt(line[i]) : own[i * kPanel + i]);
    for (std::size_t lane = 0; lane < strip.lanes; ++lane) line[lane] *= inverse;
    if (is_diagonal) std::fill_n(line, i, Real{0});
  }
  return true;
}

template <class Real>
void PanelCholesky<Real>::finish_rows(std::size_t from, std::size_t to, Strip strip) const {
  for (std::size_t row = from; row < to; ++row) {
    eliminate(from, row, row, strip);
    substitute(row, strip);
  }
}

// A task takes a square of tiles whose factors stay in the second-level cache.
template <class Real>
void PanelCholesky<Real>::update_rest(std::size_t from, std::size_t to, Context& context) const {
  const std::size_t side = std::clamp<std::size_t>((panels_ - to) / 8, 1, 6);
  std::vector<std::pair<std::size_t, std::size_t>> corners;
  for (std::size_t column = to; column < panels_; column += side) {
    for (std::size_t row = to; row <= column; row += side) corners.emplace_back(row, column);
  }
  context.for_each(corners.size(), [&](std::size_t task) {
    const auto [top, left] = corners[task];
    for (std::size_t column = left; column < std::min(left + side, panels_); ++column) {
      for (std::size_t k = from; k < to; k += kCachedRows / kPanel) {
        for (std::size_t row = top; row < std::min(top + side, column + 1); ++row)
          eliminate(k, std::min(to, k + kCachedRows / kPanel), row, {panel(column)});
      }
    }
  });
}

// Right-looking, by bands of rows.
template <class Real>
bool PanelCholesky<Real>::factor(double least_share, const Deadline& deadline, Context& context) {
  std::vector<Real> least_pivots(size());
  for (std::size_t i = 0; i < size(); ++i)
    least_pivots[i] = static_cast<Real>(least_share) * panel(i / kPanel)[i * kPanel + i % kPanel];
  for (std::size_t from = 0, to = 0; from < panels_; from = to) {
    if (deadline.has_passed()) return false;
    const std::size_t rows = (panels_ - from) * kPanel > 2048 ? kRowsPerSweep : kCachedRows;
    to = std::min(from + rows / kPanel, panels_);
    for (std::size_t p = from; p < to; ++p) {
      finish_rows(from, p, {panel(p)});
      eliminate(from, p, p, {panel(p)});
      if (!substitute(p, {panel(p)}, &least_pivots[p * kPanel])) return false;
    }
    context.for_each(panels_ - to,
                     [&](std::size_t at) { finish_rows(from, to, {panel(to + at)}); });
    update_rest(from, to, context);
  }
  return true;
}

template <class Real>
void PanelCholesky<Real>::solve_lower(Real* columns, std::size_t lanes,
                                      std::size_t first_row) const {
  finish_rows(first_row / kPanel, panels_, {columns, lanes});
}

template <class Real>
void PanelCholesky<Real>::solve_lower(Real* x, Context& context) const {
  const TilesOf<Real>& loops = tiles_of<Real>();
  for (std::size_t from = 0; from < panels_; from += kSerialRows / kPanel) {
    const std::size_t to = std::min(panels_, from + kSerialRows / kPanel);
    const Real* const known = x + from * kPanel;
    const auto subtract_known = [&](std::size_t p) {
      loops.multiply_subtract({&known, 1, 1, tile(from, p), kPanel, kPanel,
                               (std::min(p, to) - from) * kPanel, x + p * kPanel, 0});
    };
    for (std::size_t p = from; p < to; ++p) {
      subtract_known(p);
      Real* const part = x + p * kPanel;
      for (std::size_t i = 0; i < kPanel; ++i) {
        const Real* line = tile(p, p) + i * kPanel;
        const Real solved = part[i] / line[i];
        loops.add_multiple(part, -solved, line, kPanel);
        part[i] = solved;
      }
    }
    context.for_ranges(panels_ - to, 4, [&](std::size_t begin, std::size_t end) {
      for (std::size_t p = to + begin; p < to + end; ++p) subtract_known(p);
    });
  }
}

template <class Real>
void PanelCholesky<Real>::solve_upper(Real* x, Context& context) const {
  const TilesOf<Real>& loops = tiles_of<Real>();
  const auto subtract_solved = [&](std::size_t p, std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i)
      x[i] -= loops.dot(panel(p) + i * kPanel, x + p * kPanel, kPanel);
  };
  for (std::size_t to = panels_, from = 0; to > 0; to = from) {
    from = to - std::min(to, kSerialRows / kPanel);
    for (std::size_t p = to; p-- > from;) {
      Real* const part = x + p * kPanel;
      for (std::size_t i = kPanel; i-- > 0;) {
        const Real* line = tile(p, p) + i * kPanel;
        part[i] = (part[i] - loops.dot(line + i + 1, part + i + 1, kPanel - i - 1)) / line[i];
      }
      subtract_solved(p, from * kPanel, p * kPanel);
    }
    context.for_ranges(from * kPanel, kSerialRows, [&](std::size_t begin, std::size_t end) {
      for (std::size_t p = from; p < to; ++p) subtract_solved(p, begin, end);
    });
  }
}

template class PanelCholesky<float>;
template class PanelCholesky<double>;

}  // namespace riskcert
