#include "io/false_rows.hpp"

#include <array>
#include <cmath>
#include <utility>

#include "table/numerals.hpp"

namespace riskcert {
namespace {

// With less to tell rows from prose, a cell must have this many lines that pass for rows.
constexpr std::size_t kManyLines = 10;
constexpr std::size_t kMostTotals = 200;
constexpr std::size_t kFewestSummed = 10;

struct Matches {
  std::size_t columns = 0;
  std::size_t sums = 0;
  std::size_t means = 0;
};

/// In how many columns a row is, to this share, the sum or the mean of those from `first` to `end`.
Matches matches_of(const Table& table, std::size_t row, std::size_t first, std::size_t end,
                   double tolerance) {
  Matches found;
  const auto check = [&](const Column& column, const auto& cell_at) {
    const double value = cell_at(row);
    if (column.is_text || !column.words.empty() || !std::isfinite(value) || value == 0) return;
    double sum = 0;
    double count = 0;
    double largest = 0;
    for (std::size_t i = first; i < end; ++i) {
      if (std::isnan(cell_at(i))) continue;
      sum += cell_at(i);
      largest = std::max(largest, std::abs(cell_at(i)));
      ++count;
      if (tolerance < 1e-6 && 3 * largest > std::abs(value)) return;  // it might be an ordinary row
    }
    ++found.columns;
    found.sums += count > 1 && std::abs(sum - value) <= tolerance * std::abs(value) ? 1 : 0;
    found.means +=
        count > 1 && std::abs(sum / count - value) <= 10 * tolerance * std::abs(value) ? 1 : 0;
  };
  for (std::size_t j = 0; j < table.columns.size(); ++j)
    check(table.columns[j], [&](std::size_t i) { return table.cells.row(i).values[j]; });
  const auto check_other = [&](const Target& other) {
    check(other.column, [&](std::size_t i) { return other.cells[i]; });
  };
  if (table.target) check_other(*table.target);
  for (const auto& [role, other] : table.roles) check_other(other);
  return found;
}

}  // namespace

StrayQuotes::StrayQuotes(const Dialect& dialect, std::span<const Record> rows)
    : delimiter_(dialect.delimiter), shapes_(dialect.width) {
  std::vector<const Record*> plain;
  std::size_t quoted = 0;
  for (const Record& row : rows) {
    if (row.cells.size() == dialect.width && !row.has_quotes) plain.push_back(&row);
    quoted += row.has_quotes ? 1 : 0;
  }
  bool is_telling = false;
  for (std::size_t j = 0; j < shapes_.size() && !plain.empty(); ++j) {
    Shape& shape = shapes_[j];
    shape.is_numeric = std::ranges::all_of(plain, [&](const Record* row) {
      return is_missing_word(row->cells[j]) || parse_numeral(row->cells[j]);
    });
    for (std::size_t i = 0; i < plain.size() && !shape.is_numeric; ++i)
      shape.words.insert(plain[i]->cells[j]);
    if (5 * shape.words.size() > plain.size()) shape.words.clear();
    is_telling = is_telling || shape.is_numeric || !shape.words.empty();
  }
  // A program that quotes other cells quoted this one too.
  if (!is_telling || quoted > 2) fewest_lines_ = kManyLines;
}

bool StrayQuotes::is_row(std::string_view line, std::size_t quoted) const {
  if (std::cmp_not_equal(1 + std::ranges::count(line, delimiter_), shapes_.size())) return false;
  for (std::size_t j = 0; j < shapes_.size(); ++j) {
    const std::size_t end = std::min(line.find(delimiter_), line.size());
    const std::string_view cell = trim(line.substr(0, end));
    line.remove_prefix(std::min(end + 1, line.size()));
    const Shape& shape = shapes_[j];
    if (shape.is_numeric && !is_missing_word(cell) && !parse_numeral(cell)) return false;
    if (j != quoted && !shape.words.empty() && !shape.words.contains(cell)) return false;
  }
  return true;
}

bool StrayQuotes::hide_rows(const SplitRecord& record) const {
  std::string text;
  std::size_t quoted = 0;
  for (std::size_t j = 0; j < record.fields.size(); ++j) {
    if (record.fields[j].find('\n') != std::string_view::npos) quoted = j;
    text.append(j > 0 ? 1 : 0, delimiter_).append(record.fields[j]);
  }
  // In a lone column, any line of prose would pass.
  if (shapes_.size() == 1 && !shapes_[0].is_numeric && shapes_[0].words.empty()) return false;
  std::size_t lines = 0;
  std::size_t rows = 0;
  for (std::size_t first = 0, end = 0; end != std::string::npos; first = end + 1, ++lines) {
    end = text.find('\n', first);
    const bool is_outer = (first == 0 || end == std::string::npos) && shapes_.size() > 1;
    rows += is_row(std::string_view{text}.substr(first, end - first),
                   is_outer ? quoted : shapes_.size())
                ? 1
                : 0;
  }
  return lines >= fewest_lines_ && 5 * rows >= 4 * lines;
}

void Totals::note(std::string_view first_cell, std::size_t line) {
  if (first_cell.size() < 3 || first_cell.size() > 12 || named_.size() > kMostTotals ||
      std::string_view("TtGgSsMmAa").find(first_cell[0]) == std::string_view::npos)
    return;
  std::string word = small_letters(trim(first_cell));
  if (word.ends_with(':')) word.pop_back();
  constexpr std::array<std::string_view, 11> kNames{"mean",        "average",  "total", "totals",
                                                    "grand total", "subtotal", "sum",   "summe",
                                                    "gesamt",      "totaal",   "totale"};
  if (const auto* name = std::ranges::find(kNames, word); name != kNames.end())
    named_.push_back({line, name - kNames.begin() < 2});
}

void Totals::refuse(const Table& table) const {
  const std::size_t rows = table.cells.rows();
  const auto refuse_row = [&](std::size_t row) {
    fail_at(table.source, table.lines[row],
            "this looks like a row of totals, which is no case; delete it. If it is a case, rename "
            "it and move it up");
  };
  std::size_t first = 0;
  for (const auto [line, is_mean] : named_.size() > kMostTotals ? std::vector<Named>() : named_) {
    const std::size_t row = std::ranges::lower_bound(table.lines, line) - table.lines.begin();
    if (row == rows || table.lines[row] != line) continue;
    const Matches found = matches_of(table, row, first, row, 1e-3);
    const bool is_last =
        row + 1 == rows && named_.size() == 1 && rows > (is_mean ? kFewestSummed : 2);
    if (is_mean ? is_last && 2 * found.means > found.columns
                : is_last || (2 * found.sums > found.columns && row >= first + 3))
      refuse_row(row);
    first = row + 1;
  }
  if (rows <= kFewestSummed) return;
  if (matches_of(table, rows - 1, 0, rows - 1, 1e-9).sums > 0) refuse_row(rows - 1);
  const bool is_named = named_.size() == 1 && named_[0].line == table.lines[0];
  if (matches_of(table, 0, 1, rows, is_named ? 1e-3 : 1e-9).sums > 0) refuse_row(0);
}

}  // namespace riskcert
