// Tables whose cells are set apart by commas, semicolons, tabs, bars or spaces.
#include <algorithm>
#include <set>
#include <utility>

#include "io/formats.hpp"
#include "io/header.hpp"
#include "io/numerals.hpp"
#include "io/records.hpp"
#include "io/table_builder.hpp"
#include "table/cells.hpp"
#include "table/times.hpp"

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
    return !argument.empty() && (argument == column.name || argument == concat(column.position));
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

/// How a spreadsheet's row of sums begins.
bool is_summary(std::string_view first_cell) {
  if (first_cell.empty() || first_cell[0] < 'A') return false;
  first_cell = trim(first_cell);
  if (first_cell.substr(0, 1).find_first_of("TtGgSsMmAa") != 0) return false;  // spares the copy
  const std::string word = fold_case(first_cell);
  return word == "total" || word == "totals" || word == "grand total" || word == "sum" ||
         word == "mean" || word == "average";
}

/// Two stray quotation marks make one cell of all the rows between them.
bool hides_a_row(Fields fields, const Dialect& dialect) {
  return std::ranges::any_of(fields, [&](std::string_view cell) {
    return std::cmp_greater_equal(1 + std::ranges::count(cell, dialect.delimiter), dialect.width);
  });
}

/// Whether the first rows are in the order of column j: as numbers that go one way, or as values
/// that each fill one run. Times and row numbers explain no order, so they do not count.
bool may_sort(std::span<const Record> rows, std::size_t j) {
  std::vector<double> numbers;
  std::set<std::string_view> values;
  std::string_view previous;
  std::size_t runs = 0;
  for (const Record& row : rows) {
    if (j >= row.cells.size() || (runs > 0 && row.cells[j] == previous)) continue;
    previous = row.cells[j];
    ++runs;
    values.insert(previous);
    if (const std::optional<Numeral> numeral = parse_numeral(previous, 0))
      numbers.push_back(numeral->value);
  }
  if (values.size() < runs || looks_like_time(previous)) return false;
  if (runs < rows.size() * 9 / 10) return true;
  return 2 * numbers.size() > runs &&
         numbers.back() - numbers.front() + 1 != static_cast<double>(rows.size()) &&
         (std::ranges::is_sorted(numbers) || std::ranges::is_sorted(numbers, std::greater()));
}

/// Whether column j holds ten or more different words in the first rows, some of which recur.
bool has_many_categories(std::span<const Record> rows, std::size_t j) {
  std::set<std::string_view> words;
  std::size_t count = 0;
  for (const Record& row : rows) {
    if (j >= row.cells.size() || is_blank(row.cells[j])) continue;
    if (parse_numeral(row.cells[j], 0) || looks_like_time(row.cells[j])) return false;
    words.insert(row.cells[j]);
    ++count;
  }
  return words.size() >= 10 && words.size() < count;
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

}  // namespace

Table read_delimited(LineReader& lines, const ReadOptions& options, const Parts& parts,
                     std::size_t& unlabelled, Context& context) {
  const std::string& source = lines.source();
  const Dialect dialect = find_dialect(lines, options);
  Header header = dialect.head.empty() ? Header{} : find_header(dialect, options, source);
  const bool has_rows = header.first_row < dialect.head.size();
  if (!has_rows) {  // a bad quote is the likelier cause, if there is one
    for_each_record(lines, dialect.delimiter, 0, context, [](const SplitRecord&) {});
    return {};
  }
  const Layout layout = lay_out(dialect, header, options);
  const ColumnSelection selection =
      select_columns(layout.columns, options, source, [&](std::size_t position) {
        const auto head = std::span(dialect.head).subspan(header.first_row);
        if (may_sort(head, position - 1)) return Glimpse::order;
        return has_many_categories(head, position - 1) ? Glimpse::categories : Glimpse::nothing;
      });
  DecimalMark decimal(decimal_mark(options.decimal), dialect.width > 1 ? dialect.delimiter : '\0',
                      earlier_form(options));
  TableBuilder builder(source, selection, decimal);

  std::size_t empty_rows = 0;
  std::size_t summary_line = 0;
  std::optional<std::string> long_cell;
  const auto add_record = [&](const SplitRecord& record) {
    const auto& [fields, line, last_line] = record;
    if (std::ranges::all_of(fields, is_blank)) {
      ++empty_rows;
    } else if (!is_remark(fields, layout)) {
      check_width(fields, layout, source, line);
      if (options.skip_unlabelled && builder.is_unlabelled(fields)) {
        ++unlabelled;
        return;
      }
      if (builder.rows() == parts.rows)
        parts.take(std::exchange(builder, {source, selection, decimal}).finish(context));
      builder.add_row(fields, line);
      if (!long_cell && last_line > line && hides_a_row(fields, dialect)) {
        long_cell = concat("lines ", line, " to ", last_line,
                           " are read as one row, because quotation marks enclose them; remove "
                           "those if they are strays");
      }
      if (summary_line == 0 && is_summary(fields[0])) summary_line = line;
    }
  };
  for_each_record(lines, dialect.delimiter, dialect.head[header.first_row].line, context,
                  add_record);

  Table table = std::move(builder).finish(context);
  table.warnings.insert(table.warnings.begin(), header.warnings.begin(), header.warnings.end());
  if (!table.lines.empty() && table.lines.back() == summary_line) {
    table.warnings.push_back(
        concat("line ", summary_line,
               " looks like a row of totals, but is read as data; delete it if it is one"));
  }
  if (long_cell) table.warnings.push_back(*long_cell);
  if (empty_rows > 0 && options.like) {
    table.warnings.push_back(concat("rows whose cells are all empty were skipped: ", empty_rows));
  }
  return table;
}

}  // namespace riskcert
