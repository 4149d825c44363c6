#pragma once

#include <span>
#include <vector>

#include "learners/svm/solver/hinge_program.hpp"

namespace riskcert {

/// What can be proved of the exact optimum (w*, b*) from any solution, however rough, with all
/// rounding error allowed for. docs/proof.md has the derivation.
struct Accuracy {
  /// <w, phi(x)> for each point, as a prediction computes it.
  std::vector<double> scores;
  /// The optimal offsets for this w lie within `offset_error` of these.
  std::vector<double> offsets;
  double offset_error = 0;
  double objective = 0;
  /// Upper bounds on the duality gap, on |w| and on every point's |phi(x)|.
  double gap = 0;
  double norm = 0;
  std::vector<double> feature_norms;
  /// For each hinge: false only if the optimum is strictly clear of it.
  std::vector<bool> may_be_active;
  /// Bounds |f(x) - f*(x)|, f as computed with `offsets`, for any x no longer than the points.
  double drift = 0;
};

/// Rows near their hinge are recomputed in extended precision when that pays, or always if
/// `is_thorough`, until the deadline passes.
struct Refinement {
  Deadline deadline{};
  bool is_thorough = false;
};

/// `solution.coefficients` must respect their bounds.
Accuracy assess(const HingeProgram& program, const Solution& solution, Context& context,
                const Refinement& refinement = {});

/// <w, phi(x)> for each point, with no bound on its error.
std::vector<double> scores_of(const HingeProgram& program, const Solution& solution,
                              Context& context);

}  // namespace riskcert
