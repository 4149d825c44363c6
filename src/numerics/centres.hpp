#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/buffer.hpp"
#include "numerics/kernel.hpp"
#include "numerics/tiles.hpp"

namespace riskcert {

/// How kernel values against a set of points are computed.
enum class KernelForm {
  /// Sums (x - z)^2, which cannot cancel.
  differences,
  /// Sums x z; for RBF, |x|^2 + |z|^2 - 2 x.z, and so only when the norms are small. Laplace
  /// goes back to differences for each pair where that cancels.
  products,
  /// As `products`, skipping the zeros.
  sparse_products,
};

/// Reads the shape and size of `centres` only, never the points that they will be compared with.
KernelForm choose_form(const Kernel& kernel, const Matrix& centres);
/// The quicker of the two forms of products.
KernelForm product_form(const Matrix& centres);

/// Points z, made ready for computing K(z, x) in blocks. A value depends on z and x alone, not on
/// which other x share its block, so predictions are the same in any batch. Floats serve only
/// RBF, in a form of products, and have no bound on their error.
template <class Real>
class CentresOf {
 public:
  /// Rows of a block that stays in the first-level cache.
  static constexpr std::size_t kBlockRows = 48;

  CentresOf(const Kernel& kernel, const Matrix& points, KernelForm form, Context& context);

  [[nodiscard]] std::size_t size() const { return points_.rows(); }

  /// A bound on |computed - true K(z, x)| / (|phi(z)| |phi(x)|) for x of at most `length` values.
  [[nodiscard]] double value_error(std::size_t length) const;

  /// Up to one block's lanes of points x, laid side by side. One belongs to one thread.
  class Panel {
   public:
    explicit Panel(const CentresOf& centres);
    /// The points must outlive the blocks that follow.
    void load(const Matrix& points, std::span<const std::size_t> rows);
    /// K(z, x) for up to kBlockRows centres from `first`: one centre a row of lanes.
    const Real* block(std::size_t first, std::size_t count) {
      write_block(first, count, block_.data());
      return block_.data();
    }
    void write_block(std::size_t first, std::size_t count, Real* out);

   private:
    void load_wide(Matrix::Row row, std::size_t lane);
    double load_narrow(Matrix::Row row, std::size_t lane);
    /// Turns the block's sums into |x - z|^2, each with a small relative error.
    void finish_squared_distances(std::size_t first, std::size_t count, double* out);

    const CentresOf& centres_;
    BufferOf<Real> lines_;
    BufferOf<Real> block_{kBlockRows * kLanesOf<Real>};
    std::vector<Real> lane_terms_;
    std::vector<Matrix::Row> loaded_;
    std::vector<std::uint32_t> slots_;
    std::vector<std::uint32_t> filled_;
  };

 private:
  [[nodiscard]] bool is_wide() const { return !wide_columns_.empty(); }

  Kernel kernel_;
  KernelForm form_;
  Matrix points_;
  Matrix originals_;       // for Laplace: the points, with their columns as they were numbered
  double exponent_scale_;  // -gamma / ln 2
  double norm_scale_;      // of the squared norms in the row and lane terms
  std::vector<float> singles_;
  std::vector<Real> row_terms_;
  std::vector<const Real*> rows_;
  std::vector<std::size_t> sparse_starts_;
  std::vector<std::uint32_t> wide_columns_;
};
using Centres = CentresOf<double>;

}  // namespace riskcert
