#include <algorithm>
#include <cmath>
#include <map>

#include "assess/assess.hpp"
#include "assess/options.hpp"
#include "claims/json.hpp"
#include "claims/rounding.hpp"
#include "claims/withholding.hpp"
#include "core/digest.hpp"
#include "saved/comparison.hpp"
#include "saved/saved.hpp"
#include "table/cells.hpp"
#include "table/labels.hpp"
#include "table/vocabulary.hpp"

namespace riskcert {
namespace {

/// The rows contradict the claims, or there are none left to verify.
struct Contradiction {
  std::string problem;
};

void check_standing(const Field& stored) {
  const Claim first = certificate_in(stored).claims.front();
  if (first.objection)
    throw Contradiction{concat("the file holds no claim, since ", first.objection->seen)};
  if (const std::optional<TestResult> test = test_in(stored); test && !test->refutation.empty())
    throw Contradiction{concat("a test of ", count_of(test->rows, "other row"),
                               " refuted it when it was made: ", percent(test->error),
                               " of them failed")};
}

/// Scores that a model computed have a clearance, so the last digits of a rule do not matter. That
/// is checked here too.
void check_same_answers(const Model::State& state, const Rule& stored, const Rule& found,
                        const Table& table, const Control& control) {
  if (std::tie(stored.threshold, stored.sureness) == std::tie(found.threshold, found.sureness))
    return;
  const auto answers_by = [&](const Rule& rule) {
    Model::State ruled = state;
    ruled.rule = rule;
    Predictions given = model_of(std::move(ruled)).predict_briefly(table, control);
    return std::pair(std::move(given.values), std::move(given.is_answered));
  };
  if (answers_by(stored) != answers_by(found))
    fail("the file's rule answers otherwise than the one that the data give");
}

void compare(const Field& stored, Assessment found, const Model::State* state, const Table& table,
             const Control& control, Independence independence, Verification& result) {
  check_standing(stored);
  const Claim& first = found.certificate.claims.front();
  if (first.objection) {
    throw Contradiction{concat(
        first.objection->seen, ", so riskcert now withholds it; certify again",
        first.objection->kind == Objection::Kind::reversed_score ? "" : " to see the ways on")};
  }
  if (first.scope && !certificate_in(stored).claims.front().scope)
    result.unchecked.push_back(concat("that it holds for any rows but those", source_words(first),
                                      ", whose rows are alike"));
  if (independence == Independence::asserted) {
    std::erase(found.certificate.assumptions, kIndependenceAsserted);
    for (Claim& claim : found.certificate.claims)
      std::erase(claim.assumptions, kIndependenceAsserted);
  }
  const std::optional<Field> given = stored["options"].find("threshold");
  check_follows(stored, found, state != nullptr);
  if (given && rule_in(stored).threshold != given->number())
    fail("the file's \"threshold\" is not that of its options");
  if (state != nullptr) check_same_answers(*state, rule_in(stored), found.rule, table, control);
}

void check_assessment(const json::object& stored, const Table& table, const Model* model,
                      const Control& control, Independence independence, Verification& result) {
  const json::value document = stored;
  const Field file(document, "the assessment");
  recipe_in(file);
  const std::optional<Field> digest = file.find("model_digest");
  if (digest && model == nullptr) fail("this assessment is of a saved model, which is needed too");
  if (model != nullptr && (!digest || digest->text() != checksum_of(model->state())))
    fail("this is not the model that was assessed");
  auto options = options_from_json<ClaimOptions>(file["options"]);
  options.protocol.is_seed_given = true;
  options.tune = options.tune || !file.find("recipe");  // before recipes, requirements always tuned
  if (options.protocol.is_independent) independence = Independence::check;
  if (independence == Independence::asserted) options.protocol.is_independent = true;
  Assessment found = model != nullptr ? assess(*model, table, options, control).assessment
                                      : assess(table, options, control);
  if (found.data_digest != file["data"]["digest"].text())
    fail("these are not the rows, in the same order, that were assessed");
  result.is_other_data = false;
  result.checked.emplace_back(model != nullptr
                                  ? "the data and the model are those that were assessed"
                                  : "the data are those that were assessed");
  if (file["data"]["rows"].count() != found.rows ||
      file["data"]["pilot_rows"].count() != found.pilot_rows)
    fail("the file gives another number of rows than its data have");
  if (file.find("new_rule") && file["new_rule"].boolean() != found.is_rule_new)
    fail("the file's \"new_rule\" is not what the model gives");
  result.unchecked.back() = "that the model was neither trained nor chosen on these rows";
  compare(file, std::move(found), model != nullptr ? &model->state() : nullptr, table, control,
          independence, result);
  result.checked.emplace_back("the claims, the rule and the requirements follow from them");
}

/// The methods share beta, and a choice by the certificate divides a method's part again.
void check_candidates(const Field& result, const Protocol& protocol) {
  if (result["command"].text() != "select" && !result.find("selection")) return;
  std::map<std::string, std::uint64_t> choices;
  for (const Field& candidate : result["selection"]["candidates"].items()) {
    std::uint64_t& count = choices[candidate["method"].text()];
    count = candidate["criterion"].text() == "cv" ? std::max<std::uint64_t>(count, 1) : count + 1;
  }
  const std::uint64_t own = choices[std::string(name_of(protocol.method.value()))];
  if (own == 0 || protocol.candidates < own * choices.size()) {
    fail("beta is divided by ", protocol.candidates, ", but the listed candidates need ",
         own * choices.size());
  }
}

/// What the file says in figures must be what its predictor and its data say.
void check_description(const Model::State& state, const Field& result, const Table& table) {
  const auto figures = [](json::value model) {
    if (model.is_object()) model.get_object().erase("description");
    return digest_of_json(model);
  };
  if (figures(result["model"].value()) != figures(state.predictor->describe(state.classes)))
    fail("the file's description of the model is not that of its predictor");
  if (result["data"]["rows"].count() != table.cells.rows())
    fail("the file gives another number of rows than its data have");
  check_candidates(result, state.options.protocol);
  const Replay& replay = state.replay;
  const bool is_cut = replay.status == SolveStatus::time_limit ||
                      (!replay.is_complete && state.certificate.method != Method::scenario);
  if (is_cut && !state.options.time_limit)
    fail("the model says that its training was cut short, but it had no time limit");
}

void check_training(Model::State state, const Table& table, const Control& control,
                    Independence independence, Verification& result) {
  Context context(control);
  const json::value document = result_to_json(state);
  const Field stored(document, "the model file");
  Protocol& protocol = state.options.protocol;
  if (protocol.is_independent) independence = Independence::check;
  if (independence == Independence::asserted) protocol.is_independent = true;
  Assessment found = state.predictor->recertify(state, table, result, context);
  check_description(state, stored, table);
  if (state.recipe.learner == kSvmLearner) {  // whose options have no requirements
    std::vector<std::string> required;
    for (const Requirement& requirement : state.requirements)
      required.push_back(requirement.require);
    found.requirements = check_requirements(found.certificate, required);
  }
  if (state.version == 1 && stored["data"]["pilot_rows"].count() > 0 &&
      are_sorted(observations_of(table, {})))
    throw Contradiction{
        "the rows are sorted, and this older file drew its pilot by position, so its certificate "
        "may be false; certify again"};
  compare(stored, std::move(found), &state, table, control, independence, result);
  result.checked.emplace_back("the claim follows from that count");
}

/// Why a model that took labels by their values is not about the classes that a file declares.
std::optional<std::string> merged_labels(const Column& target) {
  std::map<std::string, std::string_view> by_name;
  for (const std::string& word : target.words) {
    const auto [twin, is_new] = by_name.emplace(category_name(word), word);
    if (!is_new)
      return concat("that the labels ", in_quotes(twin->second), " and ", in_quotes(word),
                    " mean the same: the file declares two classes, but this model and its "
                    "certificate count them as one");
  }
  return std::nullopt;
}

/// The table with its words told apart as they were in training. A model that knows of no
/// declarations, as none of version 1 does, took "+1" and "1" for one word.
Table as_trained_on(const Model& model, Table table, Verification& result) {
  check_shape(table);
  table.reading_rules = model.state().recipe.reading;
  const Schema schema = model.schema();
  if (!schema.is_sparse && !table.cells.is_sparse() && !table.columns.empty()) {
    const std::vector<std::size_t> places = find_columns(schema.columns, table);
    const Encoding& encoding = model.state().predictor->preprocessor().encoding();
    for (std::size_t k = 0; k < places.size(); ++k) {
      Column& column = table.columns[places[k]];
      column.declared = schema.columns[k].declared;
      if (table.reading_rules > 1 && column.is_text && !is_declared(column))
        column.kind_is_guessed = !encoding.columns[k].keeps_all_words;
    }
  }
  if (!table.target || !schema.target) return table;
  Column& target = table.target->column;
  if (is_declared(target) && !is_declared(*schema.target)) {
    if (std::optional<std::string> doubt = merged_labels(target))
      result.unchecked.insert(result.unchecked.begin(), *std::move(doubt));
  } else if (!is_declared(target) && (schema.target->is_text || model.state().version > 1) &&
             !model.classes().empty()) {
    std::vector<double> codes = class_codes(table, model.classes());
    if (std::ranges::count(codes, -1) > 0) return table;
    table.target = Target{{.name = target.name,
                           .is_text = true,
                           .words = model.classes(),
                           .position = target.position},
                          std::move(codes)};
  }
  table.target->column.declared = schema.target->declared;
  return table;
}

/// No option of the command that made the certificate can be given when it is checked.
std::string problem_of(const Error& error) {
  const auto* refusal = dynamic_cast<const Refusal*>(&error);
  if (refusal == nullptr) return error.what();
  return refusal->message().advising_only([](const Mention&) { return false; }).text();
}

/// Runs `check(result)`, and notes what it throws as a problem.
template <class Check>
Verification verification_by(const Check& check) {
  Verification result{
      .unchecked = {"that the options, seed and candidates were fixed before looking at the data",
                    "that the rows are independent draws from the source that the model will meet",
                    "the file's other bounds and measurements, on which the claim does not rest"},
      .is_other_data = true};
  try {
    check(result);
  } catch (const Contradiction& contradiction) {
    result.problems.push_back(contradiction.problem);
    result.is_contradicted = true;
    result.is_partial = false;
  } catch (const Error& error) {
    result.problems.push_back(problem_of(error));
    result.is_partial = false;
  }
  return result;
}

}  // namespace

Verification verify(const Model& model, const Table& table, const Control& control,
                    Independence independence) {
  const Model::State& state = model.state();
  Verification verification = verification_by([&](Verification& result) {
    if (state.base) {
      const Model base = model_of(*state.base);
      check_assessment(state.stored_result, table, &base, control, independence, result);
    } else {
      check_training(state, as_trained_on(model, table, result), control, independence, result);
    }
    if (result.is_partial) {
      result.problems.emplace_back(
          "a time limit cut the fit at a point that this older file does not record, so nothing "
          "shows that the model saw only the pilot; certify it again");
    }
  });
  if (state.is_edited) {
    verification.problems.emplace_back(
        "the model file was edited after it was saved: its checksum does not match");
    verification.is_partial = verification.is_other_data = verification.is_contradicted = false;
  }
  return verification;
}

Verification verify_assessment(std::string_view json, const Table& table, const Model* model,
                               const Control& control, Independence independence) {
  const json::value document = parse_json(json, "the assessment");
  const std::optional<Field> command = Field(document, "the assessment").find("command");
  if (!command || command->value() != "assess") fail("that is not a result of assess");
  return verification_by([&](Verification& result) {
    check_assessment(document.get_object(), table, model, control, independence, result);
  });
}

std::string verdict_of(const Verification& verification) {
  if (verification.is_other_data)
    return "These are not the training rows, or not what was assessed, so the certificate was not "
           "checked.";
  if (verification.is_partial)
    return "The certificate cannot be verified: its count holds, but its training cannot be "
           "replayed.";
  if (verification.is_contradicted)
    return concat("The certificate does not hold: ", verification.problems.front(), ".");
  return verification.holds() ? "The certificate holds." : "The certificate does not hold.";
}

}  // namespace riskcert
