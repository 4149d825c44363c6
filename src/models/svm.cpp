// The support vector classifier: one program for each pair of classes, and a vote.
//
//   minimise 1/2 |w|^2 + sum_i C_i max(0, 1 - y_i f(x_i)),   f(x) = <w, phi(x)> + b,
//
// with y = 1 for the later class of the pair, and a tie in b broken towards 0.
#include <algorithm>
#include <cmath>

#include "core/options.hpp"
#include "core/row_hash.hpp"
#include "kernels/linear.hpp"
#include "models/learner.hpp"
#include "solvers/accuracy.hpp"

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

class Svm final : public Learner {
 public:
  using Learner::Learner;

  [[nodiscard]] std::size_t task_count(std::size_t classes) const override {
    return classes * (classes - 1) / 2;
  }

  [[nodiscard]] Subproblem task(const Examples& examples, const std::vector<std::size_t>& classes,
                                std::size_t index, Context& context) const override {
    std::size_t first = 0;
    while (index >= classes.size() - 1 - first) index -= classes.size() - 1 - first++;
    const std::size_t negative = classes[first];
    const std::size_t positive = classes[first + 1 + index];

    Subproblem task{{setup().kernel, examples.points, {}, {Offset{}}}, {}};
    for (std::size_t i = 0; i < examples.size(); ++i) {
      const std::size_t label = examples.class_of(i);
      if (label != negative && label != positive) continue;
      const double price = setup().c * setup().class_weights[label] *
                           (i < examples.first_late_row ? 1 : examples.late_weight);
      const std::size_t point = task.examples.size();
      task.program.hinges.push_back(label == positive ? Hinge{point, 1, 0, price}
                                                      : Hinge{point, -1, -price, 0});
      task.examples.push_back(i);
    }
    if (classes.size() > 2) task.program.points = examples.points.select(task.examples);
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
    const std::size_t rows = points.rows();
    const std::size_t pairs = fit.machines.size();
    std::vector<double> scores(rows * pairs);
    std::vector<std::size_t> votes;
    Predictions predictions;
    for (std::size_t i = 0; i < rows; ++i) {
      votes.assign(fit.classes.size(), 0);
      std::size_t pair = 0;
      for (std::size_t first = 0; first < votes.size(); ++first) {
        for (std::size_t second = first + 1; second < votes.size(); ++second, ++pair) {
          scores[i * pairs + pair] = functions[pair * rows + i] + fit.machines[pair].offsets[0];
          ++votes[scores[i * pairs + pair] > 0 ? second : first];
        }
      }
      const auto winner = std::max_element(votes.begin(), votes.end()) - votes.begin();
      predictions.values.push_back(static_cast<double>(fit.classes[winner]));
    }
    predictions.scores = Matrix::dense(rows, pairs, std::move(scores));
    return predictions;
  }
};

}  // namespace

std::unique_ptr<Learner> make_svm(Setup setup) { return std::make_unique<Svm>(std::move(setup)); }

}  // namespace riskcert
