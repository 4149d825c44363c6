#include "models/learner.hpp"

#include <algorithm>
#include <cmath>

#include "core/random.hpp"
#include "kernels/linear.hpp"

namespace riskcert {
namespace {

/// The worst of the true class's duels, as the amount by which it was lost.
double worst_duel(const Fit& fit, Matrix::Row scores, double target) {
  const std::size_t count = fit.classes.size();
  const auto place =
      std::find(fit.classes.begin(), fit.classes.end(), static_cast<std::ptrdiff_t>(target));
  if (place == fit.classes.end()) return kInfinity;
  const auto own = static_cast<std::size_t>(place - fit.classes.begin());
  double worst = -kInfinity;
  for (std::size_t other = 0; other < count; ++other) {
    if (other == own) continue;
    const std::size_t first = std::min(own, other);
    const std::size_t pair = first * (2 * count - first - 1) / 2 + std::max(own, other) - first - 1;
    worst = std::max(worst, own == first ? scores.values[pair] : -scores.values[pair]);
  }
  return worst;
}

}  // namespace

std::vector<double> Learner::evaluate(const Fit& fit, const Matrix& points,
                                      Context& context) const {
  if (fit.machines.front().weights.rows() == 0) {
    return expansions_of(setup_.kernel, fit, context)
        .evaluate(points, first_indices(points.rows()), context);
  }
  std::vector<double> functions;
  for (const Machine& machine : fit.machines) {
    const std::vector<double> values =
        LinearFunction(machine.weights, points.entries()).evaluate(points, context);
    functions.insert(functions.end(), values.begin(), values.end());
  }
  return functions;
}

Predictions Learner::predict(const Fit& fit, const Matrix& points, Context& context) const {
  const std::vector<double> functions = evaluate(fit, points, context);
  if (!std::all_of(functions.begin(), functions.end(), [](double f) { return std::isfinite(f); })) {
    fail("the kernel overflows on a row whose values are far larger than the pilot's");
  }
  return answer(fit, points, functions);
}

std::vector<double> Learner::violations(const Fit& fit, const Predictions& predictions,
                                        const std::vector<double>& targets) const {
  constexpr double kLeast = std::numeric_limits<double>::min();
  const Job job = job_of(setup_.kind);
  std::vector<double> amounts(predictions.values.size());
  for (std::size_t i = 0; i < amounts.size(); ++i) {
    if (job == Job::detect) {
      amounts[i] = -predictions.scores.row(i).values[0];
    } else if (job == Job::enclose) {
      amounts[i] = std::max(predictions.lower[i] - targets[i], targets[i] - predictions.upper[i]);
    } else {
      const double worst = worst_duel(fit, predictions.scores.row(i), targets[i]);
      amounts[i] =
          predictions.values[i] == targets[i] ? std::min(worst, 0.0) : std::max(worst, kLeast);
    }
  }
  return amounts;
}

bool Learner::can_use(const Fit& fit) const {
  const bool is_classifier = job_of(setup_.kind) == Job::classify;
  const bool has_basis = offset_count() == 0;
  // An interval has two weights for each feature; a twin's two planes need only match.
  const std::size_t basis_weights = setup_.kind == ModelKind::interval || fit.machines.empty()
                                        ? 2 * setup_.mean_features.size()
                                        : fit.machines.front().weights.columns();
  const auto is_whole = [&](const Machine& machine) {
    const Matrix& weights = machine.weights;
    return machine.offsets.size() == offset_count() &&
           (weights.rows() == 1) == (has_basis || setup_.kernel.kind == KernelKind::linear) &&
           (!has_basis ||
            (!weights.is_sparse() && weights.columns() >= 2 && weights.columns() == basis_weights));
  };
  const std::size_t classes = fit.classes.size();
  return (is_classifier ? classes >= 2 && (classes == 2 || !has_basis) : classes == 0) &&
         fit.machines.size() == task_count(classes) &&
         std::all_of(fit.machines.begin(), fit.machines.end(), is_whole);
}

std::unique_ptr<Learner> make_learner(Setup setup) {
  const auto make = family_of(setup.kind).make;
  return make(std::move(setup));
}

}  // namespace riskcert
