// What the first rows show of the columns that are not asked for.
#include <algorithm>
#include <set>

#include "io/selection.hpp"
#include "table/times.hpp"

namespace riskcert {
namespace {

/// Whether the first rows are in the order of column j: as numbers that go one way, or as values
/// that each fill one run. Times and row numbers explain no order, so they do not count.
bool may_sort(std::span<const Record> rows, std::size_t j) {
  std::vector<double> numbers;
  std::set<std::string_view> values;
  std::string_view previous;
  std::size_t runs = 0;
  for (const Record& row : rows) {
    if (j >= row.cells.size() || (runs > 0 && row.cells[j] == previous)) continue;
    previous = row.cells[j];
    ++runs;
    values.insert(previous);
    if (const std::optional<Numeral> numeral = parse_numeral(previous, 0))
      numbers.push_back(numeral->value);
  }
  if (values.size() < runs || looks_like_time(previous)) return false;
  if (runs < rows.size() * 9 / 10) return true;
  return 2 * numbers.size() > runs &&
         numbers.back() - numbers.front() + 1 != static_cast<double>(rows.size()) &&
         (std::ranges::is_sorted(numbers) || std::ranges::is_sorted(numbers, std::greater()));
}

/// Whether column j holds ten or more different words in the first rows, some of which recur.
bool has_many_categories(std::span<const Record> rows, std::size_t j) {
  std::set<std::string_view> words;
  std::size_t count = 0;
  for (const Record& row : rows) {
    if (j >= row.cells.size() || is_blank(row.cells[j])) continue;
    if (parse_numeral(row.cells[j], 0) || looks_like_time(row.cells[j])) return false;
    words.insert(row.cells[j]);
    ++count;
  }
  return words.size() >= 10 && words.size() < count;
}

}  // namespace

Glimpse glimpse_of(std::span<const Record> rows, std::size_t j) {
  if (may_sort(rows, j)) return Glimpse::order;
  return has_many_categories(rows, j) ? Glimpse::categories : Glimpse::nothing;
}

}  // namespace riskcert
