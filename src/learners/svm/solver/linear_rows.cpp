#include "learners/svm/solver/linear_rows.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "numerics/tiles.hpp"

namespace riskcert {

LinearRows::LinearRows(std::size_t columns, std::vector<Offset> offsets, std::size_t capacity)
    : columns_(columns),
      offsets_(std::move(offsets)),
      width_(padded(unknowns())),
      values_(capacity * width_) {
  hinges_.reserve(capacity);
}

void LinearRows::add(const Hinge& hinge, Matrix::Row x) {
  double* z = values_.data() + size() * width_;
  std::fill_n(z, width_, 0.0);
  for (std::size_t k = 0; k < x.values.size(); ++k) z[x.column(k)] = x.values[k];
  if (!offsets_.empty()) z[columns_ + hinge.offset] = 1;
  hinges_.push_back(hinge);
}

void LinearRows::factor_normal_matrix(std::span<const std::size_t> rows,
                                      std::span<const double> weights, Cholesky& factor,
                                      Context& context) const {
  constexpr std::size_t kChunk = 64;
  constexpr std::size_t kBand = 12;
  const std::size_t most_pieces = width_ > 256 ? 4 : 16;
  const std::size_t grain = std::max(rows.size() / most_pieces + 1, 16384 / width_);
  std::vector<std::vector<double>> negated_sums((rows.size() + grain - 1) / grain);
  context.for_ranges(rows.size(), grain, [&](std::size_t begin, std::size_t end) {
    std::vector<double>& sum = negated_sums[begin / grain];
    sum.resize(unknowns() * width_);
    const std::size_t step = width_ + 8;  // keeps a column out of one cache set
    const Buffer scaled(kChunk * step);
    for (std::size_t first = begin; first < end; first += kChunk) {
      context.check_interrupt();
      const std::size_t depth = std::min(kChunk, end - first);
      for (std::size_t r = 0; r < depth; ++r) {
        const double root = std::sqrt(weights[rows[first + r]]);
        const double* z = row(rows[first + r]);
        std::transform(z, z + width_, scaled.data() + r * step,
                       [root](double v) { return root * v; });
      }
      for (std::size_t top = 0; top < unknowns(); top += kBand) {
        std::array<const double*, kBand> columns{};
        for (std::size_t r = 0; r < kBand; ++r) columns.at(r) = scaled.data() + top + r;
        const std::size_t left = top / kPadding * kPadding;
        tiles().multiply_subtract({columns.data(), std::min(kBand, unknowns() - top), step,
                                   scaled.data() + left, step, width_ - left, depth,
                                   &sum[top * width_ + left], width_});
      }
    }
  });
  factor.reset(unknowns(), unknowns());
  for (std::size_t k = 0; k < unknowns(); ++k) {
    for (const std::vector<double>& sum : negated_sums) {
      tiles().add_multiple(factor.row(k) + k, -1, &sum[k * width_ + k], unknowns() - k);
    }
    // An offset that no row sets is left where it is.
    if (k < columns_ || factor.row(k)[k] == 0) factor.row(k)[k] += 1;
  }
  factor.factor(context);
}

}  // namespace riskcert
