// Tables whose cells are set apart by commas, semicolons, tabs, bars or spaces.
#include <algorithm>
#include <array>
#include <utility>

#include "io/false_rows.hpp"
#include "io/formats.hpp"
#include "io/header.hpp"
#include "io/records.hpp"
#include "table/cells.hpp"
#include "table/numerals.hpp"

namespace riskcert {
namespace {

using Fields = std::span<const std::string_view>;

struct Layout {
  std::vector<Column> columns;
  /// Fields that only a spare delimiter makes. They must be empty in every row.
  std::vector<std::size_t> margins;
  /// The fields up to the last column; a row may stop there.
  std::size_t needed_fields = 0;
  std::size_t widest = 0;

  [[nodiscard]] bool fits(Fields fields) const {
    return fields.size() >= needed_fields && fields.size() <= widest;
  }
};

bool is_index_name(std::string_view name) { return name.empty() || name == "Unnamed: 0"; }

bool is_asked_for(const Column& column, const ReadOptions& options) {
  const auto names_it = [&](const std::string& argument) {
    return !argument.empty() &&
           (name_key(argument) == name_key(column.name) || argument == concat(column.position));
  };
  const auto is_it = [&](const Column& known) {
    return known.name == column.name && known.position == column.position;
  };
  if (const std::optional<Schema>& model = options.like; model && has_names(model->columns)) {
    if (is_it(model->columns[0]) || (model->target && is_it(*model->target))) return true;
  }
  const auto lists_it = [&](const std::vector<std::string>& items) {
    return std::ranges::any_of(listed_columns(items, [](auto) { return false; }), names_it);
  };
  return names_it(options.target) || lists_it(options.ignore) || lists_it(options.categorical) ||
         std::ranges::any_of(options.roles,
                             [&](const auto& role) { return names_it(role.second); });
}

Layout lay_out(const Dialect& dialect, Header& header, const ReadOptions& options) {
  const auto is_unused = [&](std::size_t j) {
    const auto is_empty = [j](const Record& r) {
      return j >= r.cells.size() || r.cells[j].empty();
    };
    return (header.names.empty() || header.names[j].empty()) &&
           std::ranges::all_of(std::span(dialect.head).subspan(header.first_row), is_empty);
  };
  Layout layout;
  layout.needed_fields = layout.widest = dialect.width;
  // Without names, an empty column of a later file may be one of the model's, with gaps.
  const std::size_t fewest =
      options.like && header.names.empty()
          ? std::max(options.like->file_columns, options.like->columns.size())
          : 0;
  while (layout.needed_fields > fewest && is_unused(layout.needed_fields - 1)) {
    --layout.needed_fields;
  }
  for (std::size_t j = 0; j < dialect.width; ++j) {
    if (j >= layout.needed_fields || (!header.names.empty() && is_unused(j))) {
      layout.margins.push_back(j);
      continue;
    }
    Column column{.kind_is_guessed = true, .position = j + 1};
    if (!header.names.empty()) column.name = header.names[j];
    if (!header.names.empty() && layout.columns.empty() && is_index_name(column.name) &&
        !is_asked_for(column, options)) {
      header.warnings.push_back(
          concat("column ", j + 1, " has no name, so it is taken for row names and left out"));
    } else {
      layout.columns.push_back(std::move(column));
    }
  }
  return layout;
}

/// A line such as "# note" that is not shaped like a row.
bool is_remark(Fields fields, const Layout& layout) {
  return !layout.fits(fields) && fields[0].starts_with('#') &&
         (fields.size() == 1 || fields[0] == "#" || fields[0].starts_with("# "));
}

void check_width(Fields fields, const Layout& layout, std::string_view source, std::size_t line) {
  if (!layout.fits(fields)) {
    fail_at(source, line, "the row has ", count_of(fields.size(), "cell"), ", but the table has ",
            layout.needed_fields, " columns");
  }
  for (const std::size_t j : layout.margins) {
    if (j >= fields.size() || is_blank(fields[j])) continue;
    fail_at(source, line, "column ", j + 1, " holds ", in_quotes(fields[j]),
            ", but has no name and is empty in the rows above");
  }
}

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
    may_repeat_header_ = has_decorations_ && std::ranges::any_of(header_.names, [](auto& name) {
                           return !name.empty() && !parse_numeral(name);
                         });
    // With no title above them, empty rows before the first full one are rows too.
    first_line_ =
        header_line_ > 0 ? header_line_ : (header_.first_row == 0 ? 1 : head_.front().line);
    latest_line_ = first_line_ - 1;
  }

  [[nodiscard]] std::size_t first_line() const { return first_line_; }

  void add(const SplitRecord& record) {
    const auto& [fields, line, last_line] = record;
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
    if (!is_empty && is_decoration(fields)) return;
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

  /// A rule of dashes, or the header again, as where files were joined.
  [[nodiscard]] bool is_decoration(Fields fields) const {
    if (!has_decorations_ || (!fields[0].empty() && is_digit(fields[0][0]))) return false;
    const auto is_name = [](std::string_view cell, const std::string& name) {
      return cell.size() == name.size() && small_letters(cell) == small_letters(name);
    };
    return is_rule(fields) ||
           (may_repeat_header_ && std::ranges::equal(fields, header_.names, is_name));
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
  bool may_repeat_header_ = false;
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
