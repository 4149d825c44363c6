#include <algorithm>
#include <cmath>
#include <map>

#include "assess/assess.hpp"
#include "assess/options.hpp"
#include "claims/json.hpp"
#include "core/digest.hpp"
#include "data/cells.hpp"
#include "data/labels.hpp"
#include "data/vocabulary.hpp"
#include "saved/saved.hpp"

namespace riskcert {
namespace {

/// Equal, but for the last digits in which processors differ.
bool is_alike(const json::value& a, const json::value& b) {
  if (a.is_number() && b.is_number()) {
    const double x = a.to_number<double>();
    return x == b.to_number<double>() || std::abs(x - b.to_number<double>()) <= 1e-9 * std::abs(x);
  }
  if (a.is_array() && b.is_array())
    return std::ranges::equal(a.get_array(), b.get_array(), is_alike);
  if (!a.is_object() || !b.is_object()) return a == b;
  return a.get_object().size() == b.get_object().size() &&
         std::ranges::all_of(a.get_object(), [&](const auto& member) {
           const json::value* other = b.get_object().if_contains(member.key());
           return other != nullptr && is_alike(member.value(), *other);
         });
}

/// Another processor may count a row or two fewer, so a claim has only to follow from the truth.
template <class Stated>
void check_weaker(const Stated& stored, const Stated& found, std::string_view subject) {
  if (stored.samples == found.samples && stored.support >= found.support &&
      stored.upper >= found.upper * (1 - 1e-12) && stored.beta == found.beta) {
    return;
  }
  fail(subject, " is ", stored.upper, " from ", stored.support, " of ", stored.samples,
       " rows at beta ", stored.beta, ", but the data give ", found.upper, " from ", found.support,
       " of ", found.samples, " at beta ", found.beta);
}

void check_certificate(const Certificate& stored, const Certificate& found) {
  const auto is_stated = [&](const std::string& assumption) {
    return std::ranges::count(stored.assumptions, assumption) > 0;
  };
  if (stored.method != found.method || stored.bound != found.bound || stored.event != found.event ||
      stored.candidates != found.candidates || stored.classes.size() != found.classes.size() ||
      stored.bound_beta != found.bound_beta ||
      (stored.status == Status::ok) != (stored.upper < 1) ||
      !std::ranges::all_of(found.assumptions, is_stated)) {
    fail("the claim is not the kind that the stored options give");
  }
  check_weaker(stored, found, "the claimed bound");
  for (std::size_t k = 0; k < found.classes.size(); ++k) {
    if (stored.classes[k].label != found.classes[k].label)
      fail("the claim's classes are not the data's");
    check_weaker(stored.classes[k], found.classes[k],
                 "the bound for class " + found.classes[k].label);
  }
}

/// Each claim must be the one that was found but for its counts, and those must be the
/// certificate's.
void check_claims(const Model::State& state, const Certificate& found) {
  const Certificate& stored = state.certificate;
  if (stored.claims.front().tolerance != found.claims.front().tolerance)
    fail("the claim's tube is not the one that the model predicts");
  if (state.version == 1) return;
  std::vector<Claim> expected = found.claims;
  for (std::size_t k = 0; k < std::min(expected.size(), stored.claims.size()); ++k) {
    const bool is_whole = stored.classes.empty();
    expected[k].assumptions = stored.assumptions;
    expected[k].counted = is_whole ? stored.support : stored.classes[k].support;
    expected[k].limit = is_whole ? stored.upper : stored.classes[k].upper;
    expected[k].status = expected[k].limit < 1 ? Status::ok : Status::vacuous;
  }
  if (!is_alike(result_to_json(state)["claims"], to_json(expected)) || state.rule.threshold ||
      state.rule.sureness || !state.requirements.empty())
    fail("the file's list of claims is not that of its certificate");
}

/// For a result that was made again in full.
void check_verdicts(const json::object& stored, Assessment found) {
  const json::value document = stored;
  for (const std::string& assumption :
       Field(document, "the file")["certificate"]["assumptions"].texts()) {
    if (std::ranges::count(found.certificate.assumptions, assumption) == 0)
      assume(found.certificate, assumption);
  }
  json::object expected;
  add_verdicts(found, expected);
  for (const char* name : {"claims", "certificate", "requirements", "passed", "positive",
                           "threshold", "sureness", "half_width"}) {
    if (!stored.contains(name) || !is_alike(stored.at(name), expected.at(name)))
      fail("the file's \"", name, "\" is not what the data give");
  }
}

void check_assessment(const json::object& stored, const Table& table, const Model* model,
                      const Control& control, Verification& result) {
  const json::value document = stored;
  const Field file(document, "the assessment");
  const std::optional<Field> digest = file.find("model_digest");
  if (digest && model == nullptr) fail("this assessment is of a saved model, which is needed too");
  if (model != nullptr && (!digest || digest->text() != checksum_of(model->state())))
    fail("this is not the model that was assessed");
  const auto options = options_from_json<AssessOptions>(file["options"]);
  const Assessment found = model != nullptr ? assess(*model, table, options, control).assessment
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
  check_verdicts(stored, found);
  result.checked.emplace_back("the claims, the rule and the requirements follow from them");
  result.unchecked.back() = "that the model was neither trained nor chosen on these rows";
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

/// What the file says in words and figures must be what its predictor and its data say.
void check_description(const Model::State& state, const Table& table) {
  const json::value document = result_to_json(state);
  const Field result(document, "the model file");
  if (digest_of_json(result["model"].value()) !=
      digest_of_json(state.predictor->describe(state.classes)))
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

void check_training(const Model::State& state, const Table& table, const Control& control,
                    Verification& result) {
  Context context(control);
  const Assessment found = state.predictor->recertify(state, table, result, context);
  check_description(state, table);
  if (found.rows > 0) {
    check_verdicts(result_to_json(state), found);
  } else {
    check_certificate(state.certificate, found.certificate);
    check_claims(state, found.certificate);
  }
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
    for (std::size_t k = 0; k < places.size(); ++k)
      table.columns[places[k]].declared = schema.columns[k].declared;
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

Verification unverified() {
  return {
      .unchecked = {"that the options, seed and candidates were fixed before looking at the data",
                    "that the rows are independent draws from the source that the model will meet",
                    "the file's other bounds and measurements, on which the claim does not rest"},
      .is_other_data = true};
}

}  // namespace

Verification verify(const Model& model, const Table& table, const Control& control) {
  const Model::State& state = model.state();
  Verification result = unverified();
  try {
    if (state.base) {
      const Model base = model_of(*state.base);
      check_assessment(state.stored_result, table, &base, control, result);
    } else {
      check_training(state, as_trained_on(model, table, result), control, result);
    }
    if (state.version == 1 &&
        Field(result_to_json(state), "the file")["data"]["pilot_rows"].count() > 0) {
      result.unchecked.emplace_back(
          "that the rows were not sorted: this older file drew its pilot by position, so if they "
          "were, certify again");
    }
    if (result.is_partial) {
      result.problems.emplace_back(
          "a time limit cut the fit at a point that this older file does not record, so nothing "
          "shows that the model saw only the pilot; certify it again");
    }
  } catch (const Error& error) {
    result.problems.push_back(problem_of(error));
    result.is_partial = false;
  }
  if (state.is_edited) {
    result.problems.emplace_back(
        "the model file was edited after it was saved: its checksum does not match");
    result.is_partial = result.is_other_data = false;
  }
  return result;
}

Verification verify_assessment(std::string_view json, const Table& table, const Model* model,
                               const Control& control) {
  const json::value document = parse_json(json, "the assessment");
  const std::optional<Field> command = Field(document, "the assessment").find("command");
  if (!command || command->value() != "assess") fail("that is not a result of assess");
  Verification result = unverified();
  try {
    check_assessment(document.get_object(), table, model, control, result);
  } catch (const Error& error) {
    result.problems.push_back(problem_of(error));
  }
  return result;
}

std::string_view verdict_of(const Verification& verification) {
  if (verification.is_other_data)
    return "These are not the training rows, or not what was assessed, so the certificate was not "
           "checked.";
  if (verification.is_partial)
    return "The certificate cannot be verified: its count holds, but its training cannot be "
           "replayed.";
  return verification.holds() ? "The certificate holds." : "The certificate does not hold.";
}

}  // namespace riskcert
