#include "series/basis.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/random.hpp"
#include "riskcert/option_records.hpp"
#include "table/cells.hpp"

namespace riskcert::series {
namespace {

/// Appends each way to extend `term` by factors of later inputs whose degrees sum to `degree`.
void extend_term(Family family, std::size_t inputs, std::size_t degree, Term& term,
                 std::vector<Term>& terms) {
  if (degree == 0) {
    terms.push_back(term);
    return;
  }
  for (std::size_t input = term.empty() ? 0 : term.back().input + 1; input < inputs; ++input) {
    for (std::size_t own = degree; own > 0; --own) {
      term.push_back({.input = input, .degree = own});
      extend_term(family, inputs, degree - own, term, terms);
      if (family == Family::trigonometric) {
        term.back().is_sine = true;
        extend_term(family, inputs, degree - own, term, terms);
      }
      term.pop_back();
    }
  }
}

}  // namespace

// The sum over j of the terms with j factors: C(inputs, j) C(degree, j), times 2^j with sines.
double count_terms(Family family, std::size_t inputs, std::size_t degree) {
  const double kinds = family == Family::trigonometric ? 2 : 1;
  double count = 1;
  double with_j = 1;
  for (std::size_t j = 1; j <= std::min(inputs, degree); ++j) {
    with_j *= kinds * static_cast<double>(inputs - j + 1) * static_cast<double>(degree - j + 1);
    with_j /= static_cast<double>(j * j);
    count += with_j;
  }
  return count;
}

std::vector<Term> list_terms(Family family, std::size_t inputs, std::size_t degree) {
  std::vector<Term> terms;
  Term term;
  for (std::size_t total = 0; total <= degree; ++total) {
    extend_term(family, inputs, total, term, terms);
  }
  return terms;
}

void check_model(const Model& model) {
  const std::size_t inputs = model.inputs.size();
  if (model.centres.size() != inputs || model.scales.size() != inputs ||
      model.coefficients.size() != model.terms.size()) {
    fail("the model needs a centre and a scale for each input, and a coefficient for each term");
  }
  for (const Term& term : model.terms) {
    for (const Factor& factor : term) {
      if (factor.input >= inputs || factor.degree >= model.terms.size()) {
        fail("the model has a factor of input ", factor.input, " and degree ", factor.degree,
             ", but only ", inputs, " inputs and ", model.terms.size(), " terms");
      }
    }
  }
}

void check_inputs(const Table& table, std::span<const std::size_t> columns) {
  if (table.cells.is_sparse()) {
    fail(table.source, " is sparse, but ", option::family,
         " needs a dense table, such as a CSV file");
  }
  for (const std::size_t j : columns) {
    if (is_text_column(table, j)) {
      fail(table.source, ", ", column_name(table.columns[j]), " holds text, but ", option::family,
           " needs numbers; leave it out of the inputs with ",
           option::ignore(column_argument(table.columns[j])));
    }
  }
  for (std::size_t i = 0; i < table.cells.rows(); ++i) {
    for (const std::size_t j : columns) {
      const double cell = table.cells.row(i).values[j];
      if (std::isnan(cell)) {
        fail(cell_name(table, i, j), " is missing, but ", option::family,
             " needs a number in every cell");
      }
      if (std::isinf(cell)) fail_as_infinite(table, i, j);
    }
  }
}

Basis::Basis(const Model& model)
    : model_(model), cosines_(model.inputs.size(), {1.0}), values_(model.terms.size()) {
  for (const Term& term : model.terms) {
    for (const Factor& factor : term) {
      std::vector<double>& table = cosines_[factor.input];
      table.resize(std::max(table.size(), factor.degree + 1));
    }
  }
  sines_ = cosines_;
}

void Basis::tabulate(std::size_t input, double u) {
  std::vector<double>& cosines = cosines_[input];
  for (std::size_t k = 1; k < cosines.size(); ++k) {
    if (model_.family == Family::polynomial) {
      cosines[k] = k == 1 ? u : 2 * u * cosines[k - 1] - cosines[k - 2];
    } else {
      cosines[k] = std::cos(static_cast<double>(k) * u);
      sines_[input][k] = std::sin(static_cast<double>(k) * u);
    }
  }
}

std::span<const double> Basis::at(std::span<const double> point) {
  for (std::size_t j = 0; j < point.size(); ++j) {
    tabulate(j, (point[j] - model_.centres[j]) / model_.scales[j]);
  }
  for (std::size_t t = 0; t < values_.size(); ++t) {
    values_[t] = 1;
    for (const Factor& factor : model_.terms[t]) {
      values_[t] *= (factor.is_sine ? sines_ : cosines_)[factor.input][factor.degree];
    }
  }
  return values_;
}

std::vector<double> predict(const Model& model, const Table& table) {
  check_model(model);
  check_shape(table);
  const std::vector<std::size_t> columns = find_columns(model.inputs, table);
  check_inputs(table, columns);
  Basis basis(model);
  std::vector<double> point(columns.size());
  std::vector<double> predictions(table.cells.rows());
  for (std::size_t i = 0; i < predictions.size(); ++i) {
    for (std::size_t j = 0; j < point.size(); ++j) point[j] = table.cells.row(i).values[columns[j]];
    const std::span<const double> terms = basis.at(point);
    predictions[i] =
        std::inner_product(terms.begin(), terms.end(), model.coefficients.begin(), 0.0);
    if (!std::isfinite(predictions[i])) {
      fail(table.source, ", ", line_name(table, i),
           " is so far from the training rows that the series overflows");
    }
  }
  return predictions;
}

}  // namespace riskcert::series
