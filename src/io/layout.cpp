#include "io/layout.hpp"

#include <algorithm>

#include "io/selection.hpp"
#include "table/cells.hpp"
#include "table/spelling.hpp"

namespace riskcert {
namespace {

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

}  // namespace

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

}  // namespace riskcert
