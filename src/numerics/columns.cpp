#include "numerics/columns.hpp"

#include <algorithm>
#include <numeric>

namespace riskcert {
namespace {

std::size_t count_nonzero(Matrix::Row row) {
  return row.values.size() - std::count(row.values.begin(), row.values.end(), 0.0);
}

}  // namespace

double density(const Matrix& points) {
  std::size_t nonzero = 0;
  std::size_t cells = 0;
  const std::size_t step = points.is_sparse() ? 1 : 1 + points.rows() / 256;
  for (std::size_t i = 0; i < points.rows(); i += step) {
    nonzero += points.is_sparse() ? points.row(i).values.size() : count_nonzero(points.row(i));
    cells += points.columns();
  }
  return cells == 0 ? 1 : static_cast<double>(nonzero) / static_cast<double>(cells);
}

Matrix without_zeros(const Matrix& points, Context& context) {
  if (points.is_sparse()) return points;
  std::vector<std::size_t> starts(points.rows() + 1);
  context.for_ranges(points.rows(), 512, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) starts[i + 1] = count_nonzero(points.row(i));
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::uint32_t> indices(starts.back());
  std::vector<double> values(starts.back());
  context.for_ranges(points.rows(), 512, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const double* row = points.row(i).values.data();
      std::uint32_t column = 0;
      for (std::size_t at = starts[i]; at < starts[i + 1]; ++column) {  // no branch to mispredict
        indices[at] = column;
        values[at] = row[column];
        at += static_cast<std::size_t>(row[column] != 0);
      }
    }
  });
  return Matrix::sparse(points.columns(), std::move(starts), std::move(indices), std::move(values));
}

Matrix with_zeros(const Matrix& points) {
  if (!points.is_sparse()) return points;
  std::vector<double> values(points.rows() * points.columns());
  for (std::size_t i = 0; i < points.rows(); ++i) {
    const Matrix::Row row = points.row(i);
    for (std::size_t k = 0; k < row.values.size(); ++k) {
      values[i * points.columns() + row.indices[k]] = row.values[k];
    }
  }
  return Matrix::dense(points.rows(), points.columns(), std::move(values));
}

UsedColumns::UsedColumns(const Matrix& sparse) {
  const Matrix::Row first = sparse.rows() > 0 ? sparse.row(0) : Matrix::Row{};
  std::vector<std::uint32_t> indices(first.indices, first.indices + sparse.entries());
  if (sparse.columns() <= 8 * sparse.entries()) {
    std::vector<std::uint32_t> renamed(sparse.columns());
    for (const std::uint32_t index : indices) renamed[index] = 1;
    for (std::size_t index = 0; index < renamed.size(); ++index) {
      if (renamed[index] == 0) continue;
      renamed[index] = static_cast<std::uint32_t>(originals.size());
      originals.push_back(static_cast<std::uint32_t>(index));
    }
    for (std::uint32_t& index : indices) index = renamed[index];
  } else {
    originals = indices;
    std::sort(originals.begin(), originals.end());
    originals.erase(std::unique(originals.begin(), originals.end()), originals.end());
    for (std::uint32_t& index : indices) {
      index = static_cast<std::uint32_t>(
          std::lower_bound(originals.begin(), originals.end(), index) - originals.begin());
    }
  }
  std::vector<std::size_t> starts{0};
  for (std::size_t i = 0; i < sparse.rows(); ++i) {
    starts.push_back(starts.back() + sparse.row(i).values.size());
  }
  points = Matrix::sparse(originals.size(), std::move(starts), std::move(indices),
                          {first.values.data(), first.values.data() + sparse.entries()});
}

Matrix UsedColumns::widen(const Matrix& row, std::size_t columns) const {
  const Matrix::Row narrow = row.row(0);
  std::vector<std::uint32_t> indices(narrow.values.size());
  for (std::size_t k = 0; k < indices.size(); ++k) indices[k] = originals[narrow.column(k)];
  return Matrix::sparse(columns, {0, narrow.values.size()}, std::move(indices),
                        {narrow.values.begin(), narrow.values.end()});
}

}  // namespace riskcert
