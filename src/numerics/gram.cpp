#include "numerics/gram.hpp"

#include <algorithm>

namespace riskcert {

template <class Real>
void GramOf<Real>::resize(std::size_t size, Context& context) {
  size_ = size;
  step_ = step_for(size);
  values_.reserve(size * step_);
  // This is the first touch of each page, which the system then has to clear: so on all threads.
  constexpr std::size_t kValuesPerTask = std::size_t{1} << 19U;
  context.for_ranges(size, 1 + kValuesPerTask / step_, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i)
      std::fill(values_.data() + i * step_ + size, values_.data() + (i + 1) * step_, Real{0});
  });
}

template <class Real>
void GramOf<Real>::gather(const Gram& whole, std::span<const std::size_t> rows, Context& context) {
  resize(rows.size(), context);
  context.for_ranges(size_, 64, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const double* source = whole.row(rows[i]);
      std::transform(rows.begin(), rows.end(), values_.data() + i * step_,
                     [source](std::size_t j) { return static_cast<Real>(source[j]); });
    }
  });
}

template <class Real>
void GramOf<Real>::compute(const Kernel& kernel, const Matrix& points,
                           std::span<const std::size_t> rows, KernelForm form, Context& context) {
  resize(rows.size(), context);
  const CentresOf<Real> centres(kernel, points.select(rows), form, context);
  const std::size_t panels = (size_ + kLanesOf<Real> - 1) / kLanesOf<Real>;
  context.for_each(panels, [&](std::size_t task) {
    const std::size_t begin = (panels - 1 - task) * kLanesOf<Real>;  // the longest first
    const std::size_t lanes = std::min(kLanesOf<Real>, size_ - begin);
    typename CentresOf<Real>::Panel panel(centres);
    panel.load(points, rows.subspan(begin, lanes));
    // A float is computed again sooner than it is copied across the diagonal.
    const bool mirrors = std::is_same_v<Real, double>;
    const std::size_t end = mirrors ? begin + lanes : size_;
    for (std::size_t first = 0; first < end; first += Centres::kBlockRows) {
      const std::size_t count = std::min(Centres::kBlockRows, end - first);
      const Real* block = panel.block(first, count);
      for (std::size_t lane = 0; mirrors && lane < lanes; ++lane) {
        Real* mirror = values_.data() + (begin + lane) * step_ + first;
        for (std::size_t r = 0; r < count; ++r) mirror[r] = block[r * kLanesOf<Real> + lane];
      }
      for (std::size_t r = 0; r < count; ++r) {
        std::copy_n(block + r * kLanesOf<Real>, lanes,
                    values_.data() + (first + r) * step_ + begin);
      }
    }
  });
}

template class GramOf<double>;
template class GramOf<float>;

}  // namespace riskcert
