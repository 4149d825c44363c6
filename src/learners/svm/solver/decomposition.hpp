#pragma once

#include "learners/svm/solver/hinge_program.hpp"

namespace riskcert {

/// Any kernel: optimises a working set of coefficients at a time, and finishes exactly.
Solution solve_by_decomposition(const HingeProgram& program, const SolverOptions& options,
                                Context& context);

}  // namespace riskcert
