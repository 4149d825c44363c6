#pragma once

#include <optional>
#include <vector>

#include "learners/svm/hinge_model.hpp"

namespace riskcert {

/// The accuracy of fits that need no duality gap: LIBSVM's default.
inline constexpr double kUsualTolerance = 1e-3;

/// A fit, with what the solver would need to go on from it.
struct Training {
  Fit fit;
  /// For each task: its solution, the origin of each of its hinges, and the share of its nonzero
  /// coefficients that C holds back.
  std::vector<Solution> solutions;
  std::vector<std::vector<std::size_t>> origins;
  std::vector<double> shares_at_bound;
  double c = 1;
  /// The worst of the solutions'.
  SolveStatus status = SolveStatus::optimal;
};

/// The kernel values among some examples, for many fits on those examples or on parts of them.
struct SharedKernel {
  Gram gram;
  /// By origin.
  std::vector<std::size_t> rows;
};

/// Nothing if computing them again is as quick, or they would take over half of the cache.
std::optional<SharedKernel> share_kernel(const HingeModel& svm, const Examples& examples,
                                         std::size_t cache_bytes, Context& context);

struct Effort {
  /// See `SolverOptions`.
  double tolerance = 0;
  Deadline deadline{};
  std::size_t cache_bytes = std::size_t{1} << 30U;
  /// Leave the offsets to `compress`, which evaluates every row anyway.
  bool leaves_offsets = false;
  const SharedKernel* shared = nullptr;
  double evaluations = 1;
};

/// Reads nothing but `examples` and `start`, an earlier training with the same kernel.
Training train(const HingeModel& svm, const Examples& examples, const Effort& effort,
               Context& context, const Training* start = nullptr);

/// The solutions of a stored fit, gathered into a fit again from `examples`. Refuses coefficients
/// that the programs do not allow.
Training restore(const HingeModel& svm, const Examples& examples, const Fit& stored,
                 Context& context);

/// The classes that occur, ascending; none unless the model is a classifier.
std::vector<std::size_t> classes_in(const HingeModel& svm, const Examples& examples);
Classes group_by_class(const HingeModel& svm, const Examples& examples);

/// The best offsets for a solution, with no bound on their error.
std::vector<double> offsets_of(const HingeProgram& program, const Solution& solution,
                               Context& context);

/// A classifier needs two classes, and any other model one row.
bool can_train(const HingeModel& svm, const Examples& examples);

}  // namespace riskcert
