#include <algorithm>
#include <cmath>

#include "certify/model_state.hpp"

namespace riskcert {
namespace {

/// Another processor may count a row or two fewer, so a claim has only to follow from the truth.
void compare_claims(const Certificate& claimed, const Certificate& found) {
  const auto compare = [](const auto& stored, const auto& actual, const std::string& subject) {
    if (stored.samples != actual.samples || stored.support < actual.support ||
        !(stored.upper >= actual.upper * (1 - 1e-12)) || stored.beta != actual.beta) {
      fail(subject, " is ", stored.upper, " from ", stored.support, " of ", stored.samples,
           " rows at beta ", stored.beta, ", but the data give ", actual.upper, " from ",
           actual.support, " of ", actual.samples, " at beta ", actual.beta);
    }
  };
  const auto is_stated = [&](const std::string& assumption) {
    return std::count(claimed.assumptions.begin(), claimed.assumptions.end(), assumption) > 0;
  };
  if (claimed.method != found.method || claimed.bound != found.bound ||
      claimed.event != found.event || claimed.candidates != found.candidates ||
      claimed.classes.size() != found.classes.size() || claimed.bound_beta != found.bound_beta ||
      (claimed.status == Status::ok) != (claimed.upper < 1) ||
      !std::all_of(found.assumptions.begin(), found.assumptions.end(), is_stated)) {
    fail("the claim is not the kind that the stored options give");
  }
  compare(claimed, found, "the claimed bound");
  for (std::size_t k = 0; k < found.classes.size(); ++k) {
    if (claimed.classes[k].label != found.classes[k].label)
      fail("the claim's classes are not the data's");
    compare(claimed.classes[k], found.classes[k],
            concat("the bound for class ", found.classes[k].label));
  }
}

}  // namespace

Verification verify(const Model& model, const Table& table, const Control& control) {
  const Model::State& state = model.state();
  Verification result{
      .unchecked = {
          "that the options, seed and candidates were fixed before looking at the data",
          "that the rows are independent draws from the source that the model will meet"}};
  Context context(control);
  try {
    compare_claims(state.certificate, state.predictor->recertify(state, table, result, context));
    result.checked.emplace_back("the claim follows from that count");
  } catch (const Error& error) {
    result.problems.emplace_back(error.what());
  }
  if (state.is_edited)
    result.problems.emplace_back(
        "the model file was edited after it was saved: its checksum does not match");
  return result;
}

}  // namespace riskcert
