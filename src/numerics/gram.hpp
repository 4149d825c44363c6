#pragma once

#include <span>
#include <vector>

#include "numerics/centres.hpp"

namespace riskcert {

/// All K(x_i, x_j) of some rows, with rows padded by zeros.
template <class Real>
class GramOf {
 public:
  /// Memory that is never touched costs nothing, and growing later would touch it all again.
  void reserve(std::size_t size) { values_.reserve(size * step_for(size)); }
  void compute(const Kernel& kernel, const Matrix& points, std::span<const std::size_t> rows,
               KernelForm form, Context& context);
  /// Copies the values among some rows of `whole`.
  void gather(const GramOf<double>& whole, std::span<const std::size_t> rows, Context& context);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const Real* row(std::size_t i) const { return values_.data() + i * step_; }

 private:
  // An odd number of cache lines spreads a column over the cache.
  static std::size_t step_for(std::size_t size) { return padded<Real>(size) + 64 / sizeof(Real); }
  void resize(std::size_t size, Context& context);

  BufferOf<Real> values_;
  std::size_t size_ = 0;
  std::size_t step_ = 0;
};
using Gram = GramOf<double>;

}  // namespace riskcert
