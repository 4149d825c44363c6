#include <cmath>

#include "features/identifiers.hpp"
#include "table/cells.hpp"
#include "table/schema.hpp"
#include "table/vocabulary.hpp"

namespace riskcert {
namespace {

bool is_all_missing(const Table& table, std::size_t j) {
  for (std::size_t i = 0; i < table.cells.rows(); ++i) {
    if (!std::isnan(table.cells.row(i).values[j])) return false;
  }
  return true;
}

}  // namespace

Schema schema_of(const Table& table) {
  Schema schema = headings_of(table);
  for (std::size_t j = 0; j < schema.columns.size(); ++j) {
    Column& column = schema.columns[j];
    column.is_text = is_text_column(table, j) || is_all_missing(table, j);
    if (is_declared(column)) column.words = table.columns[j].words;
  }
  if (!schema.is_sparse) {
    for (const std::size_t j : identifiers_in(table)) mark_as_spare(schema.columns[j]);
  }
  if (schema.target && is_declared(*schema.target))
    schema.target->words = table.target->column.words;
  return schema;
}

}  // namespace riskcert
