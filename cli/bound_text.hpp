// What `bound` and `plan` share.
#pragma once

#include <string>

#include "cli/options.hpp"
#include "core/json.hpp"
#include "riskcert/bounds.hpp"

namespace riskcert::cli {

/// Declares the option that sets `input` in `values`.
void declare_input(OptionList& options, const bounds::Input& input, bounds::Values& values);

/// Each value under its option's name with "_" for "-", and "beta".
json::object inputs_to_json(const bounds::Values& values, double beta);

/// "samples = 100, support = 7".
std::string inputs_to_text(const bounds::Values& values);

std::string assumptions_of(const bounds::Description& description);

}  // namespace riskcert::cli
