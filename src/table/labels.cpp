#include "table/labels.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

#include "riskcert/option_records.hpp"
#include "table/cells.hpp"
#include "table/limits.hpp"
#include "table/vocabulary.hpp"

namespace riskcert {
namespace {

// Whole numbers are taken for measurements when there are many, with few rows for each.
constexpr std::size_t kManyClasses = 30;
constexpr std::size_t kFewRowsPerClass = 5;

std::string row_name(const Table& table, std::size_t row) {
  return concat(table.source, ", ", line_name(table, row));
}

const Target& target_of(const Table& table) {
  check_shape(table);
  if (!table.target) fail(table.source, " has no target column; give ", option::target);
  return *table.target;
}

[[noreturn]] void fail_as_unlabelled(const Table& table, std::size_t row) {
  const Column& column = table.target->column;
  const bool is_known = !column.name.empty() || column.position > 0;
  const bool is_from_file = !table.lines.empty();
  const bool may_be_default = table.file_columns > 0 && column.position == table.file_columns;
  fail(row_name(table, row), ": the target is missing",
       is_known ? " in " + column_name(column) : "",
       is_declared(column) ? Message()
                           : Message("; an empty cell, NA or ? is no label; if NA is one, give ",
                                     option::missing(kNoWords)),
       is_from_file && may_be_default
           ? Message("; if that last column is not the one to predict, give ", option::target)
           : "",
       is_from_file ? Message("; to leave such rows out, give ", option::skip_unlabelled) : "");
}

Label label_at(const Table& table, const Target& target, std::size_t row) {
  const double cell = target.cells[row];
  if (std::isnan(cell)) fail_as_unlabelled(table, row);
  if (std::isinf(cell)) fail(row_name(table, row), ": the target is infinite");
  if (!target.column.is_text) return {cell};
  if (!is_word_code(cell, target.column)) {
    fail(row_name(table, row), ": ", cell, " is not a position among the target's ",
         target.column.words.size(), " words");
  }
  const auto code = static_cast<std::size_t>(cell);
  if (trim(target.column.words[code]).empty()) fail_as_unlabelled(table, row);
  return label_of(target.column, code);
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
  if (column.is_text && (!column.kind_is_guessed || is_declared(column)) &&
      seen.size() <= kMaxClasses)
    return;
  if (seen.size() <= 2 || !std::holds_alternative<double>(seen.rbegin()->first.value)) return;
  const bool has_fraction = std::any_of(seen.begin(), seen.end(), [](const auto& entry) {
    return std::get<double>(entry.first.value) != std::floor(std::get<double>(entry.first.value));
  });
  const bool is_thin =
      seen.size() > kManyClasses && table.cells.rows() < kFewRowsPerClass * seen.size();
  if (!has_fraction && !is_thin && seen.size() <= kMaxClasses) return;
  fail(table.source, ": the target looks continuous, with ",
       seen.size() > kMaxClasses ? "at least " : "", seen.size(), " different numbers; to predict ",
       "a number use ", instead, ", or check ", option::target);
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
  refuse_case_twins(table, *table.target);

  std::vector<double> rank(seen.size());
  for (const auto& [label, first] : seen) {
    rank[first.order] = static_cast<double>(labels.classes.size());
    labels.classes.push_back(label.name());
  }
  for (double& code : labels.codes) code = rank[static_cast<std::size_t>(code)];
  return labels;
}

std::vector<double> class_codes(const Table& table, const std::vector<std::string>& classes) {
  const Target& target = target_of(table);
  refuse_case_twins(table, target);
  const Vocabulary known(classes, target.column.spelling);
  const std::vector<std::size_t> places = known.find_words(target.column);
  return code_rows(table, [&](const Label& label, std::size_t row) {
    const std::size_t place = target.column.is_text
                                  ? places[static_cast<std::size_t>(target.cells[row])]
                                  : known.find(label.name());
    return place == Vocabulary::kUnknown ? -1.0 : static_cast<double>(place);
  });
}

std::vector<double> numeric_targets(const Table& table, const Message& instead) {
  const Target& target = target_of(table);
  std::vector<double> numbers(target.cells.size());
  const std::optional<Amounts> amounts =
      amounts_in(target.column.words, table.form.decimal, table.source + ", the target");
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    Label label = label_at(table, target, i);
    if (target.column.is_text && amounts && amounts->unit != kBooleanUnit)
      label.value = amounts->values[static_cast<std::size_t>(target.cells[i])];
    if (!std::holds_alternative<double>(label.value)) {
      fail(row_name(table, i), ": the target ", in_quotes(label.name()),
           " is not a number; for classes use ", instead);
    }
    numbers[i] = std::get<double>(label.value);
  }
  return numbers;
}

std::vector<double> targets_for(Job job, const Table& table,
                                const std::vector<std::string>& classes) {
  if (job == Job::classify) return class_codes(table, classes);
  if (job == Job::detect) return std::vector<double>(table.cells.rows());
  std::vector<double> targets = numeric_targets(table);
  for (std::size_t i = 0; i < targets.size(); ++i) {
    if (std::abs(targets[i]) > 1e100)
      fail(table.source, ", ", line_name(table, i), ": the target is beyond 1e100");
  }
  return targets;
}

}  // namespace riskcert
