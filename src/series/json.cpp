#include "series/json.hpp"

#include <algorithm>

#include "bounds/json.hpp"
#include "claims/json.hpp"
#include "claims/tally.hpp"
#include "series/options.hpp"

namespace riskcert::series {
namespace {

json::object options_json(const Options& options) {
  json::object object{{"family", kFamilyNames(options.family)},
                      {"criterion", kCriterionNames(options.criterion)},
                      {"folds", or_null(options.folds)},
                      {"pilot", or_null(options.pilot)},
                      {"beta", options.beta},
                      {"seed", options.seed},
                      {"independent", options.is_independent}};
  write_options(options, object);
  if (options.holds_out) object["method"] = "hold-out";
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

json::object loss_bound_json(const LossBound& loss, const Selection& selection) {
  json::object object = to_json(loss.name, loss.bound);
  if (loss.inputs.empty()) return object;
  const bool is_clipped = loss.inputs.contains("loss-max");
  object["loss"] = is_clipped ? "clipped-squared-error" : "squared-error";
  object["beta"] = loss.beta;
  object["candidates"] = selection.options.holds_out ? 1 : selection.members.size();
  for (const auto& [name, value] : loss.inputs) {
    std::string key = name;
    std::ranges::replace(key, '-', '_');
    const bool is_count = name == "samples" || name == "dimension";
    object[key] = is_count ? json::value(static_cast<std::uint64_t>(value)) : json::value(value);
  }
  const auto claim = std::ranges::find(selection.claims, loss.name, &Claim::bound);
  object["assumptions"] = to_array(claim != selection.claims.end() ? claim->assumptions
                                                                   : subject_of("mse").assumptions);
  return object;
}

}  // namespace

json::object selection_to_json(const Selection& selection) {
  json::array candidates;
  for (const Member& member : selection.members) candidates.push_back(member_json(member));
  json::object result{
      {"family", kFamilyNames(selection.options.family)},
      {"options", options_json(selection.options)},
      {"claims", to_json(selection.claims)},
      {"candidates", candidates},
      {"chosen", chosen_json(selection)},
      {"comparison", json::array{loss_bound_json(selection.bounded_loss, selection),
                                 loss_bound_json(selection.unbounded_loss, selection)}}};
  if (selection.rate) {
    result["rate"] = {{"parameters", selection.rate->parameters},
                      {"excess_risk", selection.rate->excess_risk}};
  }
  return result;
}

}  // namespace riskcert::series
