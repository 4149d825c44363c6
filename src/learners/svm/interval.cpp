// An interval predictor (Campi, Calafiore and Garatti, Automatica 45, 2009) with centre a.g(x) and
// half-width v.g(x), for fixed features g. In units of the pilot's target deviation it minimises
//
//   1/2 |a|^2 + 1/2 |v|^2 + price * (mean half-width on the pilot) + C sum_i (y_i's distance
//   outside)
//
// where the price is C nu m, or m when no row may be outside. The squares make the optimum unique,
// and let the duality gap bound the distance to it, which it cannot for a linear program.
#include <algorithm>
#include <cmath>

#include "learners/svm/hinge_model.hpp"
#include "numerics/linear.hpp"

namespace riskcert {
namespace {

// The width's cost enters as a hinge that bends only at this impossible mean half-width.
constexpr double kImpossibleWidth = -10;

class IntervalModel final : public HingeModel {
 public:
  using HingeModel::HingeModel;

  [[nodiscard]] std::size_t offset_count() const override { return 0; }

  [[nodiscard]] Subproblem task(const Examples& examples, const Classes& /*classes*/,
                                std::size_t /*index*/, Context& context) const override {
    const std::size_t size = setup().mean_features.size();
    const Matrix features = basis_features(setup(), examples.points, size, context);
    const double c = setup().c;
    const double price =
        static_cast<double>(examples.size()) * (std::isinf(c) ? 1 : c * setup().nu);

    Subproblem task{{}, {Subproblem::kNoExample}, 1, price * kImpossibleWidth};
    task.program.hinges.push_back({0, kImpossibleWidth, -price, 0});
    std::vector<double> points(size);
    points.insert(points.end(), setup().mean_features.begin(), setup().mean_features.end());
    for (std::size_t i = 0; i < examples.size(); ++i) {
      const std::span<const double> g = features.row(i).values;
      const double target = (examples.targets[i] - setup().target_mean) / setup().target_deviation;
      for (const double side : {1, -1}) {
        task.program.hinges.push_back(
            {task.examples.size(), target, side > 0 ? 0 : -c, side > 0 ? c : 0});
        task.examples.push_back(i);
        points.insert(points.end(), g.begin(), g.end());
        for (const double feature : g) points.push_back(side * feature);
      }
    }
    task.program.points = Matrix::dense(task.examples.size(), 2 * size, std::move(points));
    return task;
  }

  // Widens by the worst miss, through the constant feature, and a little more for rounding.
  void repair(const Subproblem& task, Solution& solution, Context& context) const override {
    if (std::isfinite(setup().c)) return;
    const std::vector<double> ends =
        LinearFunction(solution.weights, 0).evaluate(task.program.points, context);
    std::vector<double> weights(solution.weights.row(0).values.begin(),
                                solution.weights.row(0).values.end());
    double miss = 0;
    for (const Hinge& hinge : std::span(task.program.hinges).subspan(1)) {
      miss = std::max(miss, (hinge.upper > 0 ? 1 : -1) * (hinge.target - ends[hinge.point]));
    }
    weights[weights.size() / 2] +=
        miss + 1e-13 * (1 + std::sqrt(squared_norm(solution.weights.row(0))));
    solution.weights = Matrix::dense(1, solution.weights.columns(), std::move(weights));
  }

  [[nodiscard]] std::vector<double> evaluate(const Fit& fit, const Matrix& points,
                                             Context& context) const override {
    const std::span<const double> weights = fit.machines[0].weights.row(0).values;
    const std::size_t size = weights.size() / 2;
    const Fit halves{.machines = {{.weights = Matrix::view(1, size, weights.data())},
                                  {.weights = Matrix::view(1, size, &weights[size])}}};
    return HingeModel::evaluate(halves, basis_features(setup(), points, size, context), context);
  }

  // Far from the data the half-width can fall below 0; raising it only makes failures rarer.
  [[nodiscard]] Predictions answer(const Fit& fit, const Matrix& points,
                                   const std::vector<double>& functions) const override {
    Predictions predictions;
    for (std::size_t i = 0; i < points.rows(); ++i) {
      const double centre = setup().target_mean + setup().target_deviation * functions[i];
      const double half =
          setup().target_deviation * std::max(functions[points.rows() + i] + fit.widening, 0.0) +
          4 * kRoundoff * std::abs(centre);
      predictions.values.push_back(centre);
      predictions.lower.push_back(centre - half);
      predictions.upper.push_back(centre + half);
    }
    return predictions;
  }
};

}  // namespace

std::unique_ptr<HingeModel> make_interval(Setup setup) {
  return std::make_unique<IntervalModel>(std::move(setup));
}

}  // namespace riskcert
