#pragma once

#include <optional>

#include "learners/svm/solver/linear_rows.hpp"

namespace riskcert {

/// The exact solution, from a near one whose coefficients that belong at a bound have been put
/// there. It repairs a few wrong guesses, and returns nothing if there are more.
std::optional<LinearSolution> cross_over(const LinearRows& rows, LinearSolution guess, double scale,
                                         Context& context);

}  // namespace riskcert
