// The answer of `certify` or `select`.
#pragma once

#include <algorithm>
#include <string>

#include "claims/refutation.hpp"
#include "cli/command.hpp"
#include "engine/model_state.hpp"

namespace riskcert::cli {

using Estimates = std::vector<std::pair<Resampling, Estimate>>;

/// The column that the model predicts, and its classes.
std::string target_line(const Model::State& state);

std::vector<std::string> test_row(const TestResult& test);

/// The claim, then the evidence.
std::string result_text(const Model::State& state, const Estimates& estimates);
json::object result_json(const Model::State& state, const Estimates& estimates = {});

}  // namespace riskcert::cli
