#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/buffer.hpp"
#include "kernels/kernel.hpp"
#include "kernels/tiles.hpp"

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
/// Values that only need to be rough may lose half of their digits to a quicker form.
KernelForm choose_form(const Kernel& kernel, const Matrix& centres, bool is_rough = false);

/// Points z, made ready for computing K(z, x) in blocks. A value depends on z and x alone, not on
/// which other x share its block, so predictions are the same in any batch.
class Centres {
 public:
  /// Rows of a block that stays in the first-level cache.
  static constexpr std::size_t kBlockRows = 48;

  Centres(const Kernel& kernel, const Matrix& points, KernelForm form, Context& context);

  [[nodiscard]] std::size_t size() const { return points_.rows(); }

  /// A bound on |computed - true K(z, x)| / (|phi(z)| |phi(x)|) for x of at most `length` values.
  [[nodiscard]] double value_error(std::size_t length) const;

  /// Up to kLanes points x, laid side by side. One belongs to one thread.
  class Panel {
   public:
    explicit Panel(const Centres& centres);
    /// The points must outlive the blocks that follow.
    void load(const Matrix& points, std::span<const std::size_t> rows);
    /// K(z, x) for up to kBlockRows centres from `first`: one centre a row of kLanes values.
    const double* block(std::size_t first, std::size_t count);

   private:
    void load_wide(Matrix::Row row, std::size_t lane);
    double load_narrow(Matrix::Row row, std::size_t lane);
    /// Turns the block's sums into |x - z|^2, each with a small relative error.
    void finish_squared_distances(std::size_t first, std::size_t count);

    const Centres& centres_;
    Buffer lines_;
    Buffer block_{kBlockRows * kLanes};
    std::vector<double> lane_terms_;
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
  std::vector<double> row_terms_;
  std::vector<const double*> dense_rows_;
  std::vector<std::size_t> sparse_starts_;
  std::vector<std::uint32_t> wide_columns_;
};

}  // namespace riskcert
