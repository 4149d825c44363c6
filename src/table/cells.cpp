#include "table/cells.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "core/random.hpp"
#include "riskcert/message.hpp"
#include "table/roles.hpp"

namespace riskcert {
namespace {

constexpr std::size_t kQuotedBytes = 60;
constexpr std::string_view kNoBreakSpace = "\xC2\xA0";

bool continues_a_character(char byte) { return (static_cast<unsigned char>(byte) >> 6U) == 2; }

unsigned small_letter(unsigned code) {
  const auto is_in = [code](unsigned first, unsigned last) {
    return first <= code && code <= last;
  };
  if (is_in(0xC0, 0xD6) || is_in(0xD8, 0xDE) || is_in(0x391, 0x3AB) || is_in(0x410, 0x42F)) {
    return code + 0x20;
  }
  if (is_in(0x400, 0x40F)) return code + 0x50;
  if (is_in(0x100, 0x12F) || is_in(0x132, 0x137) || is_in(0x14A, 0x177)) return code | 1U;
  if (is_in(0x139, 0x148) || is_in(0x179, 0x17E)) return code + code % 2;
  return code;
}

}  // namespace

std::string_view trim(std::string_view text) {
  for (std::size_t before = text.size() + 1; text.size() < before;) {
    before = text.size();
    if (text.starts_with(' ') || text.starts_with('\t')) text.remove_prefix(1);
    if (text.ends_with(' ') || text.ends_with('\t')) text.remove_suffix(1);
    if (text.starts_with(kNoBreakSpace)) text.remove_prefix(kNoBreakSpace.size());
    if (text.ends_with(kNoBreakSpace)) text.remove_suffix(kNoBreakSpace.size());
  }
  return text;
}

std::string fold_case(std::string_view text) {
  std::string folded(text);
  for (std::size_t i = 0; i < folded.size(); ++i) {
    const unsigned lead = static_cast<unsigned char>(folded[i]);
    if (lead >= 'A' && lead <= 'Z') folded[i] = static_cast<char>(lead - 'A' + 'a');
    if ((lead >> 5U) != 6 || i + 1 == folded.size()) continue;  // those alphabets take two bytes
    const unsigned tail = static_cast<unsigned char>(folded[i + 1]);
    const unsigned code = small_letter(((lead & 0x1FU) << 6U) | (tail & 0x3FU));
    folded[i] = static_cast<char>(0xC0U | (code >> 6U));
    folded[++i] = static_cast<char>(0x80U | (code & 0x3FU));
  }
  return folded;
}

std::optional<double> finite_number(std::string_view text) {
  const std::optional<double> number = parse_number(text);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

std::string spell_number(double number) {
  const bool is_whole = number == std::floor(number) && std::abs(number) < 0x1p63;
  return is_whole ? concat(static_cast<std::int64_t>(number)) : concat(number);
}

std::string category_name(std::string_view word) {
  const std::optional<double> number = finite_number(trim(word));
  return number ? spell_number(*number) : std::string(trim(word));
}

std::string in_quotes(std::string_view text) {
  std::size_t size = std::min(text.size(), kQuotedBytes);
  while (size > 0 && size < text.size() && continues_a_character(text[size])) --size;
  std::string shown(text.substr(0, size));
  std::replace_if(
      shown.begin(), shown.end(), [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  return concat('"', shown, size < text.size() ? "..." : "", '"');
}

std::string stored_name(const Column& column) {
  return column.name.empty() && column.position > 0 ? concat(column.position) : column.name;
}

std::string some_of(const std::vector<std::string>& words) {
  constexpr std::size_t kListedWords = 5;
  std::string list;
  for (std::size_t k = 0; k < std::min(words.size(), kListedWords); ++k)
    add_to_list(list, in_quotes(words[k]));
  return words.size() > kListedWords ? list + ", ..." : list;
}

std::string column_name(const Column& column) {
  return concat("column ", column.name.empty() ? concat(column.position) : in_quotes(column.name));
}

std::string column_argument(const Column& column) {
  constexpr std::size_t kLongestTypedName = 200;
  const bool can_be_typed = !column.name.empty() && column.name.size() <= kLongestTypedName &&
                            column.name.find('\0') == std::string::npos;
  return can_be_typed ? column.name : concat(column.position);
}

Column column_heading(const Table& table, std::size_t j) {
  if (table.columns.empty()) return {.position = j + 1};
  const Column& column = table.columns[j];
  return {.name = column.name,
          .is_text = column.is_text,
          .position = column.position == 0 ? j + 1 : column.position};
}

std::string line_name(const Table& table, std::size_t row) {
  return row < table.lines.size() ? concat("line ", table.lines[row]) : concat("row ", row + 1);
}

std::string cell_name(const Table& table, std::size_t row, std::size_t j) {
  return concat(
      table.source, ", ", line_name(table, row), ", ",
      table.cells.is_sparse() ? concat("index ", j) : column_name(column_heading(table, j)));
}

void fail_as_infinite(const Table& table, std::size_t row, std::size_t j) {
  fail(cell_name(table, row, j), ": the value is infinite");
}

void check_shape(const Table& table) {
  const Matrix& cells = table.cells;
  if (!table.columns.empty() && table.columns.size() != cells.columns()) {
    fail(table.source, " has ", cells.columns(), " columns, but describes ", table.columns.size());
  }
  if (!table.lines.empty() && table.lines.size() != cells.rows()) {
    fail(table.source, " has ", cells.rows(), " rows, but ", table.lines.size(), " line numbers");
  }
  if (table.target && table.target->cells.size() != cells.rows()) {
    fail(table.source, " has ", cells.rows(), " rows, but ", table.target->cells.size(),
         " targets");
  }
  for (const auto& [role, column] : table.roles) {
    if (column.cells.size() != cells.rows())
      fail(table.source, " has ", cells.rows(), " rows, but ", option_of(role), " has ",
           column.cells.size());
  }
  if (cells.is_sparse() && std::any_of(table.columns.begin(), table.columns.end(),
                                       [](const Column& column) { return column.is_text; })) {
    fail(table.source, " is sparse, so it cannot have text columns");
  }
}

bool is_word_code(double cell, const Column& column) {
  return cell >= 0 && cell < static_cast<double>(column.words.size()) && cell == std::floor(cell);
}

std::size_t word_code(const Table& table, std::size_t row, std::size_t j) {
  const double cell = table.cells.row(row).values[j];
  if (!is_word_code(cell, table.columns[j])) {
    fail(cell_name(table, row, j), ": ", cell, " is not a position among the column's ",
         table.columns[j].words.size(), " words");
  }
  return static_cast<std::size_t>(cell);
}

bool has_names(std::span<const Column> columns) {
  return std::any_of(columns.begin(), columns.end(),
                     [](const Column& column) { return !column.name.empty(); });
}

std::vector<std::size_t> match_names(std::span<const Column> wanted, std::span<const Column> found,
                                     std::string_view source) {
  std::unordered_map<std::string_view, std::vector<std::size_t>> unused;
  for (std::size_t j = found.size(); j-- > 0;) unused[found[j].name].push_back(j);
  std::vector<std::size_t> places;
  for (const Column& column : wanted) {
    std::vector<std::size_t>& spellings = unused[column.name];
    if (spellings.empty()) {
      const auto twin = std::ranges::find(
          found, fold_case(column.name), [](const Column& other) { return fold_case(other.name); });
      const bool has_twin = twin != found.end() && twin->name != column.name;
      fail(source, " has no ", column_name(column), ", which the model was trained on",
           has_twin ? concat("; ", in_quotes(twin->name), " differs in case") : "");
    }
    places.push_back(spellings.back());
    spellings.pop_back();
  }
  for (const Column& column : wanted) {
    if (!unused[column.name].empty()) {
      fail(source, " has more columns named ", in_quotes(column.name), " than the model");
    }
  }
  return places;
}

std::vector<std::size_t> find_columns(const std::vector<Column>& wanted, const Table& table) {
  if (has_names(wanted) && has_names(table.columns)) {
    return match_names(wanted, table.columns, table.source);
  }
  if (table.cells.columns() != wanted.size()) {
    fail(table.source, " has ", table.cells.columns(), " feature columns, but the model was ",
         "trained on ", wanted.size());
  }
  return first_indices(wanted.size());
}

}  // namespace riskcert
