#include "trials/draw.hpp"

#include <algorithm>
#include <cmath>

#include "core/random.hpp"

namespace riskcert {
namespace {

constexpr std::size_t kMostTrainingRows = 2000;
constexpr std::size_t kMostTestRows = 5000;

using Indices = std::span<const std::size_t>;

/// A uniformly drawn share of `count`, rounded up.
std::size_t draw_share(Random& random, double least, double most, std::size_t count) {
  const double share = least + (most - least) * random.uniform();
  return static_cast<std::size_t>(std::ceil(share * static_cast<double>(count)));
}

/// The first `wanted` steps of a Fisher-Yates shuffle of 0, ..., count - 1.
std::vector<std::size_t> draw_subset(Random& random, std::size_t wanted, std::size_t count) {
  std::vector<std::size_t> order = first_indices(count);
  for (std::size_t i = 0; i < wanted; ++i) std::swap(order[i], order[i + random.below(count - i)]);
  order.resize(wanted);
  return order;
}

Matrix dense_block(const Matrix& cells, Indices rows, Indices columns) {
  std::vector<double> values(rows.size() * columns.size());
  auto next = values.begin();
  for (const std::size_t i : rows) {
    const std::span<const double> row = cells.row(i).values;
    for (const std::size_t j : columns) *next++ = row[j];
  }
  return Matrix::dense(rows.size(), columns.size(), std::move(values));
}

Matrix sparse_block(const Matrix& cells, Indices rows, Indices columns) {
  std::vector<std::size_t> starts{0};
  std::vector<std::uint32_t> indices;
  std::vector<double> values;
  for (const std::size_t i : rows) {
    const Matrix::Row row = cells.row(i);
    for (std::size_t k = 0; k < row.values.size(); ++k) {
      const auto place = std::lower_bound(columns.begin(), columns.end(), row.column(k));
      if (place == columns.end() || *place != row.column(k)) continue;
      indices.push_back(static_cast<std::uint32_t>(place - columns.begin()));
      values.push_back(row.values[k]);
    }
    starts.push_back(values.size());
  }
  return Matrix::sparse(columns.size(), std::move(starts), std::move(indices), std::move(values));
}

/// `columns` ascend.
Table block_of(const DataSet& data, Indices rows, Indices columns) {
  const Table& table = data.table;
  Table block{.cells = table.cells.is_sparse() ? sparse_block(table.cells, rows, columns)
                                               : dense_block(table.cells, rows, columns),
              .target = Target{table.target.value().column},
              .source = data.name};
  for (const std::size_t i : rows) {
    block.target->cells.push_back(table.target->cells[i]);
    if (!table.lines.empty()) block.lines.push_back(table.lines[i]);
  }
  if (table.columns.empty()) return block;
  for (const std::size_t j : columns) {
    block.columns.push_back(table.columns[j]);
    // The whole data set plays the part of the distribution, so what it shows is not a guess.
    block.columns.back().kind_is_guessed = false;
  }
  return block;
}

}  // namespace

std::uint64_t trial_seed(std::uint64_t seed, std::uint64_t stream) {
  return Random(seed, stream).bits() >> 16U;
}

Draw::Draw(const std::vector<DataSet>& data, std::uint64_t seed) {
  Random random(seed);
  data_set = random.below(data.size());
  const Matrix& cells = data[data_set].table.cells;

  const std::size_t first = cells.is_sparse() && !uses_first_column(cells) ? 1 : 0;
  features = draw_share(random, 0.5, 1, cells.columns() - first);
  std::vector<std::size_t> columns = draw_subset(random, features, cells.columns() - first);
  std::sort(columns.begin(), columns.end());
  for (std::size_t& column : columns) column += first;

  const std::size_t size =
      std::min(draw_share(random, 0.05, 0.35, cells.rows()), kMostTrainingRows);
  const std::vector<std::size_t> rows =
      draw_subset(random, std::min(size + kMostTestRows, cells.rows()), cells.rows());
  training = block_of(data[data_set], Indices(rows).first(size), columns);
  test = block_of(data[data_set], Indices(rows).subspan(size), columns);
}

}  // namespace riskcert
