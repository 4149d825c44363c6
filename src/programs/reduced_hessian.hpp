#pragma once

#include <vector>

#include "programs/quadratic.hpp"

namespace riskcert::programs {

/// The Cholesky factor R of M = Z'GZ, for directions Z that come and go. Each direction is known by
/// a slot, which indexes the vectors here. Directions that M does not couple, such as those of
/// different hours, have separate dense blocks.
class ReducedHessian {
 public:
  /// Adds a direction z, given its `products` z'Gz_i with itself and the others. The square of
  /// its pivot is known to be at least `least`.
  void append(std::size_t slot, const VectorXd& products, double least);
  /// Takes z_slot out, and replaces each other z_i by z_i - z_slot w_i / w_slot.
  void eliminate(std::size_t slot, const VectorXd& w);
  /// M^-1 v, and 0 in other slots.
  [[nodiscard]] VectorXd solve(const VectorXd& v) const;
  [[nodiscard]] bool is_empty() const { return blocks_.empty(); }

 private:
  struct Block {
    std::vector<std::size_t> slots;
    /// Each from the diagonal on.
    std::vector<std::vector<double>> rows;

    [[nodiscard]] bool meets(const VectorXd& v) const;
    /// R'^-1 of this block's part of v.
    [[nodiscard]] VectorXd forward(const VectorXd& v) const;
  };

  /// Makes one block, the last, of those in which `v` is not 0.
  Block& join(const VectorXd& v);

  std::vector<Block> blocks_;
};

}  // namespace riskcert::programs
