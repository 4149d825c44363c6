// Weka's ARFF files. Their quotes and backslash escapes are not CSV's. Their declarations govern:
// a value is a number or a word as its attribute says, and only a bare ? is missing.
#include <algorithm>
#include <set>

#include "io/formats.hpp"
#include "table/cells.hpp"
#include "table/limits.hpp"

namespace riskcert {
namespace {

/// Takes the words of one line from its front.
class ArffScanner {
 public:
  ArffScanner(std::string_view source, const Line& line)
      : source_(source), rest_(line.text), line_(line.number) {}

  /// Whether only a comment is left, or nothing.
  bool is_at_end() {
    skip_blanks();
    return rest_.empty() || rest_[0] == '%';
  }

  bool take(char mark) {
    if (is_at_end() || rest_[0] != mark) return false;
    rest_.remove_prefix(1);
    return true;
  }

  /// A quoted word, or the text up to one of `stops`.
  std::string word(std::string_view stops = ",}% \t{") {
    skip_blanks();
    if (rest_.starts_with('\'') || rest_.starts_with('"')) return quoted_word();
    const std::string_view text = rest_.substr(0, rest_.find_first_of(stops));
    rest_.remove_prefix(text.size());
    return std::string(trim(text));
  }

  /// Empty if it is missing.
  std::string value() {
    skip_blanks();
    const bool is_bare = rest_.starts_with('?');
    std::string text = word(",}%\t");
    return is_bare && text == "?" ? "" : text;
  }

  template <class... Parts>
  [[noreturn]] void reject(const Parts&... parts) const {
    fail_at(source_, line_, parts...);
  }

 private:
  void skip_blanks() {
    rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_not_of(" \t")));
  }

  std::string quoted_word() {
    std::string text;
    for (std::size_t k = 1; k < rest_.size(); ++k) {
      if (rest_[k] == rest_[0]) {
        rest_.remove_prefix(k + 1);
        return text;
      }
      const bool is_escape = rest_[k] == '\\' && k + 1 < rest_.size();
      const char c = rest_[is_escape ? ++k : k];
      const std::size_t control = is_escape ? std::string_view("ntr").find(c) : std::string::npos;
      text += control == std::string::npos ? c : "\n\t\r"[control];
    }
    reject("a quotation mark is never closed");
  }

  std::string_view source_;
  std::string_view rest_;
  std::size_t line_;
};

struct Attributes {
  std::vector<Column> columns;
  /// What a sparse row means by leaving a column out.
  std::vector<std::string> zeros;
};

/// From a pattern of Java's SimpleDateFormat to one of strptime.
std::string date_format_of(std::string_view pattern) {
  std::string format;
  bool is_quoted = false;
  while (!pattern.empty()) {
    const char letter = pattern[0];
    const std::size_t run = std::min(pattern.find_first_not_of(letter), pattern.size());
    const std::size_t place =
        is_quoted ? std::string_view::npos : std::string_view("yMdHhmsSaEZXz").find(letter);
    if (letter == '\'') {
      is_quoted = !is_quoted;
    } else if (place == std::string_view::npos) {
      format.append(run, letter);
    } else {
      format += concat('%', letter == 'y' && run == 2
                                ? 'y'
                                : (letter == 'M' && run > 2 ? 'b' : "YmdHIMSfpazzZ"[place]));
    }
    pattern.remove_prefix(run);
  }
  return format;
}

void read_attribute(ArffScanner& scanner, Attributes& attributes) {
  if (attributes.columns.size() == kMaxColumns) {
    scanner.reject("over the limit of ", kMaxColumns, " columns");
  }
  Column column{.name = std::string(trim(scanner.word(" \t{"))),
                .is_text = true,
                .position = attributes.columns.size() + 1,
                .declared = Declared::kind};
  std::string& zero = attributes.zeros.emplace_back();
  if (scanner.take('{')) {
    column.declared = Declared::values;
    std::vector<std::string> values{scanner.value()};
    while (scanner.take(',')) values.push_back(scanner.value());
    zero = values.front();
    std::set<std::string_view> listed{""};
    for (const std::string& value : values) {
      if (listed.insert(value).second) column.words.push_back(value);
    }
    if (!scanner.take('}')) scanner.reject("the list of values has no closing }");
  } else {
    const std::string type = small_letters(scanner.word());
    column.is_text = type == "string" || type == "date";
    if (!column.is_text && type != "numeric" && type != "real" && type != "integer") {
      scanner.reject("the attribute type ", in_quotes(type), " is not numeric, real, integer, ",
                     "string, date or a list of values");
    }
    if (!column.is_text) zero += '0';
    if (type == "date" && !scanner.is_at_end()) column.date_format = date_format_of(scanner.word());
  }
  attributes.columns.push_back(std::move(column));
}

