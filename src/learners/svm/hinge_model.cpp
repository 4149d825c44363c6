#include "learners/svm/hinge_model.hpp"

#include <algorithm>
#include <cmath>

#include "core/random.hpp"
#include "learners/svm/duels.hpp"
#include "numerics/linear.hpp"

namespace riskcert {
namespace {

constexpr double kLeast = std::numeric_limits<double>::min();

/// The position of a target in the fit's classes, unless the fit never met it.
std::optional<std::size_t> place_of(const Fit& fit, double target) {
  const auto place =
      std::ranges::find(fit.classes, static_cast<std::size_t>(std::max(target, 0.0)));
  if (target < 0 || place == fit.classes.end()) return std::nullopt;
  return place - fit.classes.begin();
}

/// The amount by which the true class loses the only duel.
double lost_by(const Fit& fit, double score, double target) {
  const std::optional<std::size_t> own = place_of(fit, target);
  if (!own) return kInfinity;
  return *own == 0 ? score : -score;
}

}  // namespace

std::vector<double> HingeModel::evaluate(const Fit& fit, const Matrix& points,
                                         Context& context) const {
  if (has_duels(fit)) {
    std::vector<double> functions(fit.machines.size() * points.rows());
    Duels(setup_.kernel, fit, context).for_each_row(points, context, [&](auto i, Ballot& ballot) {
      for (std::size_t pair = 0; pair < fit.machines.size(); ++pair)
        functions[pair * points.rows() + i] = ballot.function(pair);
    });
    return functions;
  }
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

Predictions HingeModel::predict(const Fit& fit, const Matrix& points, Context& context) const {
  if (has_duels(fit)) {
    std::vector<double> values(points.rows());
    Duels(setup_.kernel, fit, context).for_each_row(points, context, [&](auto i, Ballot& ballot) {
      values[i] = static_cast<double>(fit.classes[ballot.winner()]);
    });
    return {.values = std::move(values)};
  }
  const std::vector<double> functions = evaluate(fit, points, context);
  std::ranges::for_each(functions, checked_function);
  return answer(fit, points, functions);
}

std::vector<double> HingeModel::violations(const Fit& fit, const Predictions& predictions,
                                           const std::vector<double>& targets) const {
  const Job job = job_of(setup_.kind);
  std::vector<double> amounts(predictions.values.size());
  for (std::size_t i = 0; i < amounts.size(); ++i) {
    if (job == Job::detect) {
      amounts[i] = -predictions.scores.row(i).values[0];
    } else if (job == Job::enclose) {
      amounts[i] = std::max(predictions.lower[i] - targets[i], targets[i] - predictions.upper[i]);
    } else {
      const double worst =
          has_duels(fit) ? 0 : lost_by(fit, predictions.scores.row(i).values[0], targets[i]);
      amounts[i] =
          predictions.values[i] == targets[i] ? std::min(worst, 0.0) : std::max(worst, kLeast);
    }
  }
  return amounts;
}

std::vector<double> HingeModel::graded_violations(const Fit& fit, const Examples& examples,
                                                  Context& context) const {
  const Matrix& points = examples.points;
  if (!has_duels(fit)) return violations(fit, predict(fit, points, context), examples.targets);
  std::vector<double> amounts(examples.size());
  Duels(setup_.kernel, fit, context).for_each_row(points, context, [&](auto i, Ballot& ballot) {
    const std::optional<std::size_t> own = place_of(fit, examples.targets[i]);
    if (!own) {
      amounts[i] = kInfinity;
    } else if (ballot.winner() != *own) {
      amounts[i] = std::max(ballot.worst_duel(*own), kLeast);
    }
  });
  return amounts;
}

bool HingeModel::can_use(const Fit& fit) const {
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

std::unique_ptr<HingeModel> make_hinge_model(Setup setup) {
  const auto make = family_of(setup.kind).make;
  return make(std::move(setup));
}

}  // namespace riskcert
