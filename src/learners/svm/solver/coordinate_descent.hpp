#pragma once

#include "learners/svm/solver/hinge_program.hpp"

namespace riskcert {

/// The linear kernel with many sparse columns. Gives up, as `inaccurate`, if it converges slowly.
Solution solve_by_coordinate_descent(const HingeProgram& program, const SolverOptions& options,
                                     Context& context);

}  // namespace riskcert
