// Tables whose cells are set apart by commas, semicolons, tabs, bars or spaces.
#include <algorithm>
#include <array>
#include <bitset>
#include <set>
#include <utility>

#include "io/false_rows.hpp"
#include "io/formats.hpp"
#include "io/layout.hpp"
#include "io/records.hpp"
#include "table/cells.hpp"
#include "table/numerals.hpp"

namespace riskcert {
namespace {

/// Tells the rows from whatever else stands between them, and loses none.
class RowReader {
 public:
  RowReader(LineReader& lines, const Dialect& dialect, Header header, Reading& reading)
      : lines_(lines),
        reading_(reading),
        header_(std::move(header)),
        layout_(lay_out(dialect, header_, reading.options)),
        head_(std::span(dialect.head).subspan(header_.first_row)),
        sink_(lines.source(),
              select_columns(layout_.columns, reading.options, lines.source(), head_),
              {decimal_mark(reading.options.decimal), dialect.width > 1 ? dialect.delimiter : '\0',
               earlier_form(reading.options)},
              reading),
        strays_(dialect, head_),
        is_current_(reading.options.rules > 1),
        is_one_column_(layout_.needed_fields == 1 && is_current_),
        header_line_(header_.names.empty() ? 0 : dialect.head[header_.first_row - 1].line) {
    const auto has_number = [](const Record& row) {
      return parse_numeral(row.cells[0]).has_value();
    };
    // In a lone column of words, any word is a row.
    has_decorations_ = is_current_ && (!is_one_column_ || std::ranges::any_of(head_, has_number));
    if (std::ranges::any_of(header_.names,
                            [](auto& name) { return !name.empty() && !parse_numeral(name); })) {
      for (const std::string& name : header_.names) {
        names_.insert(small_letters(name));
        name_sizes_.set(name.size() % name_sizes_.size());
      }
    }
    const auto note_values = [&](const std::vector<std::string>& cells) {
      for (const std::string& cell : cells) {
        if (!cell.empty() && is_rule(std::array{cell})) dashed_values_.insert(cell);
      }
    };
    note_values(form_of(reading.options).missing.value_or(std::vector<std::string>()));
    for (const Record& row : head_) note_values(row.cells);
    // With no title above them, empty rows before the first full one are rows too.
    first_line_ =
        header_line_ > 0 ? header_line_ : (header_.first_row == 0 ? 1 : head_.front().line);
    latest_line_ = first_line_ - 1;
  }

  [[nodiscard]] std::size_t first_line() const { return first_line_; }

  void add(const SplitRecord& record) {
    const auto& [fields, line, last_line] = record;
    if (fields.empty()) return;  // only tabs, where those count as spaces
    // The usual row: one full line that starts with a number, straight below another.
    if (line == latest_line_ + 1 && line == last_line && is_after_row_ &&
        fields.size() == layout_.widest && !fields[0].empty() && is_digit(fields[0][0])) {
      latest_line_ = line;
      ++rows_;
      return sink_.add(fields, line);
    }
    is_after_row_ = false;
    if (is_one_column_) add_blank_lines(line);
    latest_line_ = last_line;
    if (line == header_line_ || is_remark(fields, layout_)) return;
    if (last_line == lines_.unfinished_line() && lines_.is_log() && !is_whole(fields)) return;
    const bool is_empty = std::ranges::all_of(fields, is_blank);
    if (is_empty && !is_one_column_) {
      if (!reading_.options.keeps_empty_rows) ++pending_empty_rows_;
      if (reading_.options.keeps_empty_rows && layout_.fits(fields)) empty_lines_.push_back(line);
      return;
    }
    if (!is_empty && may_be_decoration(fields[0]) && is_decoration(fields, line)) return;
    if (last_line > line && is_current_ && reading_.options.quote.empty() &&
        strays_.hide_rows(record))
      fail_at(lines_.source(), line, "quotation marks make one row of the lines up to ", last_line,
              ", which look like rows of their own; give ", option::quote("none"),
              " if they are, or ", option::quote("double"), " if they are one");
    check_width(fields, layout_, lines_.source(), line);
    if (reading_.options.keeps_empty_rows) {
      add_empty_rows();
      has_gaps_ = has_gaps_ || std::ranges::any_of(layout_.columns, [&](const Column& column) {
                    return record.fields[column.position - 1].empty();
                  });
    }
    totals_.note(fields[0], line);
    empty_rows_ += std::exchange(pending_empty_rows_, 0);
    ++rows_;
    sink_.add(fields, line);
    is_after_row_ =
        layout_.margins.empty() && !lines_.is_log() && !reading_.options.keeps_empty_rows;
    if (lines_.is_log()) latest_cell_ = fields.back();
  }

  Table finish() && {
    // An editor may leave a few blank lines at the end; but a writer of blank rows leaves them
    // anywhere.
    const std::size_t trailing = lines_.lines_read() - latest_line_;
    if (is_one_column_ && lines_.unfinished_line() == 0 &&
        (blank_lines_ > 0 || trailing > kSpareLines))
      add_blank_lines(lines_.lines_read() + 1);
    if (single_gaps_ >= kSpareLines * 4 && single_gaps_ + 1 >= rows_)
      fail(lines_.source(),
           " has one column, and every second line is blank; delete those lines or, if they are "
           "rows, write NA in them");
    refuse_many_empty_rows();
    // Several below a table that has no gap are a spreadsheet's margin.
    if (has_gaps_ || empty_lines_.size() == 1 || rows_ == 0) add_empty_rows();
    empty_rows_ += empty_lines_.size();
    Table table = sink_.finish();
    if (is_current_) totals_.refuse(table);
    table.warnings.insert(table.warnings.begin(), header_.warnings.begin(), header_.warnings.end());
    if (empty_rows_ > 0)
      table.warnings.push_back(
          concat("rows whose cells are all empty were skipped: ", empty_rows_));
    if (is_one_column_ && blank_lines_ == 0 && trailing > 0 && !lines_.is_log())
      table.warnings.emplace_back(
          "blank lines at the end were skipped; if they are rows, write NA in them");
    return table;
  }

