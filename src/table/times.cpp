#include "table/times.hpp"

#include <algorithm>

#include "table/cells.hpp"
#include "table/dates.hpp"
#include "table/roles.hpp"

namespace riskcert {

bool looks_like_time(std::string_view word) {
  std::string shape;
  for (const char c : small_letters(word.substr(0, 16))) {
    const char kind = c >= '0' && c <= '9' ? '9' : c;
    const char mark = kind >= 'a' && kind <= 'z' ? 'a' : kind;
    if (!shape.ends_with(mark)) shape += mark;
  }
  const auto shapes = {"9-9-9", "9/9/9", "9.9.9", "9-a-9", "9-a9", "9 a 9", "a 9, 9", "9:9"};
  return std::ranges::any_of(shapes, [&](auto start) { return shape.starts_with(start); });
}

std::vector<double> times_of(const Table& table, const Target& column) {
  const auto is_number = [](const std::string& word) {
    return finite_number(trim(word)).has_value();
  };
  const CellPlace place = [&](std::size_t i) { return place_of(table, i, column.column); };
  if (!column.column.is_text ||
      (std::ranges::all_of(column.column.words, is_number) && !has_dots(table.form.date_format))) {
    std::vector<double> numbers = numbers_of(table, column, "time");
    if (table.reading_rules == 1 || !column.column.date_format.empty()) return numbers;
    return read_dates(numbers, table.form, place).seconds;
  }
  levels_of(table, column, "time");  // which refuses a missing one
  std::vector<std::string_view> cells;
  cells.reserve(column.cells.size());
  for (const double code : column.cells)
    cells.push_back(trim(column.column.words[static_cast<std::size_t>(code)]));
  return read_dates(cells, table.form, place).seconds;
}

}  // namespace riskcert
