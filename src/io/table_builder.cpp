#include "io/table_builder.hpp"

#include <algorithm>

#include "table/cells.hpp"
#include "table/limits.hpp"

namespace riskcert {

TableBuilder::TableBuilder(std::string_view source, ColumnSelection selection, DecimalMark& decimal)
    : source_(source), selection_(std::move(selection)), decimal_(&decimal) {
  const auto add_reader = [&](const Pick& pick) {
    const bool is_text = pick.expect == Expect::words || pick.expect == Expect::declared;
    readers_.emplace_back(source, pick, is_text ? decimal.for_text() : decimal.for_numbers());
    fields_.push_back(pick.found.position - 1);
  };
  readers_.reserve(selection_.features.size() + 1 + selection_.roles.size());
  for (Pick& feature : selection_.features) {
    feature.may_have_gaps = true;
    add_reader(feature);
  }
  if (selection_.target) {
    const bool has_answers =
        selection_.roles.contains(Role::prediction) || selection_.roles.contains(Role::score);
    watch(*selection_.target, kMostFractionalClasses, has_answers);
    add_reader(*selection_.target);
  }
  for (const auto& [role, pick] : selection_.roles) {
    if (role == Role::prediction) watch(pick, kMostFractionalClasses, true);
    if (role == Role::subgroup) watch(pick, kMaxClasses, true);
    add_reader(pick);
  }
  for (const Pick& pick : selection_.unused) add_reader(pick);
  others_.resize(readers_.size() - selection_.features.size());
}

void TableBuilder::watch(const Pick& pick, std::size_t most_values, bool is_refused) {
  if (is_declared(pick.column)) return;
  watched_.push_back(
      {readers_.size() - selection_.features.size(), NumberSpellings(most_values), is_refused});
}

void TableBuilder::add_row(std::span<const std::string_view> fields, std::size_t line) {
  const std::size_t features = selection_.features.size();
  const auto read = [&](std::size_t j) { return readers_[j].read(fields[fields_[j]], line); };
  double* row = cells_.extend(features);
  for (std::size_t j = 0; j < features; ++j) row[j] = read(j);
  for (std::size_t k = 0; k < others_.size(); ++k) others_[k].push_back(read(features + k));
  for (Watched& column : watched_)
    column.spellings.add(fields[fields_[features + column.other]],
                         others_[column.other].span().back());
  lines_.push_back(line);
}

bool TableBuilder::is_unlabelled(std::span<const std::string_view> fields) const {
  const std::size_t j = selection_.features.size();
  return selection_.target && readers_[j].is_missing(fields[fields_[j]]);
}

Table TableBuilder::finish(Context& context) && {
  Table table{.source = std::string(source_), .file_columns = selection_.file_columns};
  const std::size_t rows = lines_.size();
  const std::size_t features = selection_.features.size();
  if (rows == 0) return table;
  MarkEvidence marks;
  for (const ColumnReader& reader : readers_) reader.add_evidence(marks);
  decimal_->settle(marks, table);
  const auto finish_column = [&](ColumnReader& reader, Column& column, ColumnReader::Cells cells) {
    if (decimal_->is_as_earlier() && (!reader.is_text() || table.form.is_decimal_given))
      reader.regroup(cells, lines_.span());
    reader.finish(column, cells);
  };
  for (std::size_t j = 0; j < features; ++j) {
    context.check_interrupt();
    Column& column = table.columns.emplace_back(std::move(selection_.features[j].column));
    finish_column(readers_[j], column, {cells_.span().subspan(j), features});
    readers_[j].review_feature(column, table.warnings);
  }
  if (std::ranges::any_of(table.columns, &Column::is_text)) ColumnReader::untag(cells_.span());
  std::size_t other = 0;
  const auto finish_other = [&](Pick& pick) {
    const auto watched = std::ranges::find(watched_, other, &Watched::other);
    if (const auto doubt = watched == watched_.end() ? std::nullopt : watched->spellings.doubt()) {
      std::string message = concat(source_, ", ", column_name(pick.found), ": ", *doubt);
      if (watched->is_refused) fail(message);
      table.warnings.push_back(std::move(message));
    }
    finish_column(readers_[features + other], pick.column, {others_[other].span()});
    ColumnReader::untag(others_[other].span());
    return Target{std::move(pick.column), std::move(others_[other++]).to_vector()};
  };
  if (selection_.target) table.target = finish_other(*selection_.target);
  for (auto& [role, pick] : selection_.roles) table.roles[role] = finish_other(pick);
  for (Pick& pick : selection_.unused) table.unused.push_back(finish_other(pick));
  const std::shared_ptr<const double> cells = std::move(cells_).release();
  table.cells = Matrix::view(rows, features, cells.get(), cells);
  table.lines = std::move(lines_).to_vector();
  return table;
}

}  // namespace riskcert