Attributes read_attributes(LineReader& lines) {
  Attributes attributes;
  while (const std::optional<Line> line = lines.next()) {
    ArffScanner scanner(lines.source(), *line);
    if (scanner.is_at_end()) continue;
    const std::string keyword = small_letters(scanner.word());
    if (keyword == "@data") {
      if (!scanner.is_at_end()) scanner.reject("the rows must start on the line after @data");
      return attributes;
    }
    if (keyword == "@attribute") {
      read_attribute(scanner, attributes);
    } else if (keyword != "@relation") {
      scanner.reject(in_quotes(keyword), " stands where @attribute or @data should");
    }
  }
  fail(lines.source(), " has no @data line");
}

void read_dense_row(ArffScanner& scanner, std::vector<std::string>& cells) {
  std::size_t count = 0;
  for (; count == 0 || scanner.take(',') || !scanner.is_at_end(); ++count) {
    if (count == cells.size() || scanner.take('}')) {
      scanner.reject("the row has more than the ", cells.size(), " declared values");
    }
    cells[count] = scanner.value();
  }
  if (count < cells.size()) {
    scanner.reject("the row has ", count, " values, but ", cells.size(), " are declared");
  }
}

/// After the opening brace of {index value, ...}.
void read_sparse_row(ArffScanner& scanner, std::vector<std::string>& cells) {
  std::set<std::size_t> given;
  while (!scanner.take('}')) {
    const std::string text = scanner.word();
    std::size_t index = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), index);
    if (error != std::errc() || end != text.data() + text.size() || index >= cells.size() ||
        !given.insert(index).second) {
      scanner.reject(in_quotes(text), " is not a new index from 0 to ", cells.size() - 1);
    }
    cells[index] = scanner.value();
    scanner.take(',');
  }
  if (!scanner.is_at_end()) scanner.reject("nothing may follow a sparse row, not even a weight");
}

/// Refuses the values that a nominal attribute lacks. One that is only spelled otherwise, as 1.0
/// for 1, is respelled.
class NominalCheck {
 public:
  explicit NominalCheck(const Column& attribute)
      : attribute_(&attribute),
        exact_(attribute.words.begin(), attribute.words.end()),
        vocabulary_(attribute.words, Spelling::exact) {}

  void apply(std::vector<std::string>& cells, const ArffScanner& scanner) const {
    std::string& cell = cells[attribute_->position - 1];
    if (cell.empty() || exact_.contains(cell)) return;
    const std::size_t place = vocabulary_.find(cell);
    if (place == Vocabulary::kUnknown && !trim(cell).empty() && trim(cell) != "?")
      scanner.reject(in_quotes(cell), " is not a declared value of ", column_name(*attribute_));
    cell = place == Vocabulary::kUnknown ? "" : attribute_->words[place];
  }

 private:
  const Column* attribute_;
  std::set<std::string_view> exact_;
  Vocabulary vocabulary_;
};

std::vector<NominalCheck> checks_for(const ColumnSelection& selection,
                                     const Attributes& attributes) {
  std::vector<NominalCheck> checks;
  const auto add = [&](const Pick& pick) {
    const Column& attribute = attributes.columns[pick.found.position - 1];
    if (attribute.declared == Declared::values) checks.emplace_back(attribute);
  };
  std::ranges::for_each(selection.features, add);
  if (selection.target) add(*selection.target);
  for (const auto& [role, pick] : selection.roles) add(pick);
  return checks;
}

}  // namespace

bool is_arff(const LineReader& lines) {
  for (const LineReader::KeptLine& line : lines.head()) {
    const std::string start = small_letters(trim(line.text).substr(0, 10));
    if (!start.starts_with('%')) return start.starts_with("@relation") || start == "@attribute";
  }
  return false;
}

Table read_arff(LineReader& lines, Reading& reading) {
  const Attributes attributes = read_attributes(lines);
  const ColumnSelection selection =
      select_columns(attributes.columns, reading.options, lines.source());
  const std::vector<NominalCheck> checks = checks_for(selection, attributes);
  RowSink sink(lines.source(), selection, {'.', 0, {}}, reading);
  std::vector<std::string> cells(attributes.columns.size());
  std::vector<std::string_view> fields;
  std::size_t expanded_cells = 0;
  while (const std::optional<Line> line = lines.next()) {
    ArffScanner scanner(lines.source(), *line);
    if (scanner.is_at_end()) continue;
    if (scanner.take('{')) {
      reading.context.check_interrupt();
      expanded_cells += cells.size();
      if (expanded_cells > kMaxExpandedCells) {
        scanner.reject("sparse ARFF rows are over the limit of ", kMaxExpandedCells,
                       " cells; save them as a LIBSVM file");
      }
      cells = attributes.zeros;
      read_sparse_row(scanner, cells);
    } else {
      read_dense_row(scanner, cells);
    }
    for (const NominalCheck& check : checks) check.apply(cells, scanner);
    fields.assign(cells.begin(), cells.end());
    sink.add(fields, line->number);
  }
  Table table = sink.finish();
  table.form.is_decimal_given = false;  // the format has it, and no option said so
  return table;
}

}  // namespace riskcert
