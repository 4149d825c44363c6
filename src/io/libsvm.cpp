// LIBSVM and SVMlight files: label [qid:n] index:value ... [# comment]
#include <algorithm>
#include <cmath>
#include <limits>

#include "io/column_reader.hpp"
#include "io/formats.hpp"
#include "io/growing_array.hpp"
#include "io/selection.hpp"
#include "riskcert/option_records.hpp"
#include "table/cells.hpp"
#include "table/limits.hpp"
#include "table/numerals.hpp"
#include "table/roles.hpp"

namespace riskcert {
namespace {

using SparseEntry = std::pair<std::uint32_t, double>;

std::string_view without_comment(std::string_view line) { return line.substr(0, line.find('#')); }

/// Removes and returns the first run of characters that are not blanks.
std::string_view take_token(std::string_view& text) {
  const auto is_blank = [](char c) { return c == ' ' || c == '\t'; };
  const auto* const begin = std::find_if_not(text.begin(), text.end(), is_blank);
  const auto* const end = std::find_if(begin, text.end(), is_blank);
  text = {end, text.end()};
  return {begin, end};
}

bool is_pair(std::string_view token) {
  const std::size_t colon = token.find(':');
  return colon != std::string_view::npos &&
         token.find_first_of(":;|", colon + 1) == std::string_view::npos &&
         (token.starts_with("qid:") || parse_number(token.substr(0, colon)));
}

SparseEntry parse_entry(std::string_view token, std::string_view source, std::size_t line) {
  std::uint64_t index = 0;
  const auto [colon, error] = std::from_chars(token.begin(), token.end(), index);
  if (error == std::errc::invalid_argument || colon == token.end() || *colon != ':') {
    fail_at(source, line, in_quotes(token), " is not a LIBSVM index:value pair; if the file is a ",
            "table, give ", option::delimiter);
  }
  if (error != std::errc() || index > kMaxSparseIndex) {
    fail_at(source, line, in_quotes(token), " is over the limit of ", kMaxSparseIndex,
            " for an index");
  }
  const std::string_view text(colon + 1, token.end());
  std::optional<double> value = parse_number(text);
  if (!text.empty() && !value && is_missing_word(text)) {
    value = std::numeric_limits<double>::quiet_NaN();
  }
  if (!value || std::isinf(*value)) {
    fail(source, ", line ", line, ", index ", index, ": ", in_quotes(text),
         value ? " is infinite" : " is not a number");
  }
  return {static_cast<std::uint32_t>(index), *value};
}

void parse_entries(const Line& line, std::string_view source, std::vector<SparseEntry>& entries) {
  entries.clear();
  std::string_view text = line.text;
  for (auto token = take_token(text); !token.empty(); token = take_token(text)) {
    if (!token.starts_with("qid:")) entries.push_back(parse_entry(token, source, line.number));
  }
  if (!std::ranges::is_sorted(entries, {}, &SparseEntry::first)) {
    std::ranges::sort(entries, {}, &SparseEntry::first);
  }
  const auto twin = std::ranges::adjacent_find(entries, {}, &SparseEntry::first);
  if (twin != entries.end()) fail_at(source, line.number, "index ", twin->first, " is given twice");
}

/// Removes the label from the front of the line. It is empty if the line has none.
std::string_view take_label(Line& line, std::string_view source) {
  std::string_view rest = line.text;
  const std::string_view label = take_token(rest);
  if (label.find(':') != std::string_view::npos) return {};
  if (label.find(',') != std::string_view::npos) {
    fail_at(source, line.number, in_quotes(label), " is several labels, but a row must have one");
  }
  line.text = rest;
  return label;
}

void check_options(const ReadOptions& options, std::string_view source) {
  const auto refuse = [&](const OptionSpec& option) {
    fail(option, " does not apply to ", source, ", a LIBSVM file, whose label comes first and ",
         "whose columns have no names");
  };
  if (!options.target.empty() && options.target != "none") refuse(option::target);
  if (!options.where.empty()) refuse(option::where);
  if (!options.ignore.empty()) refuse(option::ignore);
  if (!options.categorical.empty()) refuse(option::categorical);
  if (!options.roles.empty()) refuse(option_of(options.roles.begin()->first));
}

}  // namespace

bool is_libsvm(const LineReader& lines) {
  for (const LineReader::KeptLine& line : lines.head()) {
    std::string_view text = without_comment(line.text);
    const std::string_view label = take_token(text);
    if (is_pair(label) && label.find(',') == std::string_view::npos) return true;
    const bool is_label_list = label.find_first_not_of("0123456789,") == std::string_view::npos;
    if (label.find_first_of(",;|") != std::string_view::npos && !is_label_list) return false;
    int pairs_less_others = 0;
    if (trim(text).empty()) continue;  // a row of zeros, or a comment
    for (auto token = take_token(text); !token.empty(); token = take_token(text)) {
      // A decimal comma is refused later, by name. Other commas mark a table with times in it.
      const bool is_entry =
          is_pair(token) &&
          (token.find(',') == std::string_view::npos ||
           (parse_number(label) && parse_numeral(token.substr(token.find(':') + 1), ',')));
      pairs_less_others += is_entry ? 1 : -1;
    }
    return pairs_less_others > 0;
  }
  return false;
}

Table read_libsvm(LineReader& lines, Reading& reading) {
  const ReadOptions& options = reading.options;
  const std::string& source = lines.source();
  check_options(options, source);
  const bool wants_target = options.target.empty();
  Pick label_pick{.found = {.name = "label"},
                  .column = {.name = "label"},
                  .expect = options.like ? Expect::anything : Expect::one_kind};
  ColumnReader label_reader(source, label_pick, {.given = '.'});
  GrowingArray<double> labels;
  GrowingArray<std::size_t> line_numbers;
  GrowingArray<std::size_t> starts;
  GrowingArray<std::uint32_t> indices;
  GrowingArray<double> values;
  std::vector<SparseEntry> entries;
  std::size_t width = 0;
  bool has_labels = false;
  starts.push_back(0);
  while (std::optional<Line> line = lines.next()) {
    line->text = trim(without_comment(line->text));
    if (line->text.empty()) continue;
    const std::string_view label = take_label(*line, source);
    if (options.skip_unlabelled && wants_target && label_reader.is_missing(label)) {
      ++reading.unlabelled;
      continue;
    }
    has_labels = has_labels || !label.empty();
    if (wants_target) labels.push_back(label_reader.read(label, line->number));
    parse_entries(*line, source, entries);
    for (const auto& [index, value] : entries) {
      indices.push_back(index);
      values.push_back(value);
      width = std::max(width, std::size_t{index} + 1);
    }
    starts.push_back(values.size());
    line_numbers.push_back(line->number);
  }

  Table table{
      .cells = Matrix::sparse(width, std::move(starts).to_vector(), std::move(indices).to_vector(),
                              std::move(values).to_vector()),
      .source = source,
      .lines = std::move(line_numbers).to_vector(),
      .form = form_of(options)};
  if (wants_target && has_labels) {
    if (const std::optional<Example> word = label_reader.stray_word({labels.span()}))
      label_reader.fail_as_word(*word);
    label_reader.finish(label_pick.column, {labels.span()});
    ColumnReader::untag(labels.span());
    table.target = Target{std::move(label_pick.column), std::move(labels).to_vector()};
  }
  return table;
}

}  // namespace riskcert
