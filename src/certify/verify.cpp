#include <algorithm>
#include <map>

#include "certify/model_state.hpp"
#include "claims/json.hpp"
#include "core/digest.hpp"

namespace riskcert {
namespace {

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
  if (stored.claims.front().tolerance != found.claims.front().tolerance)
    fail("the claim's tube is not the one that the model predicts");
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

}  // namespace

Verification verify(const Model& model, const Table& table, const Control& control) {
  const Model::State& state = model.state();
  Verification result{
      .unchecked = {"that the options, seed and candidates were fixed before looking at the data",
                    "that the rows are independent draws from the source that the model will meet",
                    "the file's other bounds and measurements, on which the claim does not rest"},
      .is_other_data = true};
  Context context(control);
  try {
    const Certificate found = state.predictor->recertify(state, table, result, context);
    check_description(state, table);
    check_certificate(state.certificate, found);
    result.checked.emplace_back("the claim follows from that count");
    if (result.is_partial) {
      result.problems.emplace_back(
          "a time limit cut the fit at a point that this older file does not record, so nothing "
          "shows that the model saw only the pilot; certify it again");
    }
  } catch (const Error& error) {
    result.problems.emplace_back(error.what());
    result.is_partial = false;
  }
  if (state.is_edited) {
    result.problems.emplace_back(
        "the model file was edited after it was saved: its checksum does not match");
    result.is_partial = result.is_other_data = false;
  }
  return result;
}

std::string_view verdict_of(const Verification& verification) {
  if (verification.is_other_data)
    return "These are not the training rows, so the certificate was not checked.";
  if (verification.is_partial)
    return "The certificate cannot be verified: its count holds, but its training cannot be "
           "replayed.";
  return verification.holds() ? "The certificate holds." : "The certificate does not hold.";
}

}  // namespace riskcert
