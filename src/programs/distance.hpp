// The scenario method, for a strictly convex cost f and hard inequalities.
//
// The exact optimum x* is unique, and the first of the smallest sets of scenarios that give it is a
// compression with the preference property (Campi and Garatti, JMLR 24, 2023). It holds only
// scenarios that are active at x*, and by Helly's theorem at most one for each variable.
//
// Let the Hessian be at least mu I. For a feasible y and any multipliers m >= 0, with L the
// Lagrangian, mu |y - x*|^2 / 2 <= f(y) - f(x*) <= g, where
//
//   g = sum of m_i slack_i(y) + |grad L(y)|^2 / (2 mu).
//
// y and m come from the program with its constraints drawn in a little, and every sum is bounded
// with its rounding error. So the decision x is within r = |x - y| + sqrt(2g / mu) of x*. With A
// the largest norm of a constraint's coefficients, an active scenario has a residual of at least
// -rA at x. A new scenario with a residual above rA either violates x* or has a norm above A; the
// scenario of largest norm joins the compression to cover that.
#pragma once

#include "programs/built_in.hpp"

namespace riskcert::programs {

/// Refuses a program or options that the scenario method does not cover.
void check_scenario_method(const Program::Form& form, const SolveOptions& options);

struct Proximity {
  /// rA.
  double tolerance = 0;
  /// At least the size of the compression.
  std::size_t support = 0;
};

/// Nothing if no strictly feasible point was found.
std::optional<Proximity> prove_proximity(const Problem& problem, std::span<const double> values,
                                         Context& context);

}  // namespace riskcert::programs
