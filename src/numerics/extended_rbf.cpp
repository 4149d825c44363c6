// Scaled by a double s near sqrt(gamma / ln 2), the kernel is 2^-D with D = (1 + excess) |x - z|^2.
// Each scaled coordinate is cut into a high part, on a grid so coarse that all sums of products of
// high parts are exact, and a low rest (Ozaki, Ogita, Oishi and Rump, Numer. Algorithms 59, 2012).
// Then |x - z|^2 = H + L, with H exact and
//
//   L = xl.(x + xh) + zl.(z + zh) - 2 (xh.zl + xl.z).
//
// Let u be the roundoff, e the long double's, n the longest row and l the largest |xl| or |zl|.
// - The terms of L sum to at most 4 l (|x| + |z| + l) in size, and take n + 10 roundings. Where
//   D <= 49, |z| <= |x| + 7. Where it is more, the value and its computed one are below 2^-48.
// - `excess` is within 5 e, which moves a value by at most 5 e D 2^-D ln 2 <= 2 e.
// - Tiles::extended_sum states its own error.
#include "numerics/extended_rbf.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "core/random.hpp"
#include "numerics/centres.hpp"

namespace riskcert {
namespace {

// Of a scaled row. Beyond it, the error of L might no longer be small.
constexpr double kLongestNorm = 1e4;

const PowerTable& power_table() {
  static const PowerTable kTable = [] {
    PowerTable table{};
    for (std::size_t j = 0; j < kPowerTableSize; ++j) {
      const long double power = std::exp2(static_cast<long double>(j) / kPowerTableSize);
      table.high[j] = static_cast<float>(power);
      table.low[j] = static_cast<double>(power - table.high[j]);
    }
    return table;
  }();
  return kTable;
}

double longest_norm(const Matrix& rows) {
  double largest = 0;
  for (std::size_t i = 0; i < rows.rows(); ++i)
    largest = std::max(largest, squared_norm(rows.row(i)));
  return std::sqrt(largest);
}

Matrix with_values(const Matrix& rows, std::vector<double> values) {
  if (!rows.is_sparse()) return Matrix::dense(rows.rows(), rows.columns(), std::move(values));
  std::vector<std::size_t> starts{0};
  for (std::size_t i = 0; i < rows.rows(); ++i)
    starts.push_back(starts.back() + rows.row(i).values.size());
  const std::uint32_t* indices = rows.row(0).indices;
  return Matrix::sparse(rows.columns(), std::move(starts), {indices, indices + rows.entries()},
                        std::move(values));
}

struct CutRows {
  CutRows(const Matrix& rows, double scale, double grid) {
    std::array<std::vector<double>, 3> parts;
    for (std::size_t i = 0; i < rows.rows(); ++i) {
      double high_square = 0;
      double low_square = 0;
      double rest = 0;
      for (const double value : rows.row(i).values) {
        const double scaled = scale * value;
        const double on_grid = std::rint(scaled / grid) * grid;
        const double off_grid = (scaled - on_grid) + std::fma(scale, value, -scaled);
        parts[0].push_back(scaled);
        parts[1].push_back(on_grid);
        parts[2].push_back(off_grid);
        high_square += on_grid * on_grid;
        low_square += off_grid * off_grid;
        rest += off_grid * (scaled + on_grid);
      }
      high_squares.push_back(high_square);
      rests.push_back(rest);
      longest_low = std::max(longest_low, std::sqrt(low_square));
    }
    whole = with_values(rows, std::move(parts[0]));
    high = with_values(rows, std::move(parts[1]));
    low = with_values(rows, std::move(parts[2]));
  }