 private:
  static constexpr std::size_t kSpareLines = 3;

  /// In a file of one column, a blank line is a row.
  void add_blank_lines(std::size_t end) {
    constexpr std::array<std::string_view, 1> kEmpty{""};
    single_gaps_ += end == latest_line_ + 2 ? 1 : 0;
    for (; latest_line_ + 1 < end; ++blank_lines_) sink_.add(kEmpty, ++latest_line_);
  }

  void add_empty_rows() {
    if (empty_lines_.empty()) return;
    const std::vector<std::string_view> blanks(layout_.widest);
    for (const std::size_t line : std::exchange(empty_lines_, {})) sink_.add(blanks, line);
    has_gaps_ = true;
  }

  [[nodiscard]] bool may_be_decoration(std::string_view first) const {
    return has_decorations_ && (first.empty() || !is_digit(first[0])) &&
           (name_sizes_[first.size() % name_sizes_.size()] || is_rule(std::array{first}));
  }

  /// A rule of dashes, or the header again, as where files were joined.
  [[nodiscard]] bool is_decoration(Fields fields, std::size_t line) const {
    if (is_rule(fields)) {
      const auto is_value = [&](std::string_view cell) { return dashed_values_.contains(cell); };
      return std::ranges::none_of(fields, is_value) &&
             (!is_one_column_ || rows_ == 0 || fields[0][0] == '`');
    }
    const auto is_name = [&](std::string_view cell) {
      return names_.contains(small_letters(cell));
    };
    if (fields.size() != header_.names.size() || !std::ranges::all_of(fields, is_name))
      return false;
    if (std::ranges::equal(fields, header_.names, {}, small_letters, small_letters)) return true;
    if (std::set(fields.begin(), fields.end()).size() < names_.size()) return false;
    fail_at(lines_.source(), line,
            "the header comes again with its columns in another order; join the files by their "
            "columns' names");
  }

  /// Whether the last line of a log, which has no end yet, is a row.
  [[nodiscard]] bool is_whole(Fields fields) const {
    return layout_.fits(fields) &&
           sink_.builder().is_familiar(fields.size() - 1, fields.back(), latest_cell_);
  }

  /// A few are a spreadsheet's spacing. More may be cases that went wrong.
  void refuse_many_empty_rows() {
    if (!is_current_ || empty_rows_ <= 2 * kSpareLines || 50 * empty_rows_ <= rows_) return;
    if (!reading_.options.skip_unlabelled)
      fail(lines_.source(), " has ", empty_rows_,
           " rows whose cells are all empty; delete them if they are only spacing; if they are "
           "cases without a label, give ",
           option::skip_unlabelled);
    reading_.unlabelled += std::exchange(empty_rows_, 0);
  }

  LineReader& lines_;
  Reading& reading_;
  Header header_;
  Layout layout_;
  std::span<const Record> head_;
  RowSink sink_;
  StrayQuotes strays_;
  Totals totals_;
  /// The first rules of reading took every full line for a row, and no other.
  bool is_current_;
  bool is_one_column_;
  bool has_decorations_ = false;
  /// In small letters. Their sizes spare most rows a search.
  std::set<std::string> names_;
  std::bitset<64> name_sizes_;
  /// Dashes that stand for a value in other rows, and so draw no rule.
  std::set<std::string, std::less<>> dashed_values_;
  std::size_t header_line_;
  std::size_t first_line_ = 0;
  std::size_t latest_line_ = 0;
  std::string latest_cell_;
  std::size_t rows_ = 0;
  std::size_t blank_lines_ = 0;
  std::size_t single_gaps_ = 0;
  /// Those above the latest row, and those below it.
  std::size_t empty_rows_ = 0;
  std::size_t pending_empty_rows_ = 0;
  /// The empty rows below the latest, if those are kept.
  std::vector<std::size_t> empty_lines_;
  bool has_gaps_ = false;
  /// Whether the latest record was a row, and the next one needs no notes.
  bool is_after_row_ = false;
};

}  // namespace

Table read_delimited(LineReader& lines, Reading& reading) {
  const ReadOptions& options = reading.options;
  const Dialect dialect = find_dialect(lines, options);
  if (dialect.head.empty() ||
      (options.is_log && lines.unfinished_line() == dialect.head.front().line)) {
    for_each_record(lines, dialect, 0, reading.context,
                    [](const SplitRecord&) {});  // for a bad quote
    return {};
  }
  Header header = find_header(dialect, options, lines.source());
  if (header.names.empty() && header.first_row == dialect.head.size()) return {};
  RowReader rows(lines, dialect, std::move(header), reading);
  for_each_record(lines, dialect, rows.first_line(), reading.context,
                  [&](const SplitRecord& record) { rows.add(record); });
  return std::move(rows).finish();
}

}  // namespace riskcert
