#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "riskcert/table.hpp"

namespace riskcert {

/// The cell in row i and column j of a dense or sparse matrix.
inline double cell_at(const Matrix& cells, std::size_t i, std::size_t j) {
  const Matrix::Row row = cells.row(i);
  if (!cells.is_sparse()) return row.values[j];
  const std::uint32_t* end = row.indices + row.values.size();
  const std::uint32_t* place = std::lower_bound(row.indices, end, j);
  return place != end && *place == j ? row.values[place - row.indices] : 0;
}

/// One value for each row, wherever they are stored. The storage must outlive the view.
class ColumnView {
 public:
  ColumnView(const Table& table, std::size_t j);
  explicit ColumnView(const Target& column)
      : first_(column.cells.data()), heading_(&column.column) {}
  explicit ColumnView(std::span<const double> values) : first_(values.data()) {}

  double operator[](std::size_t i) const {
    i = stored_row(i);
    return sparse_ == nullptr ? first_[i * stride_] : cell_at(*sparse_, i, index_);
  }

  /// Where row i of the view is stored.
  [[nodiscard]] std::size_t stored_row(std::size_t i) const {
    return rows_ == nullptr ? i : rows_[i];
  }

  /// Its cells in these stored rows only.
  [[nodiscard]] ColumnView of_rows(std::span<const std::size_t> rows) const {
    ColumnView part = *this;
    part.rows_ = rows.data();
    return part;
  }

  /// Null unless its cells are positions in that column's words.
  [[nodiscard]] const Column* text() const {
    return heading_ != nullptr && heading_->is_text ? heading_ : nullptr;
  }
  /// Empty if it holds only numbers.
  [[nodiscard]] std::string_view first_word() const {
    if (heading_ == nullptr || heading_->words.empty()) return {};
    return heading_->words.front();
  }
  /// Its name and position, without its words.
  [[nodiscard]] Column heading() const;

  bool operator==(const ColumnView&) const = default;

 private:
  const double* first_ = nullptr;
  std::size_t stride_ = 1;
  const Matrix* sparse_ = nullptr;
  std::size_t index_ = 0;
  const std::size_t* rows_ = nullptr;
  const Column* heading_ = nullptr;
};

/// Every column of a dense table. Of a sparse one, the commonest few hundred, and those in its
/// first and last row, which include any that it is sorted by.
std::vector<ColumnView> feature_views(const Table& table);

}  // namespace riskcert
