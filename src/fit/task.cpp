#include "fit/task.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "table/cells.hpp"
#include "table/vocabulary.hpp"

namespace riskcert {
namespace {

constexpr std::size_t kFewValues = 10;
constexpr std::size_t kManyValues = 100;
constexpr std::size_t kFewRowsPerValue = 5;

/// The rows with each number as their target.
using RowsByValue = std::map<double, std::vector<std::size_t>>;

struct Sums {
  double total = 0;
  double squares = 0;
  /// Of each value's total squared, over its rows.
  double between = 0;
  /// Of the cell times the target's centred rank.
  double along = 0;
};

/// Whether the features move with the target's order. Of the variance that the values explain
/// beyond chance, a straight line in their rank explains 1 / (values - 1) if they are mere codes.
bool is_ordered(const Table& table, const RowsByValue& by_value, double rows) {
  std::map<std::size_t, Sums> columns;
  double before = 0;
  double rank_squares = 0;
  for (const auto& [value, members] : by_value) {
    const auto count = static_cast<double>(members.size());
    const double rank = before + count / 2 - rows / 2;
    before += count;
    rank_squares += count * rank * rank;
    std::map<std::size_t, double> totals;
    for (const std::size_t i : members) {
      const Matrix::Row row = table.cells.row(i);
      for (std::size_t e = 0; e < row.values.size(); ++e) {
        const std::size_t j = row.column(e);
        if (!std::isfinite(row.values[e]) || (j < table.columns.size() && table.columns[j].is_text))
          continue;
        totals[j] += row.values[e];
        columns[j].squares += row.values[e] * row.values[e];
      }
    }
    for (const auto& [j, total] : totals) {
      Sums& sums = columns[j];
      sums.total += total;
      sums.between += total * total / count;
      sums.along += total * rank;
    }
  }
  double by_line = 0;
  double by_values = 0;
  for (const auto& [j, sums] : columns) {
    const double centre = sums.total * sums.total / rows;
    const double variance = sums.squares - centre;
    if (!(variance > 1e-12 * sums.squares)) continue;
    by_line += sums.along * sums.along / rank_squares / variance - 1 / rows;
    by_values +=
        (sums.between - centre) / variance - static_cast<double>(by_value.size() - 1) / rows;
  }
  return !(by_line < 0.3 * by_values);
}

}  // namespace

Task guess_task(const Table& table, std::span<const std::size_t> rows) {
  const Column& column = table.target->column;
  if (column.is_text && !column.kind_is_guessed) return Task::classify;
  RowsByValue by_value;
  std::set<double> words;
  for (const std::size_t i : rows) {
    const double cell = table.target->cells[i];
    if (!std::isfinite(cell)) continue;  // refused later, with its line
    const std::optional<double> number =
        column.is_text && is_word_code(cell, column)
            ? finite_number(trim(column.words[static_cast<std::size_t>(cell)]))
            : cell;
    number ? by_value[*number].push_back(i) : static_cast<void>(words.insert(cell));
  }
  const std::size_t values = by_value.size();
  // A stray word among many numbers is a slip, which a regression will name.
  if (values <= 2 || (!words.empty() && values <= std::max(kFewValues, words.size())))
    return Task::classify;
  const bool has_fraction = std::ranges::any_of(
      by_value, [](const auto& entry) { return entry.first != std::floor(entry.first); });
  if (is_declared(column) || has_fraction || (values > 5 && rows.size() < 2 * values))
    return Task::regress;
  if (values <= kFewValues) return Task::classify;
  return values > kManyValues || rows.size() < kFewRowsPerValue * values ||
                 is_ordered(table, by_value, static_cast<double>(rows.size()))
             ? Task::regress
             : Task::classify;
}

}  // namespace riskcert
