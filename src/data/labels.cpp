#include "data/labels.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>
#include <variant>

#include "core/options.hpp"
#include "data/cells.hpp"
#include "data/limits.hpp"

namespace riskcert {
namespace {

/// A variant orders numbers before words, as `Labels::classes` does.
using Label = std::variant<double, std::string>;

// Whole numbers are taken for measurements when there are many, with few rows for each.
constexpr std::size_t kManyClasses = 30;
constexpr std::size_t kFewRowsPerClass = 5;

Label label_of_word(std::string_view word) {
  word = trim(word);
  if (const std::optional<double> number = finite_number(word)) return *number;
  return std::string(word);
}

std::string spelling(const Label& label) {
  if (const std::string* word = std::get_if<std::string>(&label)) return *word;
  return spell_number(std::get<double>(label));
}

std::string row_name(const Table& table, std::size_t row) {
  return concat(table.source, ", ", line_name(table, row));
}

const Target& target_of(const Table& table) {
  check_shape(table);
  if (!table.target) fail(table.source, " has no target column; give ", option::target);
  return *table.target;
}

Label label_at(const Table& table, const Target& target, std::size_t row) {
  const double cell = target.cells[row];
  if (std::isnan(cell)) {
    const bool is_known = !target.column.name.empty() || target.column.position > 0;
    fail(row_name(table, row), ": the target is missing",
         is_known ? " in " + column_name(target.column) : "",
         "; an empty cell, NA or ? is no label");
  }
  if (std::isinf(cell)) fail(row_name(table, row), ": the target is infinite");
  if (!target.column.is_text) return cell;
  if (!is_word_code(cell, target.column)) {
    fail(row_name(table, row), ": ", cell, " is not a position among the target's ",
         target.column.words.size(), " words");
  }
  const std::string& word = target.column.words[static_cast<std::size_t>(cell)];
  if (trim(word).empty()) fail(row_name(table, row), ": the target is missing");
  return label_of_word(word);
}

/// For each row, `code(label, row)`, which is asked once for each different cell.
template <class Code>
std::vector<double> code_rows(const Table& table, const Code& code) {
  const Target& target = target_of(table);
  std::unordered_map<double, double> known;
  std::vector<double> codes(target.cells.size());
  for (std::size_t i = 0; i < codes.size(); ++i) {
    const auto [place, is_new] = known.try_emplace(target.cells[i]);
    if (is_new) place->second = code(label_at(table, target, i), i);
    codes[i] = place->second;
  }
  return codes;
}

struct Sighting {
  std::size_t order = 0;
  std::size_t row = 0;
};
using Sightings = std::map<Label, Sighting>;

void refuse_measurements(const Table& table, const Sightings& seen, const Message& instead) {
  const Column& column = table.target->column;
  if (column.is_text && !column.kind_is_guessed && seen.size() <= kMaxClasses) return;  // declared
  if (seen.size() <= 2 || !std::holds_alternative<double>(seen.rbegin()->first)) return;
  const bool has_fraction = std::any_of(seen.begin(), seen.end(), [](const auto& entry) {
    return std::get<double>(entry.first) != std::floor(std::get<double>(entry.first));
  });
  const bool is_thin =
      seen.size() > kManyClasses && table.cells.rows() < kFewRowsPerClass * seen.size();
  if (!has_fraction && !is_thin && seen.size() <= kMaxClasses) return;
  fail(table.source, ": the target looks continuous, with ",
       seen.size() > kMaxClasses ? "at least " : "", seen.size(), " different numbers; to predict ",
       "a number use ", instead, ", or check ", option::target);
}

void refuse_twins(const Table& table, const Sightings& seen) {
  std::map<std::string, const Sightings::value_type*> by_small_letters;
  for (const auto& entry : seen) {
    const auto [twin, is_new] = by_small_letters.emplace(fold_case(spelling(entry.first)), &entry);
    if (is_new) continue;
    fail(table.source, ": the labels ", in_quotes(spelling(twin->second->first)), " (",
         line_name(table, twin->second->second.row), ") and ", in_quotes(spelling(entry.first)),
         " (", line_name(table, entry.second.row), ") differ only in case; spell them alike, or ",
         "more differently if they are two classes");
  }
}

}  // namespace

Labels class_labels(const Table& table, const Message& instead) {
  Sightings seen;
  Labels labels;
  labels.codes = code_rows(table, [&](const Label& label, std::size_t row) {
    const Sighting first = seen.emplace(label, Sighting{seen.size(), row}).first->second;
    if (seen.size() > kMaxClasses) {
      refuse_measurements(table, seen, instead);
      fail(row_name(table, row), ": the target is over the limit of ", kMaxClasses,
           " classes; check ", option::target);
    }
    return static_cast<double>(first.order);
  });
  refuse_measurements(table, seen, instead);
  refuse_twins(table, seen);

  std::vector<double> rank(seen.size());
  for (const auto& [label, first] : seen) {
    rank[first.order] = static_cast<double>(labels.classes.size());
    labels.classes.push_back(spelling(label));
  }
  for (double& code : labels.codes) code = rank[static_cast<std::size_t>(code)];
  return labels;
}

std::vector<double> class_codes(const Table& table, const std::vector<std::string>& classes) {
  std::map<Label, double> exact;
  std::map<std::string, std::string_view> by_small_letters;
  for (std::size_t c = 0; c < classes.size(); ++c) {
    exact.emplace(label_of_word(classes[c]), static_cast<double>(c));
    by_small_letters.emplace(fold_case(trim(classes[c])), classes[c]);
  }
  return code_rows(table, [&](const Label& label, std::size_t row) {
    if (const auto known = exact.find(label); known != exact.end()) return known->second;
    const auto twin = by_small_letters.find(fold_case(spelling(label)));
    if (twin == by_small_letters.end()) return -1.0;
    fail(row_name(table, row), ": the label ", in_quotes(spelling(label)),
         " differs only in case from the model's class ", in_quotes(twin->second));
  });
}

std::vector<double> numeric_targets(const Table& table, const Message& instead) {
  const Target& target = target_of(table);
  std::vector<double> numbers(target.cells.size());
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const Label label = label_at(table, target, i);
    if (!std::holds_alternative<double>(label)) {
      fail(row_name(table, i), ": the target ", in_quotes(spelling(label)),
           " is not a number; for classes use ", instead);
    }
    numbers[i] = std::get<double>(label);
  }
  return numbers;
}

}  // namespace riskcert
