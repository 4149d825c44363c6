// The answer of `certify` or `select`.
#pragma once

#include <string>

#include "certify/model_state.hpp"
#include "claims/refutation.hpp"

namespace riskcert::cli {

/// What was measured of a model after it was certified.
struct Checks {
  std::optional<Test> test{};
  std::vector<std::pair<Resampling, Estimate>> estimates{};
};

/// The claim, then the evidence.
std::string result_text(const Model::State& state, const Checks& checks);
json::object result_json(const Model::State& state, const Checks& checks);

}  // namespace riskcert::cli
