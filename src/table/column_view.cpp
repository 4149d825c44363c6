#include "table/column_view.hpp"

#include <map>
#include <set>

#include "table/samples.hpp"

namespace riskcert {

ColumnView::ColumnView(const Table& table, std::size_t j)
    : stride_(table.cells.columns()),
      sparse_(table.cells.is_sparse() ? &table.cells : nullptr),
      index_(j),
      heading_(table.columns.empty() ? nullptr : &table.columns[j]) {
  if (sparse_ == nullptr && table.cells.rows() > 0) first_ = &table.cells.row(0).values[j];
}

Column ColumnView::heading() const {
  const std::size_t place = sparse_ == nullptr ? index_ + 1 : index_;
  if (heading_ == nullptr) return {.position = place};
  return {.name = heading_->name, .position = heading_->position > 0 ? heading_->position : place};
}

std::vector<ColumnView> feature_views(const Table& table) {
  constexpr std::size_t kCommonest = 128;
  constexpr std::size_t kRowsCounted = 128;
  const Matrix& cells = table.cells;
  std::vector<ColumnView> views;
  for (std::size_t j = 0; !cells.is_sparse() && j < cells.columns(); ++j)
    views.emplace_back(table, j);
  if (!cells.is_sparse() || cells.rows() == 0) return views;

  std::map<std::size_t, std::size_t> counts;
  for (const std::size_t i : evenly_spaced(cells.rows(), kRowsCounted)) {
    for (std::size_t k = 0; k < cells.row(i).values.size(); ++k) ++counts[cells.row(i).column(k)];
  }
  std::vector<std::pair<std::size_t, std::size_t>> ranked(counts.begin(), counts.end());
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.second; });
  std::set<std::size_t> chosen;
  for (std::size_t k = 0; k < std::min(ranked.size(), kCommonest); ++k)
    chosen.insert(ranked[k].first);
  for (const Matrix::Row row : {cells.row(0), cells.row(cells.rows() - 1)})
    chosen.insert(row.indices, row.indices + row.values.size());
  for (const std::size_t j : chosen) views.emplace_back(table, j);
  return views;
}

}  // namespace riskcert
