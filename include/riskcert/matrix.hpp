#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace riskcert {

/// Immutable rows of numbers, dense or sparse. Copies share their storage.
class Matrix {
 public:
  struct Row {
    std::span<const double> values;
    /// Ascending columns of `values`; null in a dense matrix.
    const std::uint32_t* indices = nullptr;

    [[nodiscard]] std::size_t column(std::size_t entry) const {
      return indices == nullptr ? entry : indices[entry];
    }
  };

  Matrix() = default;

  /// `values` holds one row after another.
  static Matrix dense(std::size_t rows, std::size_t columns, std::vector<double> values);
  /// As `dense`, without copying. `values` must stay valid and unchanged while `owner` lives.
  static Matrix view(std::size_t rows, std::size_t columns, const double* values,
                     std::shared_ptr<const void> owner = {});
  /// Compressed rows: row i has the entries from `starts[i]` up to `starts[i + 1]`.
  static Matrix sparse(std::size_t columns, std::vector<std::size_t> starts,
                       std::vector<std::uint32_t> indices, std::vector<double> values);

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] bool is_sparse() const { return starts_ != nullptr; }
  /// The number of stored values.
  [[nodiscard]] std::size_t entries() const {
    return is_sparse() ? starts_[rows_] : rows_ * columns_;
  }
  [[nodiscard]] Row row(std::size_t i) const {
    if (!is_sparse()) return {{values_ + i * columns_, columns_}, nullptr};
    return {{values_ + starts_[i], starts_[i + 1] - starts_[i]}, indices_ + starts_[i]};
  }

  /// A copy of the given rows. A sparse copy is only as wide as they need, so that it reveals
  /// nothing of the other rows.
  [[nodiscard]] Matrix select(std::span<const std::size_t> rows) const;

 private:
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  const double* values_ = nullptr;
  const std::uint32_t* indices_ = nullptr;
  const std::size_t* starts_ = nullptr;
  std::shared_ptr<const void> owner_;
};

/// Whether any row stores column 0. Sparse rows that count from 1, as LIBSVM files do, never do.
bool uses_first_column(const Matrix& points);

}  // namespace riskcert
