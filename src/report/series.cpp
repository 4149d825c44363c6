// The document of select --family.
#include <algorithm>
#include <cmath>

#include "claims/tally.hpp"
#include "claims/wording.hpp"
#include "core/shell.hpp"
#include "report/writer.hpp"

namespace riskcert::report {
namespace {

constexpr std::size_t kMostPrintedTerms = 45;

/// Bounds on the squared error alone make one sentence.
void add_series_claims(Writer& writer) {
  const Result& result = writer.result;
  const std::vector<Claim>& claims = result.certificate.claims;
  const Field& details = writer.details;
  const std::string choice =
      concat("The ", details["options"]["criterion"].text(), " criterion chooses degree ",
             details["chosen"]["degree"].count(), " of the ", details["family"].text(), " family.");
  if (!result.stands()) {
    add_claims(writer);
    writer.paragraph(choice, Block::all);
    return;
  }
  writer.paragraph(choice, Block::all);
  const auto is_squared_error = [](const Claim& claim) {
    return claim.metric.ends_with("mse") && !claim.subgroup && claim.unit == Unit::row;
  };
  if (!result.requirements.empty() || !std::ranges::all_of(claims, is_squared_error))
    return add_claims(writer);
  if (std::ranges::count(claims, Status::ok, &Claim::status) == 0) {
    writer.notes({"nothing is guaranteed about its error: see the bounds below"}, Block::terminal);
    writer.verdict("Nothing is guaranteed about its error.", Tone::caution);
    writer.document.blocks.back().media = Block::page | Block::markdown;
    return;
  }
  std::string limits;
  for (const Claim& claim : claims)
    limits +=
        concat(limits.empty() ? "" : ", and ", squared_error_words(claim.limit, claim.loss_max));
  writer.verdict(
      concat("With ", confidence(claims[0].joint_beta), " confidence, ", scope_words(claims[0]),
             "on new rows", source_words(claims[0]), " ", limits, "."),
      Tone::claim);
  const Statement statement = statement_of(result.certificate);
  std::vector<std::string> conditions{statement.premise};
  std::ranges::copy(statement.conditions, std::back_inserter(conditions));
  if (claims.back().metric == "unclipped-mse")
    conditions.push_back(concat("and that for every function of every member, the squared error's ",
                                details["options"]["moment"].number(), "-norm is at most ",
                                details["options"]["tau"].number(), " times its mean"));
  writer.notes(conditions, Block::all);
  add_confidence(writer, claims[0].joint_beta);
}

Block::Rows series_facts(const Writer& writer) {
  const Field& details = writer.details;
  const Field options = details["options"];
  const Field data = details["data"];
  Block::Rows facts;
  if (details.find("target")) facts.push_back({"target", target_words(details["target"].text())});
  facts.push_back({"data", concat(data["rows"].count(), " rows, ",
                                  count_of(data["features"].count(), "input"))});
  if (data["pilot_rows"].count() > 0)
    facts.back().back() +=
        concat("; ", data["pilot_rows"].count(), " pilot rows (seed ", options["seed"].count(),
               ") ", options.find("method") ? "fitted and chose the model" : "set the period");
  facts.push_back({"vc", concat("a1 = ", cell_of(options["a1"]), ", a2 = ", cell_of(options["a2"]),
                                options.is_set("fit_vc") ? ", fitted by resampling" : "")});
  facts.push_back({"cv", concat(options["folds"].count(), " folds")});
  if (const std::optional<Field> rate = details.find("rate"))
    facts.push_back(
        {"rate", concat("up to constants, ", (*rate)["parameters"].count(),
                        " parameters for an excess risk of ", cell_of((*rate)["excess_risk"]))});
  const std::optional<std::string> tested = tested_metric_words(writer);
  if (tested && !writer.result.certificate.claims.front().metric.ends_with("mse"))
    facts.push_back({"test", *tested});
  else if (const std::optional<TestResult>& test = writer.result.test)
    facts.push_back(
        {"test",
         concat(test->rows, " rows; mean squared error ",
                figure(test->mean_squared_error.value_or(HUGE_VAL)),
                test->mean_clipped_error ? ", clipped " + figure(*test->mean_clipped_error) : "")});
  return facts;
}

void add_degrees(Writer& writer) {
  const Field chosen = writer.details["chosen"];
  const std::vector<std::string> criteria = chosen["estimates"].keys();
  writer.heading("Estimates for each degree");
  writer.figure("criteria",
                "Line chart of each criterion against the degree; the table below has the values.",
                "A criterion chooses the degree at which its line is lowest.");
  Block& table =
      writer.table("Estimates of the mean squared error (mcic: absolute error), with no guarantee:",
                   {"degree", "parameters", "training"}, {});
  std::ranges::copy(criteria, std::back_inserter(table.headings));
  for (const Field& member : writer.details["candidates"].items()) {
    const bool is_chosen = member["degree"].count() == chosen["degree"].count();
    const std::uint64_t parameters = member["parameters"].count();
    if (is_chosen) table.marked_rows.push_back(table.rows.size());
    table.rows.push_back({concat(member["degree"].count(), is_chosen ? " *" : ""),
                          concat(parameters, member["rank"].count() < parameters
                                                 ? concat(" (rank ", member["rank"].count(), ")")
                                                 : ""),
                          cell_of(member.find("empirical"))});
    for (const std::string& name : criteria)
      table.rows.back().push_back(figure(member["estimates"].number_at(name).value_or(HUGE_VAL)));
  }
}

std::string input_name(const std::vector<Field>& inputs, std::size_t j) {
  return j < inputs.size() && !inputs[j]["name"].text().empty() ? inputs[j]["name"].text()
                                                                : concat("x", j + 1);
}

std::string term_name(const Field& term, const std::vector<Field>& inputs, bool as_powers) {
  std::string text;
  for (const Field& factor : term.items()) {
    const std::uint64_t input = factor["input"].count();
    const std::uint64_t degree = factor["degree"].count();
    const std::string function = factor["function"].text();
    if (!text.empty()) text += " * ";
    if (as_powers) {
      text += concat(input_name(inputs, input), degree > 1 ? concat("^", degree) : "");
    } else {
      text += function == "chebyshev" ? concat("T", degree, "(u", input + 1, ")")
                                      : concat(function, "(", degree, " u", input + 1, ")");
    }
  }
  return text.empty() ? "1" : text;
}

void add_formula(Writer& writer) {
  const Field chosen = writer.details["chosen"];
  const std::vector<Field> terms = chosen["terms"].items();
  writer.heading("The model");
  if (terms.size() > kMostPrintedTerms)
    return writer.paragraph(concat("The model has ", terms.size(), " terms; --json lists them."),
                            Block::detail);
  // A bound is about the Chebyshev form, from which the powers differ by their rounding.
  const bool as_powers =
      chosen.find("power_coefficients") &&
      std::ranges::count(writer.result.certificate.claims, Status::ok, &Claim::status) == 0;
  const std::vector<double> coefficients =
      chosen[as_powers ? "power_coefficients" : "coefficients"].numbers();
  const std::vector<Field> inputs = chosen["inputs"].items();
  Block::Rows rows;
  for (std::size_t t = 0; t < std::min(terms.size(), coefficients.size()); ++t)
    rows.push_back({concat(coefficients[t] < 0 ? "" : " ", exact(coefficients[t])),
                    term_name(terms[t], inputs, as_powers)});
  for (std::size_t j = 0; !as_powers && j < inputs.size(); ++j) {
    const double centre = inputs[j]["centre"].number();
    rows.push_back({concat("u", j + 1, " = (", input_name(inputs, j), centre < 0 ? " + " : " - ",
                           exact(std::abs(centre)), ") / ", exact(inputs[j]["scale"].number()))});
  }
  if (!as_powers && writer.details["family"].text() == "polynomial")
    rows.push_back({"Tk is the Chebyshev polynomial of degree k"});
  writer.table("The model is the sum of:", {"coefficient", "term"}, std::move(rows)).is_plain =
      true;
}

/// Returns the commands that recompute them.
std::vector<std::string> add_loss_bounds(Writer& writer) {
  Block::Rows rows;
  std::vector<std::string> commands;
  for (const Field& entry :
       writer.result.stands() ? writer.details.list_at("comparison") : std::vector<Field>()) {
    const std::string name = entry["bound"].text();
    const bool is_ok = entry["status"].text() == "ok";
    if (!entry.find("samples")) {
      rows.push_back({name, "does not apply: " + entry.text_at("reason")});
      continue;
    }
    rows.push_back({name, concat(is_ok ? number_up(entry["upper"].number()) : "vacuous", " (",
                                 entry["samples"].count(), " rows, ",
                                 entry.find("dimension")
                                     ? concat("dimension ", entry["dimension"].count(), ", ")
                                     : "",
                                 "beta ", figure(entry["beta"].number(), 3), ")",
                                 entry.find("reason") ? ": " + entry["reason"].text() : "")});
    const std::string inputs =
        name == "bounded-mean"
            ? " --losses LOSSES"
            : flags_of(entry, {"samples", "dimension", "empirical", "moment", "tau"});
    if (is_ok)
      commands.push_back(concat("riskcert bound ", shell_word(name), inputs,
                                flags_of(entry, {"loss_max", "beta"})));
  }
  if (!rows.empty())
    writer
        .table("Bounds, which pay for the choice of degree:", {"bound", "mean loss, at most"},
               std::move(rows), Block::all)
        .is_plain = true;
  return commands;
}

}  // namespace

void write_series(Writer& writer) {
  set_title(writer, "Choice of a regression series");
  add_series_claims(writer);
  add_cautions(writer);
  add_curve(writer);
  writer.heading("Evidence");
  writer.facts(series_facts(writer));
  add_degrees(writer);
  add_formula(writer);
  std::vector<std::string> commands = add_loss_bounds(writer);
  commands.insert(commands.begin(), "riskcert select DATA" + flags_of(writer.details, {"family"}));
  writer.heading("How to verify it");
  writer.paragraph("Run the selection again with the settings below, and recompute any bound:");
  writer.commands(commands);
  add_settings(writer);
}

}  // namespace riskcert::report
