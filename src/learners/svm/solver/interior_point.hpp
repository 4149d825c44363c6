#pragma once

#include "learners/svm/solver/linear_rows.hpp"

namespace riskcert {

/// Takes a few dozen steps whatever the bounds and the scaling of the columns, then crosses over
/// to the exact solution. `scale` is the size of the residuals.
LinearSolution solve_by_interior_point(const LinearRows& rows, double scale,
                                       const SolverOptions& options, Context& context);

}  // namespace riskcert
