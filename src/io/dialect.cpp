#include "io/dialect.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/names.hpp"
#include "io/selection.hpp"
#include "io/tokenizer.hpp"
#include "riskcert/option_records.hpp"
#include "riskcert/words.hpp"
#include "table/cells.hpp"
#include "table/limits.hpp"
#include "table/numerals.hpp"
#include "table/spelling.hpp"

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

std::vector<Record> split_head(const LineReader& lines, Marks marks) {
  std::vector<Record> records;
  std::optional<Tokenizer> tokenizer(std::in_place, lines.source(), marks);
  bool is_open = false;
  Record record;
  for (const LineReader::KeptLine& line : lines.head()) {
    if (!is_open)
      record = {
          {}, line.number, line.text.starts_with('#'), line.text.find('"') != std::string::npos};
    try {
      is_open = !tokenizer->feed({line.text + '\n', line.number});
      if (is_open) continue;
      for (const auto field : tokenizer->record(0).fields) record.cells.emplace_back(trim(field));
      tokenizer->clear();
    } catch (const Error&) {  // a wrong delimiter or a title; a true fault is met again later
      if (std::cmp_greater_equal(std::ranges::count(line.text, marks.delimiter), kMaxColumns))
        throw;
      tokenizer.emplace(lines.source(), marks);
      is_open = false;
      record.cells = {line.text};
    }
    if (record.is_comment && record.cells[0] != "#" && !record.cells[0].starts_with("# ")) {
      const auto is_number = [](const std::string& cell) {
        return parse_numeral(cell).has_value();
      };
      record.is_comment = std::none_of(record.cells.begin(), record.cells.end(), is_number);
    }
    if (!is_rule(record.cells)) records.push_back(std::exchange(record, {}));
  }
  return records;
}

/// Files that were joined repeat their header, which would make its names look like data.
void drop_repeated_header(std::vector<Record>& head) {
  const auto has_number = [](const Record& record) {
    return std::ranges::any_of(record.cells,
                               [](auto& cell) { return parse_numeral(cell).has_value(); });
  };
  if (head.empty() || has_number(head.front()) || std::ranges::none_of(head, has_number)) return;
  const Record first = head.front();
  std::erase_if(head,
                [&](const Record& r) { return r.line > first.line && r.cells == first.cells; });
}

Dialect try_marks(const LineReader& lines, Marks marks) {
  Dialect dialect{marks, 0, split_head(lines, marks)};
  drop_repeated_header(dialect.head);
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

std::size_t regular_records(const Dialect& dialect) {
  return std::ranges::count(dialect.head, dialect.width, [](auto& r) { return r.cells.size(); });
}

/// A file's first lines, split in whichever way is asked for.
struct Head {
  const LineReader& lines;
  std::string_view quote;

  [[nodiscard]] Dialect split_at(char delimiter) const {
    if (!quote.empty())
      return try_marks(
          lines, {delimiter,
                  Names<Quoting, 3>{&option::quote, {"double", "backslash", "none"}}.parse(quote)});
    Dialect doubled = try_marks(lines, {delimiter});
    const auto has_escape = [](auto& line) { return line.text.find("\\\"") != std::string::npos; };
    if (std::ranges::none_of(lines.head(), has_escape)) return doubled;
    Dialect escaped = try_marks(lines, {delimiter, Quoting::backslash});  // as R writes
    return escaped.width > 1 && regular_records(escaped) > regular_records(doubled) ? escaped
                                                                                    : doubled;
  }
};

/// The share of records that have the usual width, plus the share of their cells that are numbers.
double merit(const Dialect& dialect) {
  if (dialect.width < 2) return 0;
  double records = 0;
  double cells = 0;
  double numbers = 0;
  for (const Record& record : dialect.head) {
    if (record.cells.size() != dialect.width) continue;
    // A wrong delimiter cuts through quoted cells.
    const auto is_cut = [](const std::string& cell) {
      return std::ranges::count(cell, '"') % 2 == 1;
    };
    records += std::ranges::any_of(record.cells, is_cut) ? 0.5 : 1;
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

/// Whether it splits all rows alike, and the commas in nearly all are decimal marks.
bool has_decimal_commas(const Dialect& dialect) {
  const auto is_plain = [](const Record& record) {
    return std::ranges::all_of(record.cells, [](const std::string& cell) {
      const std::size_t comma = cell.find(',');
      return comma == std::string::npos || amounts_in({&cell, 1}, ',', "").has_value();
    });
  };
  return dialect.width > 1 && 10 * regular_records(dialect) >= 9 * dialect.head.size() &&
         2 * static_cast<std::size_t>(std::ranges::count_if(dialect.head, is_plain)) >
             dialect.head.size();
}

Dialect likeliest_dialect(const Head& head) {
  const LineReader& lines = head.lines;
  std::optional<Dialect> best;
  double best_merit = 0;
  for (const char candidate : kDelimiters) {
    const auto has_it = [&](const auto& line) {
      return line.text.find(candidate) != std::string::npos;
    };
    if (std::none_of(lines.head().begin(), lines.head().end(), has_it)) continue;
    if (candidate == ',' && best && has_decimal_commas(*best)) continue;
    Dialect dialect = head.split_at(candidate);
    if (const double its_merit = merit(dialect); its_merit > best_merit) {
      best = std::move(dialect);
      best_merit = its_merit;
    }
  }
  return best ? *std::move(best) : head.split_at(',');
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
    std::set<std::string> cells;
    for (const std::string& cell : record.cells) cells.insert(name_key(cell));
    return record.cells.size() == dialect.width && std::ranges::all_of(wanted, [&](auto name) {
             return !name.empty() && cells.contains(name_key(name));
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
  const Head head{lines, options.quote};
  if (!options.delimiter.empty()) return head.split_at(named_delimiter(options.delimiter));
  Dialect best = likeliest_dialect(head);
  const FileForm earlier = earlier_form(options);
  if (earlier.delimiter != 0 && earlier.delimiter != best.delimiter) {
    Dialect alike = head.split_at(earlier.delimiter);
    if (fitness(alike, options) > fitness(best, options)) return alike;
  }
  if (!could_be_one_column(best)) return best;
  char decimal = decimal_mark(options.decimal);
  if (decimal == 0 && options.like && options.like->columns.size() == 1 && earlier.delimiter != ',')
    decimal = earlier.decimal;

  const auto is_single = [](const Record& r) { return r.cells.size() == 1 && !r.is_comment; };
  if (decimal == ',' || (decimal == '.' && std::ranges::any_of(best.head, is_single)))
    return head.split_at(';');
  if (decimal == 0 && std::ranges::any_of(best.head, is_single)) {
    fail(lines.source(), " could have two columns, or one with commas in its numbers; give ",
         option::delimiter("comma"), ", or ", option::decimal("comma"), " if 1,500 is 1.5, or ",
         option::decimal("point"), " if it is 1500");
  }
  return best;
}

}  // namespace riskcert
