#include "saved/earlier_use.hpp"

#include <algorithm>
#include <cmath>

#include "core/row_hash.hpp"
#include "engine/prepared.hpp"
#include "features/identifiers.hpp"
#include "results/details.hpp"
#include "table/cells.hpp"
#include "table/column_view.hpp"
#include "table/roles.hpp"
#include "table/spelling.hpp"

namespace riskcert {
namespace {

/// The coordinates of identifiers, which older models kept, and a copy of a row may have changed.
std::vector<bool> identifying_coordinates(const Preprocessor& preprocessor, const Table& table) {
  const std::vector<ColumnEncoding>& columns = preprocessor.encoding().columns;
  if (columns.empty() || table.cells.is_sparse()) return {};
  const std::vector<std::size_t> identifiers = identifiers_in(table);
  const std::vector<std::size_t> places = preprocessor.places_in(table);
  std::vector<bool> marks;
  for (std::size_t k = 0; k < columns.size(); ++k) {
    marks.insert(marks.end(), columns[k].width(),
                 columns[k].is_open || std::ranges::binary_search(identifiers, places[k]));
  }
  return marks;
}

bool holds_rows_of(const Model::State& state, const Table& table, const Matrix& points,
                   const std::vector<std::uint64_t>& hashes, Context& context) {
  const Job job = state.predictor->job();
  if (state.seen && state.seen->overlaps(points, hashes, table, job != Job::detect)) return true;
  if (state.base) return false;
  // Without a sketch, there is still the digest of all its rows.
  if (!state.seen && digest_of(state.classes, hashes, targets_for(job, table, state.classes)) ==
                         state.replay.data_digest)
    return true;
  const Matrix& centres = state.predictor->centres();
  if (centres.rows() == 0) return false;
  const Field data = details_of(state.result)["data"];
  return Sketch::of_some(centres, row_hashes(centres, context),
                         state.recipe.reading > 1
                             ? std::vector<bool>()
                             : identifying_coordinates(state.predictor->preprocessor(), table),
                         data["rows"].count(), 2 * data["repeated_rows"].count())
      .overlaps(points, hashes, table, false);
}

/// The table's groups, and any other column that is called as the model's groups were.
std::vector<Target> group_columns(const Table& table, const std::string& name) {
  const auto is_it = [&](const Column& column) {
    return !name.empty() && name_key(column.name) == name_key(name);
  };
  std::vector<Target> columns;
  for (const auto& [role, column] : table.roles) {
    if (role == Role::group || is_it(column.column)) columns.push_back(column);
  }
  for (const Target& column : table.unused) {
    if (is_it(column.column)) columns.push_back(column);
  }
  for (std::size_t j = 0; j < table.columns.size(); ++j) {
    if (!is_it(table.columns[j])) continue;
    Target& column = columns.emplace_back(Target{table.columns[j]});
    for (std::size_t i = 0; i < table.cells.rows(); ++i)
      column.cells.push_back(cell_at(table.cells, i, j));
  }
  return columns;
}

void refuse_known_groups(const Model::State& state, const Table& table) {
  const std::map<Role, std::string> roles = roles_of(state);
  if (!roles.contains(Role::group) || !state.seen) return;
  for (const Target& column : group_columns(table, roles.at(Role::group))) {
    const std::optional<std::size_t> row = state.seen->row_of_known_group(table, column);
    if (!row) continue;
    fail(place_of(table, *row, column.column), ": a group of this name ",
         state.base ? "chose this model's rule" : "was in this model's training file",
         ", and it would flatter the model; leave out such groups; if recurring names stand for "
         "other ones, give ",
         option::independent);
  }
}

}  // namespace

void refuse_earlier_use(const Model::State& state, const Table& table, const Matrix& points,
                        const std::vector<std::uint64_t>& hashes, const Protocol& protocol,
                        Context& context) {
  for (const Model::State* earlier = &state; earlier != nullptr; earlier = earlier->base.get()) {
    // An assessment that chose nothing has not used its rows up.
    if (earlier->base && !details_of(earlier->result).find("curve")) continue;
    if (holds_rows_of(*earlier, table, points, hashes, context)) {
      fail(table.source, " holds rows that ",
           earlier->base ? "chose this model's rule" : "this model was trained on",
           ", and they would flatter it; give it only fresh rows. To check its own certificate, "
           "use verify");
    }
    if (!protocol.is_independent) refuse_known_groups(*earlier, table);
  }
}

}  // namespace riskcert
