#include "programs/scenarios.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/message.hpp"
#include "data/cells.hpp"

namespace riskcert {
namespace programs {
namespace {

std::vector<std::size_t> find_columns(const Program::Form& form, const Table& table) {
  std::multimap<std::string_view, std::size_t> by_name;
  for (const Column& column : table.columns) by_name.emplace(column.name, by_name.size());
  std::vector<std::size_t> places;
  for (const std::string& name : form.columns) {
    if (by_name.count(name) > 1) fail(table.source, " has two columns named ", in_quotes(name));
    if (!by_name.contains(name)) {
      fail(form.source, ": ", form.column_places[places.size()], " names ", in_quotes(name),
           ", which is neither a variable nor a column of ", table.source);
    }
    places.push_back(by_name.find(name)->second);
  }
  return places;
}

double scenario_cell(const Table& table, std::size_t row, std::size_t j) {
  double cell = table.cells.row(row).values[j];
  if (std::isnan(cell)) fail(cell_name(table, row, j), " is missing, but the program needs it");
  if (table.columns[j].is_text) {
    const std::string& word = table.columns[j].words[word_code(table, row, j)];
    const std::optional<double> number = finite_number(word);
    if (!number) fail(cell_name(table, row, j), " is ", in_quotes(word), ", but must be a number");
    cell = *number;
  }
  if (std::abs(cell) > kMaxMagnitude) fail(cell_name(table, row, j), " is beyond ", kMaxMagnitude);
  return cell + 0.0;  // turns -0 into 0, so that scenarios which compare equal are identical
}

}  // namespace

Matrix scenario_cells(const Program::Form& form, const Table& table) {
  check_shape(table);
  if (table.cells.is_sparse()) fail(table.source, " must be a dense table with named columns");
  const std::vector<std::size_t> places = find_columns(form, table);
  const std::size_t rows = table.cells.rows();
  if (rows == 0) fail(table.source, " has no scenarios");
  std::vector<double> cells;
  cells.reserve(rows * places.size());
  for (std::size_t row = 0; row < rows; ++row) {
    for (const std::size_t j : places) cells.push_back(scenario_cell(table, row, j));
  }
  return Matrix::dense(rows, places.size(), std::move(cells));
}

Residuals::Residuals(const Program::Form& form, std::span<const double> values) {
  for (const Sum& sum : form.uncertain) {
    Affine& affine = constraints_.emplace_back();
    for (const Term& term : sum) {
      const double weight = term.coefficient * factor(values, term.variable);
      if (term.column == kNone) {
        affine.constant += weight;
      } else if (!affine.weights.empty() && affine.weights.back().first == term.column) {
        affine.weights.back().second += weight;
      } else if (weight != 0) {
        affine.weights.emplace_back(term.column, weight);
      }
    }
  }
}

double Residuals::of(std::size_t constraint, std::span<const double> cells) const {
  double residual = constraints_[constraint].constant;
  for (const auto& [j, weight] : constraints_[constraint].weights) residual += weight * cells[j];
  return residual;
}

double Residuals::worst(std::span<const double> cells) const {
  double residual = -kInfinity;
  for (std::size_t i = 0; i < constraints_.size(); ++i) residual = std::max(residual, of(i, cells));
  return residual;
}

double Residuals::magnitude(std::span<const double> cells) const {
  double most = 0;
  for (const Affine& affine : constraints_) {
    double size = std::abs(affine.constant);
    for (const auto& [j, weight] : affine.weights) size += std::abs(weight * cells[j]);
    most = std::max(most, size);
  }
  return most;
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
