#include "programs/scenarios.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "riskcert/message.hpp"
#include "table/cells.hpp"

namespace riskcert {
namespace programs {
namespace {

std::vector<std::size_t> find_columns(const Program::Form& form, const Table& table) {
  std::multimap<std::string_view, std::size_t> by_name;
  for (const Column& column : table.columns) by_name.emplace(column.name, by_name.size());
  std::vector<std::size_t> places;
  for (const std::string& name : form.columns) {
    if (by_name.count(name) > 1) fail(table.source, " has two columns named ", in_quotes(name));
    const std::size_t place =
        by_name.contains(name) ? by_name.find(name)->second : find_name(table.columns, name);
    if (place == table.columns.size() ||
        (!by_name.contains(name) &&
         std::ranges::count(form.columns, table.columns[place].name) > 0)) {
      fail(form.source, ": ", form.column_places[places.size()], " names ", in_quotes(name),
           ", which is neither a variable nor a column of ", table.source);
    }
    places.push_back(place);
  }
  return places;
}

double scenario_cell(const Table& table, std::size_t row, std::size_t j) {
  double cell = table.cells.row(row).values[j];
  if (std::isnan(cell))
    fail(cell_name(table, row, j),
         " is missing, but the program needs it. Each row is one scenario, so the columns must be "
         "equally long: fill the cell in, or remove the row");
  if (table.columns[j].is_text) {
    const std::string& word = table.columns[j].words[word_code(table, row, j)];
    const std::optional<double> number = finite_number(word);
    if (!number) fail(cell_name(table, row, j), " is ", in_quotes(word), ", but must be a number");
    cell = *number;
  }
  if (std::abs(cell) > kMaxMagnitude) fail(cell_name(table, row, j), " is beyond ", kMaxMagnitude);
  return cell + 0.0;  // turns -0 into 0, so that scenarios which compare equal are identical
}

double derived_cell(const Input& input, std::span<const double> earlier, const Table& table,
                    std::size_t row) {
  double base = 0;
  for (const Term& term : input.base) base += term.coefficient * factor(earlier, term.column);
  const double cell =
      (input.power == 1 ? base : std::pow(base, input.power)) * factor(earlier, input.times);
  if (!(std::abs(cell) <= kMaxMagnitude)) {
    fail(table.source, ", ", line_name(table, row), ": ", input.place, " is ",
         std::isfinite(cell) ? concat("beyond ", kMaxMagnitude)
                             : "a division by 0 or no real number",
         " there; correct the row or the constraint");
  }
  return cell + 0.0;
}

}  // namespace

Matrix scenario_cells(const Program::Form& form, const Table& table) {
  check_shape(table);
  if (table.cells.is_sparse()) fail(table.source, " must be a dense table with named columns");
  const std::vector<std::size_t> places = find_columns(form, table);
  const std::size_t rows = table.cells.rows();
  if (rows == 0) fail(table.source, " has no scenarios");
  const std::size_t width = form.inputs.size();
  if ((width - places.size()) * rows > kMaxDerivedCells) {
    fail(form.source, " makes ", width - places.size(), " products of columns in each of ", rows,
         " scenarios, which is over ", kMaxDerivedCells,
         " in all; give the scenarios a column for each whole coefficient");
  }
  std::vector<double> cells(rows * width);
  for (std::size_t row = 0; row < rows; ++row) {
    const std::span<double> own = std::span(cells).subspan(row * width, width);
    for (std::size_t k = 0; k < width; ++k) {
      const Input& input = form.inputs[k];
      own[k] = input.column == kNone ? derived_cell(input, own, table, row)
                                     : scenario_cell(table, row, places[input.column]);
    }
  }
  return Matrix::dense(rows, width, std::move(cells));
}

Residuals::Residuals(const Program::Form& form, std::span<const double> values) {
  for (const Sum& sum : form.uncertain) {
    Affine affine{0, weights_.size(), 0};
    for (const Term& term : sum) {
      const double weight = term.coefficient * factor(values, term.variable);
      if (term.column == kNone) {
        affine.constant += weight;
      } else if (weights_.size() > affine.begin && weights_.back().first == term.column) {
        weights_.back().second += weight;
      } else if (weight != 0) {
        weights_.emplace_back(term.column, weight);
      }
    }
    affine.end = weights_.size();
    constraints_.push_back(affine);
  }
}

double Residuals::worst(std::span<const double> cells) const {
  double residual = -kInfinity;
  for (const Affine& affine : constraints_) residual = std::max(residual, of(affine, cells));
  return residual;
}

double Residuals::magnitude(std::size_t constraint, std::span<const double> cells) const {
  const Affine& affine = constraints_[constraint];
  double size = std::abs(affine.constant);
  for (std::size_t k = affine.begin; k < affine.end; ++k) {
    size += std::abs(weights_[k].second * cells[weights_[k].first]);
  }
  return size;
}

double cost_at(const Program::Form& form, std::span<const double> values) {
  double cost = 0;
  for (const Term& term : form.cost) {
    cost += term.coefficient * factor(values, term.variable) * factor(values, term.second_variable);
  }
  return cost;
}

}  // namespace programs

std::vector<double> violations(const Program& program, std::span<const double> values,
                               const Table& scenarios) {
  const auto is_usable = [](double value) {
    return std::abs(value) <= 2 * programs::kMaxMagnitude;
  };
  if (values.size() != program.variables().size() ||
      !std::all_of(values.begin(), values.end(), is_usable)) {
    fail("a decision must be ", program.variables().size(), " finite numbers, one a variable");
  }
  const Matrix cells = programs::scenario_cells(program.form(), scenarios);
  const programs::Residuals residuals(program.form(), values);
  std::vector<double> amounts(cells.rows());
  for (std::size_t i = 0; i < cells.rows(); ++i) amounts[i] = residuals.worst(cells.row(i).values);
  return amounts;
}

}  // namespace riskcert
