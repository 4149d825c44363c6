#pragma once

#include "learners/svm/solver/hinge_program.hpp"

namespace riskcert {

/// The linear kernel with few columns, by an interior-point method on the rows that matter.
Solution solve_by_screening(const HingeProgram& program, const SolverOptions& options,
                            Context& context);

}  // namespace riskcert
