#pragma once

#include "programs/form.hpp"
#include "programs/solver.hpp"

namespace riskcert::programs {

/// A program file with its scenarios.
struct Problem {
  const Program::Form& form;
  const Matrix& cells;
  const SolveOptions& options;
};

}  // namespace riskcert::programs
