#pragma once

#include <string>
#include <vector>

#include "claims/refutation.hpp"
#include "riskcert/program.hpp"

namespace riskcert::cli {

/// `tests` is empty, or has one entry for each of the sweep and then one for the decision.
std::string solve_text(const ProgramResult& result, const std::vector<TestResult>& tests,
                       const std::vector<Requirement>& requirements);

}  // namespace riskcert::cli
