#pragma once

#include <functional>
#include <limits>
#include <memory>
#include <string_view>
#include <vector>

#include "learners/svm/fit.hpp"
#include "learners/svm/solver/hinge_program.hpp"
#include "riskcert/model.hpp"

namespace riskcert {

/// One of a model's programs.
struct Subproblem {
  static constexpr std::size_t kNoExample = std::numeric_limits<std::size_t>::max();

  HingeProgram program;
  /// The example behind each point.
  std::vector<std::size_t> examples;
  /// The model's own objective is `objective_scale` times the program's, plus `objective_shift`.
  double objective_scale = 1;
  double objective_shift = 0;
  /// If the program was posed in other coordinates, takes its w to the one that predictions use.
  std::function<Matrix(const Matrix&)> to_weights{};
};

/// The classes that occur in some examples, ascending, and the examples of each.
struct Classes {
  std::vector<std::size_t> labels;
  std::vector<std::vector<std::size_t>> members;
};

/// A way to train a predictor, given as its hinge programs and the way that their solutions become
/// answers.
class HingeModel {
 public:
  explicit HingeModel(Setup setup) : setup_(std::move(setup)) {}
  virtual ~HingeModel() = default;

  [[nodiscard]] const Setup& setup() const { return setup_; }

  [[nodiscard]] virtual std::size_t task_count(std::size_t /*classes*/) const { return 1; }
  [[nodiscard]] virtual std::size_t offset_count() const { return 1; }
  [[nodiscard]] virtual Subproblem task(const Examples& examples, const Classes& classes,
                                        std::size_t index, Context& context) const = 0;
  /// Makes a solution meet its hard constraints, or refuses data on which none can.
  virtual void repair(const Subproblem& /*task*/, Solution& /*solution*/,
                      Context& /*context*/) const {}

  /// The functions of a fit, without offsets: function f of row i is at [f * rows + i].
  [[nodiscard]] virtual std::vector<double> evaluate(const Fit& fit, const Matrix& points,
                                                     Context& context) const;
  /// Classes are given as positions in the table's classes. Not for a fit that has duels.
  [[nodiscard]] virtual Predictions answer(const Fit& fit, const Matrix& points,
                                           const std::vector<double>& functions) const = 0;

  /// How far every interval reaches from its prediction, if all reach equally far.
  [[nodiscard]] virtual std::optional<double> half_width(const Fit& /*fit*/) const { return {}; }

  /// A fit that has duels gives no scores.
  [[nodiscard]] Predictions predict(const Fit& fit, const Matrix& points, Context& context) const;
  /// For each row, above 0 exactly when the model fails on it. Unless the fit has duels, the larger
  /// the worse.
  [[nodiscard]] std::vector<double> violations(const Fit& fit, const Predictions& predictions,
                                               const std::vector<double>& targets) const;
  /// The same, but always the larger the worse.
  [[nodiscard]] std::vector<double> graded_violations(const Fit& fit, const Examples& examples,
                                                      Context& context) const;
  /// Whether a stored fit has the parts that `evaluate` and `answer` read.
  [[nodiscard]] bool can_use(const Fit& fit) const;

 private:
  Setup setup_;
};

std::unique_ptr<HingeModel> make_hinge_model(Setup setup);

}  // namespace riskcert
