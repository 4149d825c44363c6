// The support vector classifier: one program for each pair of classes, and a vote (duels.hpp).
//
//   minimise 1/2 |w|^2 + sum_i C_i max(0, 1 - y_i f(x_i)),   f(x) = <w, phi(x)> + b,
//
// with y = 1 for the later class of the pair, and a tie in b broken towards 0.
#include <algorithm>
#include <cmath>

#include "core/row_hash.hpp"
#include "learners/svm/hinge_model.hpp"
#include "learners/svm/solver/accuracy.hpp"
#include "numerics/linear.hpp"
#include "riskcert/option_records.hpp"

namespace riskcert {
namespace {

void refuse_contradictions(const Subproblem& task, const Examples& examples, Context& context) {
  const HingeProgram& program = task.program;
  const std::vector<std::size_t> firsts =
      first_copies(program.points, row_hashes(program.points, context));
  for (std::size_t i = 0; i < firsts.size(); ++i) {
    if (program.hinges[i].target == program.hinges[firsts[i]].target) continue;
    fail(option::c("inf"), " asks for a hard margin, but the classes are not separable: rows ",
         examples.origins[task.examples[firsts[i]]] + 1, " and ",
         examples.origins[task.examples[i]] + 1, " differ only in their label; use a finite ",
         option::c);
  }
}

class Svm final : public HingeModel {
 public:
  using HingeModel::HingeModel;

  [[nodiscard]] std::size_t task_count(std::size_t classes) const override {
    return classes * (classes - 1) / 2;
  }

  [[nodiscard]] Subproblem task(const Examples& examples, const Classes& classes, std::size_t index,
                                Context& context) const override {
    const std::size_t count = classes.labels.size();
    std::size_t first = 0;
    while (index >= count - 1 - first) index -= count - 1 - first++;
    const std::size_t second = first + 1 + index;

    Subproblem task{{setup().kernel, examples.points, {}, {Offset{}}}, {}};
    task.examples.resize(classes.members[first].size() + classes.members[second].size());
    std::ranges::merge(classes.members[first], classes.members[second], task.examples.begin());
    task.program.hinges.reserve(task.examples.size());
    for (const std::size_t i : task.examples) {
      const std::size_t label = examples.class_of(i);
      const double price = setup().c * setup().class_weights[label] *
                           (i < examples.first_late_row ? 1 : examples.late_weight);
      const std::size_t point = task.program.hinges.size();
      task.program.hinges.push_back(label == classes.labels[second] ? Hinge{point, 1, 0, price}
                                                                    : Hinge{point, -1, -price, 0});
    }
    if (count > 2) task.program.points = examples.points.select(task.examples);
    if (std::isinf(setup().c)) refuse_contradictions(task, examples, context);
    return task;
  }

  // Divides w by half the distance between the classes, which puts the nearest rows at margin 1.
  void repair(const Subproblem& task, Solution& solution, Context& context) const override {
    if (std::isfinite(setup().c)) return;
    const std::vector<double> scores = scores_of(task.program, solution, context);
    double lowest_positive = kInfinity;
    double highest_negative = -kInfinity;
    for (const Hinge& hinge : task.program.hinges) {
      if (hinge.target > 0) lowest_positive = std::min(lowest_positive, scores[hinge.point]);
      if (hinge.target < 0) highest_negative = std::max(highest_negative, scores[hinge.point]);
    }
    const double half = (lowest_positive - highest_negative) / 2;
    if (half < 1e-6 && solution.status != SolveStatus::time_limit) {
      fail(option::c("inf"),
           " asks for a hard margin, but the classes are not separable with this kernel, or ",
           "only by a margin too thin to compute; use a finite ", option::c);
    }
    if (half < 1e-6 || std::abs(half - 1) < 1e-9) return;
    for (double& c : solution.coefficients) c /= half;
    solution.scores.clear();
    if (solution.weights.rows() == 1) {
      solution.weights =
          combine_rows(solution.weights, std::vector<std::size_t>{0}, std::vector{1 / half}).sum;
    }
  }

  [[nodiscard]] Predictions answer(const Fit& fit, const Matrix& points,
                                   const std::vector<double>& functions) const override {
    std::vector<double> scores(points.rows());
    Predictions predictions;
    for (std::size_t i = 0; i < scores.size(); ++i) {
      scores[i] = functions[i] + fit.machines[0].offsets[0];
      predictions.values.push_back(static_cast<double>(fit.classes[scores[i] > 0 ? 1 : 0]));
    }
    predictions.scores = Matrix::dense(points.rows(), 1, std::move(scores));
    return predictions;
  }
};

}  // namespace

std::unique_ptr<HingeModel> make_svm(Setup setup) {
  return std::make_unique<Svm>(std::move(setup));
}

}  // namespace riskcert
