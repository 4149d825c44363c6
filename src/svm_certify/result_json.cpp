// The JSON result of a training run. docs/command.md lists its members.
#include <algorithm>

#include "assess/assess.hpp"
#include "claims/json.hpp"
#include "engine/model_state.hpp"
#include "svm_certify/options.hpp"

namespace riskcert {
namespace {

json::object solver_to_json(const Model::State& state, const Summary& summary) {
  json::object object{{"status", kSolveStatusNames(summary.status)}};
  if (!summary.assessment) object.insert({{"objective", summary.objective}, {"gap", summary.gap}});
  object.insert({{"training_rows", summary.training_rows}, {"instructions", tiles().name}});
  if (state.certificate.method == Method::pick_to_learn)
    object.insert({{"rounds", state.replay.rounds}, {"picks", summary.picks}});
  object["seconds"] = summary.seconds;
  return object;
}

json::object selection_to_json(const Summary& summary) {
  json::array list;
  for (const Candidate& candidate : summary.candidates) {
    json::object entry = options_to_json(candidate.options.model);
    entry.insert({{"method", name_of(candidate.options.protocol.method.value())},
                  {"criterion", kCriterionNames(candidate.criterion)},
                  {"chosen", candidate.is_chosen}});
    if (!candidate.skipped.empty()) entry["skipped"] = candidate.skipped;
    if (candidate.cv_estimate) entry["cv_estimate"] = *candidate.cv_estimate;
    if (candidate.upper)
      entry.insert({{"upper", *candidate.upper}, {"support", candidate.support}});
    list.push_back(std::move(entry));
  }
  return {{"criterion", kCriterionNames(summary.chosen().criterion)},
          {"folds", summary.folds},
          {"candidates", std::move(list)}};
}

}  // namespace

const Candidate& Summary::chosen() const {
  return *std::ranges::find(candidates, true, &Candidate::is_chosen);
}

bool has_passed(const Model::State& state) {
  return !state.certificate.is_withheld() && (!state.test || state.test->refutation.empty()) &&
         std::ranges::all_of(state.requirements, &Requirement::is_met);
}

json::object result_to_json(const Model::State& state) {
  if (!state.summary) return state.stored_result;
  const Summary& summary = *state.summary;
  json::object result{{"command", summary.candidates.empty() ? "certify" : "select"}};
  if (summary.assessment) {
    result["command"] = "fit";
    add_verdicts(*summary.assessment, result);
  }
  add_certificate(state.certificate, result);
  if (summary.assessment || !state.requirements.empty()) {
    result["requirements"] = to_json(state.requirements);
    result["passed"] = has_passed(state);
  }
  if (state.test) result["test"] = to_json(*state.test);
  result.insert({{"data", json::object{{"rows", summary.rows},
                                       {"features", summary.features},
                                       {"identifiers",
                                        to_array(state.predictor->preprocessor().identifiers())},
                                       {"pilot_rows", summary.pilot_rows},
                                       {"repeated_rows", summary.repeated_rows}}},
                 {"model", state.predictor->describe(state.classes)},
                 {"solver", solver_to_json(state, summary)}});
  if (const std::optional<Column> target = state.predictor->preprocessor().schema().target;
      target && state.predictor->job() != Job::detect) {
    result["target"] =
        target->name.empty() && target->position > 0 ? concat(target->position) : target->name;
  }
  if (!summary.assessment)
    result.insert(
        {{"comparison", to_json(summary.comparison)}, {"evidence", to_json(summary.evidence)}});
  if (summary.assessment && summary.evidence.mean_half_width)
    result["mean_half_width"] = *summary.evidence.mean_half_width;
  result["recipe"] = to_json(state.recipe);
  result["options"] = summary.assessment ? summary.options : options_to_json(state.options);
  result["warnings"] = to_array(texts_of(summary.warnings));
  if (!summary.candidates.empty()) result["selection"] = selection_to_json(summary);
  return result;
}

}  // namespace riskcert
