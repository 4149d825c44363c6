#pragma once

#include <optional>
#include <string>
#include <vector>

#include "learners/examples.hpp"
#include "learners/pilot_view.hpp"
#include "learners/svm/family.hpp"
#include "numerics/kernel.hpp"

namespace riskcert {

/// The constants of a model's program: its options, with all that is left open fitted on the pilot.
struct Setup {
  ModelKind kind = ModelKind::svm;
  Kernel kernel{};
  double c = 1;
  std::optional<double> tube{};
  double nu = 0;
  /// One for each class of the table.
  std::vector<double> class_weights{};
  /// Twin and interval models with a nonlinear kernel are linear in its values at these points.
  Matrix landmarks{};
  /// Interval models: the pilot's mean features, and its targets' mean and deviation.
  std::vector<double> mean_features{};
  double target_mean = 0;
  double target_deviation = 1;
};

/// Refuses options that belong to another kind of model.
void check_model_kind(const ModelOptions& options);

/// Names an option that has to be fitted on a pilot, if there is one.
std::optional<Message> fitted_option(const ModelOptions& options);

Setup fit_setup(const ModelOptions& options, const PilotView& view, Context& context);

/// 1 / (features * variance of all cells), as scikit-learn's "scale"; for Laplace, its root.
double default_gamma(KernelKind kind, const PilotView& view);
/// The targets' standard deviation, or 1 if they have none.
double target_deviation(const PilotView& view);

/// The dense features of a twin or interval model: a 1, then x or its kernel values at the
/// landmarks.
Matrix basis_features(const Setup& setup, const Matrix& points, std::size_t count,
                      Context& context);
/// How many of them there are when training on `points`.
std::size_t basis_size(const Setup& setup, const Matrix& points);

}  // namespace riskcert
