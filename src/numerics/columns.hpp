// Changes of storage that leave every kernel value as it is.
#pragma once

#include <cstdint>
#include <vector>

#include "core/context.hpp"
#include "riskcert/matrix.hpp"

namespace riskcert {

/// The share of nonzero cells, from a sample of the rows if they are dense.
double density(const Matrix& points);

Matrix without_zeros(const Matrix& points, Context& context);
Matrix with_zeros(const Matrix& points);

/// Sparse points less the columns that none of them uses, so that no array is as long as the
/// largest index.
struct UsedColumns {
  explicit UsedColumns(const Matrix& sparse);

  /// A sparse row over the columns of `points`, moved back to the original ones.
  [[nodiscard]] Matrix widen(const Matrix& row, std::size_t columns) const;

  Matrix points;
  /// Ascending: the original index of each column of `points`.
  std::vector<std::uint32_t> originals;
};

}  // namespace riskcert
