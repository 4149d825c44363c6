#include "series/json.hpp"

#include <algorithm>

#include "bounds/json.hpp"
#include "claims/protocol.hpp"
#include "claims/tally.hpp"
#include "core/stored_options.hpp"
#include "results/bound_results.hpp"
#include "results/claims_json.hpp"
#include "results/details.hpp"
#include "table/cells.hpp"

namespace riskcert::series {
namespace {

json::object options_json(const Options& options) {
  json::object object{{"family", kFamilyNames(options.family)},
                      {"criterion", kCriterionNames(options.criterion)},
                      {"folds", or_null(options.folds)}};
  write_options(options, object);
  write_options(options.claims, object);
  object.erase("tune");
  if (options.claims.protocol.method) object["method"] = "hold-out";
  return object;
}

json::object member_json(const Member& member) {
  json::object estimates;
  for (const std::string_view name : kCriterionNames.words) {
    estimates[name] = member.estimate(kCriterionNames.parse(name)).value;
  }
  return {{"degree", member.degree},
          {"parameters", member.parameters},
          {"rank", member.rank},
          {"empirical", member.empirical},
          {"estimates", estimates}};
}

json::array term_json(Family family, const Term& term) {
  json::array factors;
  for (const Factor& factor : term) {
    const char* wave = factor.is_sine ? "sin" : "cos";
    factors.push_back(json::object{{"input", factor.input},
                                   {"function", family == Family::polynomial ? "chebyshev" : wave},
                                   {"degree", factor.degree}});
  }
  return factors;
}

json::object chosen_json(const Selection& selection) {
  const Model& model = selection.model;
  json::array inputs;
  for (std::size_t j = 0; j < model.inputs.size(); ++j) {
    inputs.push_back(json::object{
        {"name", model.inputs[j].name}, {"centre", model.centres[j]}, {"scale", model.scales[j]}});
  }
  json::array terms;
  for (const Term& term : model.terms) terms.push_back(term_json(model.family, term));
  json::object chosen = member_json(selection.members[selection.chosen]);
  chosen["inputs"] = inputs;
  chosen["terms"] = terms;
  chosen["coefficients"] = to_array(model.coefficients);
  if (const auto powers = power_coefficients(model))
    chosen["power_coefficients"] = to_array(*powers);
  return chosen;
}

}  // namespace

void parse(std::string_view word, Family& value) { value = kFamilyNames.parse(word); }
void parse(std::string_view word, Criterion& value) { value = kCriterionNames.parse(word); }

json::object comparison_entry(const Claim& claim, const Bound& bound, const bounds::Values& inputs,
                              std::size_t candidates) {
  json::object object = to_json(claim.bound, bound);
  object.insert({{"loss", claim.loss_max ? "clipped-squared-error" : "squared-error"},
                 {"candidates", candidates},
                 {"assumptions", to_array(claim.assumptions)}});
  for (const auto& input : inputs_to_json(inputs, claim.beta)) object.insert(input);
  return object;
}

void describe(Selection& selection, const Table& table, json::array comparison) {
  for (json::value& entry : comparison) {
    const std::string name(entry.at("bound").as_string());
    const std::vector<Claim>& claims = selection.certificate.claims;
    const auto claim = std::ranges::find(claims, name, &Claim::bound);
    if (claim != claims.end()) entry.as_object()["assumptions"] = to_array(claim->assumptions);
    if (!selection.stands() && entry.as_object().contains("samples"))
      entry = to_json(name, {.reason = "the certificate is withheld"});
  }
  json::array candidates;
  for (const Member& member : selection.members) candidates.push_back(member_json(member));
  json::object details{{"command", "select"},
                       {"family", kFamilyNames(selection.options.family)},
                       {"target", stored_name(table.target.value().column)},
                       {"data",
                        {{"rows", table.cells.rows()},
                         {"features", table.cells.columns()},
                         {"pilot_rows", selection.pilot_rows}}},
                       {"options", options_json(selection.options)},
                       {"claims", json::array()},
                       {"candidates", std::move(candidates)},
                       {"chosen", chosen_json(selection)},
                       {"comparison", std::move(comparison)},
                       {"warnings", json::array()}};
  if (selection.rate)
    details["rate"] = {{"parameters", selection.rate->parameters},
                       {"excess_risk", selection.rate->excess_risk}};
  add_details(selection, details);
}

}  // namespace riskcert::series
