#include "cli/series_text.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "claims/tally.hpp"
#include "cli/format.hpp"
#include "series/json.hpp"
#include "table/cells.hpp"

namespace riskcert::cli {
namespace {

constexpr std::size_t kMaxPrintedTerms = 45;

std::string series_headline(const series::Selection& selection) {
  const series::Options& options = selection.options;
  std::string text = fmt::format("The {} criterion chooses degree {} of the {} family.\n",
                                 series::kCriterionNames(options.criterion), selection.chosen,
                                 series::kFamilyNames(options.family));
  if (!selection.claims.empty() && selection.claims[0].objection)
    return concat(harmless(selection.claims[0].text()), "\n", text);
  std::string claims;
  for (const Claim& claim : selection.claims)
    claims +=
        concat(claims.empty() ? "" : ",\nand ", squared_error_words(claim.limit, claim.loss_max));
  const bool assumes_tail = selection.unbounded_loss.bound.status == Status::ok;
  if (std::ranges::count(selection.claims, Status::ok, &Claim::status) == 0)
    return text + "  nothing is guaranteed about its error: see the bounds below\n";
  text +=
      concat("With ", confidence(options.beta), " confidence, ", scope_words(selection.claims[0]),
             "on new rows", harmless(source_words(selection.claims[0])), " ", claims, ".\n  ",
             premise_of("rows"), "\n");
  if (std::ranges::count(selection.claims[0].assumptions, kLabelledOnly) > 0)
    text += concat("  ", kLabelledOnlyWords, "\n");
  if (std::ranges::count(selection.claims[0].assumptions, kRandomOrder) > 0)
    text += concat("  ", kRandomOrderWords, "\n");
  if (options.is_independent) text += concat("  ", kAssertedWords, "\n");
  if (assumes_tail) {
    text += concat("  and that for every function of every member, the squared error's ",
                   *options.moment, "-norm is at most ", *options.tau, " times its mean\n");
  }
  return text;
}

TextRows series_facts(const series::Selection& selection, const Table& table,
                      const std::optional<SeriesTest>& test) {
  const series::Options& options = selection.options;
  const std::size_t inputs = table.cells.columns();
  std::string data = concat(table.cells.rows(), " rows, ", count_of(inputs, "input"));
  if (selection.pilot_rows > 0) {
    data += concat("; ", selection.pilot_rows, " pilot rows (seed ", options.seed, ") ",
                   options.holds_out ? "fitted and chose the model" : "set the period");
  }
  TextRows rows{{},
                {"target", column_name(table.target.value().column)},
                {"data", data},
                {"vc", concat("a1 = ", figure(*options.a1), ", a2 = ", figure(*options.a2),
                              options.fit_vc ? ", fitted by resampling" : "")},
                {"cv", concat(*options.folds, " folds")}};
  if (selection.rate) {
    rows.push_back({"rate", concat("up to constants, ", selection.rate->parameters,
                                   " parameters for an excess risk of ",
                                   figure(selection.rate->excess_risk))});
  }
  if (test) {
    rows.push_back({"test", concat(test->rows, " rows; mean squared error ", figure(test->squared),
                                   test->clipped ? ", clipped " + figure(*test->clipped) : "")});
  }
  return rows;
}

std::string series_estimates(const series::Selection& selection) {
  TextRows rows{{"degree", "parameters", "training"}};
  for (const std::string_view name : series::kCriterionNames.words) rows[0].emplace_back(name);
  for (const series::Member& member : selection.members) {
    std::vector<std::string> row{
        concat(member.degree, member.degree == selection.chosen ? " *" : ""),
        concat(member.parameters,
               member.rank < member.parameters ? concat(" (rank ", member.rank, ")") : ""),
        figure(member.empirical)};
    for (const std::string_view name : series::kCriterionNames.words) {
      row.push_back(figure(member.estimate(series::kCriterionNames.parse(name)).value));
    }
    rows.push_back(std::move(row));
  }
  return "\nEstimates of the mean squared error (mcic: absolute error), with no guarantee:\n" +
         aligned(rows);
}

std::string series_input_name(const series::Model& model, std::size_t input) {
  const std::string& name = model.inputs[input].name;
  return name.empty() ? concat("x", input + 1) : name;
}

std::string series_term_name(const series::Model& model, const series::Term& term, bool as_powers) {
  std::string text;
  for (const auto& [input, degree, is_sine] : term) {
    if (!text.empty()) text += " * ";
    if (as_powers) {
      text += concat(series_input_name(model, input), degree > 1 ? concat("^", degree) : "");
    } else if (model.family == series::Family::polynomial) {
      text += concat("T", degree, "(u", input + 1, ")");
    } else {
      text += concat(is_sine ? "sin(" : "cos(", degree, " u", input + 1, ")");
    }
  }
  return text.empty() ? "1" : text;
}

std::string series_formula(const series::Selection& selection) {
  const series::Model& model = selection.model;
  if (model.terms.size() > kMaxPrintedTerms) {
    return concat("\nThe model has ", model.terms.size(), " terms; --json lists them.\n");
  }
  // A bound is about the Chebyshev form, from which the powers differ by their rounding.
  const bool has_bound = selection.bounded_loss.bound.status == Status::ok ||
                         selection.unbounded_loss.bound.status == Status::ok;
  const std::optional<std::vector<double>> powers =
      has_bound ? std::nullopt : series::power_coefficients(model);
  TextRows rows;
  for (std::size_t t = 0; t < model.terms.size(); ++t) {
    rows.push_back({fmt::format("{: }", powers ? (*powers)[t] : model.coefficients[t]),
                    series_term_name(model, model.terms[t], powers.has_value())});
  }
  TextRows legend;
  for (std::size_t j = 0; !powers && j < model.inputs.size(); ++j) {
    legend.push_back({fmt::format("u{} = ({} {} {}) / {}", j + 1, series_input_name(model, j),
                                  model.centres[j] < 0 ? '+' : '-', std::abs(model.centres[j]),
                                  model.scales[j])});
  }
  if (!powers && model.family == series::Family::polynomial) {
    legend.push_back({"Tk is the Chebyshev polynomial of degree k"});
  }
  return "\nThe model is the sum of:\n" + aligned(rows) + aligned(legend);
}

std::string loss_bound_text(const series::LossBound& loss) {
  const Bound& bound = loss.bound;
  if (bound.status == Status::not_applicable) return "does not apply: " + bound.reason;
  const auto dimension = loss.inputs.find("dimension");
  return fmt::format(
      "{} ({:.0f} rows, {}beta {:.3g}){}",
      bound.status == Status::ok ? number_up(bound.upper) : "vacuous", loss.inputs.at("samples"),
      dimension == loss.inputs.end() ? "" : concat("dimension ", dimension->second, ", "),
      loss.beta, bound.reason.empty() ? "" : ": " + bound.reason);
}

std::string series_bounds(const series::Selection& selection) {
  return "\nBounds, which pay for the choice of degree:\n" +
         aligned({{selection.bounded_loss.name, loss_bound_text(selection.bounded_loss)},
                  {selection.unbounded_loss.name, loss_bound_text(selection.unbounded_loss)}});
}

}  // namespace

std::string series_text(const series::Selection& selection, const Table& table,
                        const std::optional<SeriesTest>& test) {
  return (test && !test->refutation.empty() ? statement_text({}, test->refutation)
                                            : series_headline(selection)) +
         aligned(series_facts(selection, table, test)) + series_estimates(selection) +
         series_formula(selection) + series_bounds(selection);
}

}  // namespace riskcert::cli
