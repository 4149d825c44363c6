#pragma once

#include <vector>

#include "learners/svm/solver/optimality.hpp"

namespace riskcert {

struct PairSteps {
  /// For the chosen hinges.
  std::vector<double> coefficients;
  std::size_t count = 0;
};

struct PairGoal {
  double tolerance;
  std::size_t most_steps;
};

/// Sequential minimal optimisation (Platt, 1998) of the chosen hinges, whose kernel matrix is
/// `gram`.
template <class Real>
PairSteps take_pair_steps(const DualState& state, const Optimality& optimality,
                          const std::vector<std::size_t>& chosen, const GramOf<Real>& gram,
                          const PairGoal& goal);

}  // namespace riskcert
