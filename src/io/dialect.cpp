#include "io/dialect.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "io/numerals.hpp"
#include "io/selection.hpp"
#include "io/tokenizer.hpp"
#include "riskcert/option_records.hpp"
#include "table/cells.hpp"
#include "table/limits.hpp"

namespace riskcert {
namespace {

/// In order of preference: a comma is the likeliest to stand inside another delimiter's cells.
constexpr std::string_view kDelimiters = "\t;|, ";

char named_delimiter(std::string_view option) {
  if (option == "comma") return ',';
  if (option == "semicolon") return ';';
  if (option == "tab" || option == "\\t") return '\t';
  if (option == "space") return ' ';
  if (option.size() == 1 && option.find_first_of("\"\r\n") == std::string::npos) return option[0];
  fail(option::delimiter, " is ", in_quotes(option),
       ", but must be comma, semicolon, tab, space or one character");
}

std::vector<Record> split_head(const LineReader& lines, char delimiter) {
  std::vector<Record> records;
  std::optional<Tokenizer> tokenizer(std::in_place, lines.source(), delimiter);
  bool is_open = false;
  Record record;
  for (const LineReader::KeptLine& line : lines.head()) {
    if (!is_open) record = {{}, line.number, line.text.starts_with('#')};
    try {
      is_open = !tokenizer->feed({line.text + '\n', line.number});
      if (is_open) continue;
      for (const auto field : tokenizer->record(0).fields) record.cells.emplace_back(trim(field));
      tokenizer->clear();
    } catch (const Error&) {  // a wrong delimiter or a title; a true fault is met again later
      if (std::cmp_greater_equal(std::ranges::count(line.text, delimiter), kMaxColumns)) throw;
      tokenizer.emplace(lines.source(), delimiter);
      is_open = false;
      record.cells = {line.text};
    }
    if (record.is_comment && record.cells[0] != "#" && !record.cells[0].starts_with("# ")) {
      const auto is_number = [](const std::string& cell) {
        return parse_numeral(cell).has_value();
      };
      record.is_comment = std::none_of(record.cells.begin(), record.cells.end(), is_number);
    }
    if (record.filled_cells() > 0) records.push_back(std::exchange(record, {}));
  }
  return records;
}

Dialect try_delimiter(const LineReader& lines, char delimiter) {
  Dialect dialect{.delimiter = delimiter, .head = split_head(lines, delimiter)};
  std::map<std::size_t, double> votes;
  for (const Record& record : dialect.head) {
    // Comments and titles count only when there is little else.
    votes[record.cells.size()] += record.is_comment ? 1e-6 : (record.cells.size() == 1 ? 0.5 : 1);
  }
  for (const Record& record : dialect.head) {
    if (votes[record.cells.size()] > votes[dialect.width]) dialect.width = record.cells.size();
  }
  return dialect;
}

/// The share of records that have the usual width, plus the share of their cells that are numbers.
double merit(const Dialect& dialect) {
  if (dialect.width < 2) return 0;
  double records = 0;
  double cells = 0;
  double numbers = 0;
  for (const Record& record : dialect.head) {
    if (record.cells.size() != dialect.width) continue;
    ++records;
    for (const std::string& cell : record.cells) {
      cells += is_missing_word(cell) ? 0 : 1;
      numbers += parse_numeral(cell) ? 1 : 0;
    }
  }
  const double numeric = numbers / std::max(cells, 1.0);
  const double regular = records / static_cast<double>(dialect.head.size());
  // Any prose splits at spaces, so they come last unless they give mostly numbers.
  return (dialect.delimiter == ' ' && numeric <= 0.5 ? 0.1 : 1) * (regular + numeric);
}

/// Whether rows such as "1,5" may be single numbers rather than pairs.
bool could_be_one_column(const Dialect& dialect) {
  const auto is_one_number = [](const Record& record) {
    const std::optional<Numeral> numeral =
        parse_numeral(record.cells[0] + ',' + record.cells.back(), ',');
    return record.cells.size() == 1 || (record.cells.size() == 2 && numeral);
  };
  return dialect.delimiter == ',' && dialect.width == 2 &&
         std::ranges::all_of(dialect.head, is_one_number);
}

Dialect likeliest_dialect(const LineReader& lines) {
  std::optional<Dialect> best;
  double best_merit = 0;
  for (const char candidate : kDelimiters) {
    const auto has_it = [&](const auto& line) {
      return line.text.find(candidate) != std::string::npos;
    };
    if (std::none_of(lines.head().begin(), lines.head().end(), has_it)) continue;
    Dialect dialect = try_delimiter(lines, candidate);
    if (const double its_merit = merit(dialect); its_merit > best_merit) {
      best = std::move(dialect);
      best_merit = its_merit;
    }
  }
  return best ? *std::move(best) : try_delimiter(lines, ',');
}

/// 2 if a record holds the names of all the columns that are wanted, 1 if the rows are as wide as
/// they should be, and otherwise 0.
int fitness(const Dialect& dialect, const ReadOptions& options) {
  std::vector<std::string_view> wanted(options.numeric.begin(), options.numeric.end());
  for (const auto& [role, name] : options.roles) wanted.push_back(name);
  if (options.like) {
    for (const Column& column : options.like->columns) wanted.push_back(column.name);
  }
  const auto holds_them = [&](const Record& record) {
    const std::set<std::string_view> cells(record.cells.begin(), record.cells.end());
    return record.cells.size() == dialect.width && std::ranges::all_of(wanted, [&](auto name) {
             return !name.empty() && cells.contains(name);
           });
  };
  if (!wanted.empty() && std::ranges::any_of(dialect.head, holds_them)) return 2;
  if (dialect.width < 2 || !options.like) return dialect.width < 2 ? 0 : 1;
  const std::size_t whole = options.like->file_columns;
  return dialect.width == whole || dialect.width + 1 == whole ||
                 dialect.width == options.like->columns.size()
             ? 1
             : 0;
}

}  // namespace

std::size_t Record::filled_cells() const {
  return cells.size() - static_cast<std::size_t>(std::count(cells.begin(), cells.end(), ""));
}

Dialect find_dialect(const LineReader& lines, const ReadOptions& options) {
  if (!options.delimiter.empty()) return try_delimiter(lines, named_delimiter(options.delimiter));
  Dialect best = likeliest_dialect(lines);
  const FileForm earlier = earlier_form(options);
  if (earlier.delimiter != 0 && earlier.delimiter != best.delimiter) {
    Dialect alike = try_delimiter(lines, earlier.delimiter);
    if (fitness(alike, options) > fitness(best, options)) return alike;
  }
  if (!could_be_one_column(best)) return best;
  char decimal = decimal_mark(options.decimal);
  if (decimal == 0 && options.like && options.like->columns.size() == 1 && earlier.delimiter != ',')
    decimal = earlier.decimal;
  if (decimal == ',') return try_delimiter(lines, ';');
  const auto is_single = [](const Record& r) { return r.cells.size() == 1 && !r.is_comment; };
  if (decimal == 0 && std::ranges::any_of(best.head, is_single)) {
    fail(lines.source(), " could have two columns, or one with decimal commas; give ",
         option::delimiter("comma"), " or ", option::decimal("comma"));
  }
  return best;
}

}  // namespace riskcert