  Matrix whole, high, low;
  /// |xh|^2 and xl.(x + xh)
  std::vector<double> high_squares, rests;
  double longest_low = 0;
};

}  // namespace

std::optional<std::vector<Extended>> extended_rbf(const Kernel& kernel, const Matrix& centres,
                                                  std::span<const double> weights,
                                                  const Matrix& points, const Deadline& deadline,
                                                  Context& context) {
  if (kernel.kind != KernelKind::rbf || centres.rows() == 0 || points.rows() == 0) return {};
  const long double square = kernel.gamma * std::numbers::log2e_v<long double>;
  const auto scale = static_cast<double>(std::sqrt(square));
  const auto excess = static_cast<double>(square / scale / scale - 1);
  const double radius = scale * std::max(longest_norm(centres), longest_norm(points));
  double total = 0;
  for (const double weight : weights) total += std::abs(weight);
  // Within these ranges, nothing that matters overflows or underflows.
  const auto is_moderate = [](double size) { return size > 1e-20 && size < 1e30; };
  if (!is_moderate(scale) || !is_moderate(total) || !is_moderate(radius) || radius > kLongestNorm)
    return {};
  // H is at most 4 radius^2, which is below 2^53 steps of grid^2.
  const double grid = std::ldexp(1.0, std::ilogb(1.01 * radius) - 24);

  const CutRows z(centres, scale, grid);
  CutRows x(points, scale, grid);
  x.high_squares.resize(points.rows() + kLanes);
  x.rests.resize(points.rows() + kLanes);
  const KernelForm form = product_form(centres);
  const std::array<Centres, 3> sides{Centres({}, z.high, form, context),
                                     Centres({}, z.low, form, context),
                                     Centres({}, z.whole, form, context)};
  const double low = std::max(x.longest_low, z.longest_low);
  const auto roundings =
      static_cast<double>(std::max(longest_row(centres), longest_row(points)) + 10);
  const auto terms = static_cast<double>(centres.rows());
  const auto exponent_error = [&](double norm, double other) {
    return roundings * kRoundoff * 4 * low * (norm + other + low);
  };
  if (exponent_error(radius, radius) > 1e-6) return {};
  const double flat_error =
      total * (2 * kExtendedRoundoff + 0x1p-140 + std::pow(3 * terms * kRoundoff, 2) +
               0x1p-48 * exponent_error(radius, radius));

  std::vector<Extended> found(points.rows(), {0, kInfinity});
  const std::vector<std::size_t> rows = first_indices(points.rows());
  context.for_ranges(rows.size(), kLanes, [&](std::size_t begin, std::size_t end) {
    if (deadline.has_passed()) return;
    std::array<Centres::Panel, 3> panels{Centres::Panel(sides[0]), Centres::Panel(sides[1]),
                                         Centres::Panel(sides[2])};
    for (std::size_t k = 0; k < 3; ++k)
      panels.at(k).load(k < 2 ? x.high : x.low, std::span(rows).subspan(begin, end - begin));
    std::array<double, 3 * kLanes> sums{};
    for (std::size_t first = 0; first < centres.rows(); first += Centres::kBlockRows) {
      const std::size_t count = std::min(Centres::kBlockRows, centres.rows() - first);
      tiles().extended_sum({count, panels[0].block(first, count), panels[1].block(first, count),
                            panels[2].block(first, count), &z.high_squares[first], &z.rests[first],
                            &x.high_squares[begin], &x.rests[begin], excess, &weights[first],
                            &power_table(), sums.data()});
    }
    for (std::size_t i = begin; i < end; ++i) {
      const double* own = &sums.at(i - begin);
      const double norm = std::sqrt(x.high_squares[i]) + low;
      // The table's powers come from libm, which gets 4 roundoffs, and the last sum gets one.
      const double share = exponent_error(norm, norm + 7) + kExtendedSumRoundoffs * kRoundoff +
                           5 * kExtendedRoundoff;
      found[i] = {static_cast<long double>(own[0]) + own[kLanes],
                  1.01 * (share * own[2 * kLanes] + flat_error)};
    }
  });
  return found;
}

}  // namespace riskcert
