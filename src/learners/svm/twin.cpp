// The twin SVM (Jayadeva, Khemchandani and Chandra, IEEE TPAMI 29, 2007). Each class gets a plane v
// near its own rows, whose features are the rows of H, and at least 1 away from the others':
//
//   minimise 1/2 v'(H'H + ridge) v + sum over the other class of C max(0, 1 - v.g_i).
//
// With U'U that matrix and u = U v, this is a hinge program in u without an offset. A row belongs
// to the class of the nearer plane. Every row shapes the cost, so nothing compresses.
#include <algorithm>
#include <cmath>

#include "core/random.hpp"
#include "learners/svm/hinge_model.hpp"
#include "numerics/cholesky.hpp"

namespace riskcert {
namespace {

// As a share of each feature's sum of squares over the training rows, so that units do not matter.
constexpr double kTwinRidge = 1e-4;

std::shared_ptr<const Cholesky> factor_of_squares(const Matrix& features, const Matrix& all,
                                                  Context& context) {
  const std::size_t size = features.columns();
  const auto factor = std::make_shared<Cholesky>();
  factor->reset(size, size);
  context.for_ranges(size, 16, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = 0; i < features.rows(); ++i) {
      const double* h = features.row(i).values.data();
      for (std::size_t k = begin; k < end; ++k)
        tiles().add_multiple(factor->row(k) + k, h[k], h + k, size - k);
    }
  });
  std::vector<double> squares(size);
  for (std::size_t i = 0; i < all.rows(); ++i) {
    const std::span<const double> h = all.row(i).values;
    for (std::size_t k = 0; k < size; ++k) squares[k] += h[k] * h[k];
  }
  for (std::size_t k = 0; k < size; ++k)
    factor->row(k)[k] += squares[k] > 1e-200 ? kTwinRidge * squares[k] : 1;
  factor->factor(context);
  return factor;
}

class Twin final : public HingeModel {
 public:
  using HingeModel::HingeModel;

  [[nodiscard]] std::size_t task_count(std::size_t /*classes*/) const override { return 2; }
  [[nodiscard]] std::size_t offset_count() const override { return 0; }

  [[nodiscard]] Subproblem task(const Examples& examples, const Classes& classes, std::size_t index,
                                Context& context) const override {
    const std::size_t size = basis_size(setup(), examples.points);
    const Matrix features = basis_features(setup(), examples.points, size, context);
    feature_norms({}, features, context);  // refuses values that overflow
    Subproblem task;
    std::vector<std::size_t> own;
    for (std::size_t i = 0; i < examples.size(); ++i) {
      (examples.class_of(i) == classes.labels[index] ? own : task.examples).push_back(i);
    }
    const std::shared_ptr<const Cholesky> factor =
        factor_of_squares(features.select(own), features, context);
    const double price = setup().c * setup().class_weights[classes.labels[1 - index]];
    std::vector<double> points;
    for (const std::size_t i : task.examples) {
      task.program.hinges.push_back({task.program.hinges.size(), 1, 0, price});
      points.insert(points.end(), features.row(i).values.begin(), features.row(i).values.end());
      factor->solve_lower(&points[points.size() - size]);
    }
    task.program.points = Matrix::dense(task.examples.size(), size, std::move(points));
    task.to_weights = [this, factor, size, &context](const Matrix& u) {
      std::vector<double> v(u.row(0).values.begin(), u.row(0).values.end());
      factor->solve_upper(v.data());
      const double length = normal_length(v, context);
      for (double& weight : v) weight /= length;
      return Matrix::dense(1, size, std::move(v));
    };
    return task;
  }

  [[nodiscard]] std::vector<double> evaluate(const Fit& fit, const Matrix& points,
                                             Context& context) const override {
    return HingeModel::evaluate(
        fit, basis_features(setup(), points, fit.machines[0].weights.columns(), context), context);
  }

  [[nodiscard]] Predictions answer(const Fit& fit, const Matrix& points,
                                   const std::vector<double>& functions) const override {
    Predictions predictions;
    std::vector<double> scores;
    for (std::size_t i = 0; i < points.rows(); ++i) {
      scores.push_back(std::abs(functions[i]) - std::abs(functions[points.rows() + i]));
      predictions.values.push_back(static_cast<double>(fit.classes[scores.back() > 0 ? 1 : 0]));
    }
    predictions.scores = Matrix::dense(points.rows(), 1, std::move(scores));
    return predictions;
  }

 private:
  /// The length of the plane's normal in feature space, which turns its values into distances.
  [[nodiscard]] double normal_length(const std::vector<double>& plane, Context& context) const {
    const std::vector<double> normal(plane.begin() + 1, plane.end());
    std::vector<double> image = normal;
    if (setup().kernel.kind != KernelKind::linear) {
      const Matrix& landmarks = setup().landmarks;
      const std::vector<std::size_t> all = first_indices(landmarks.rows());
      image = Expansions(setup().kernel, landmarks, {{all, normal}},
                         choose_form(setup().kernel, landmarks), context)
                  .evaluate(landmarks, all, context);
    }
    const double square = tiles().dot(normal.data(), image.data(), normal.size());
    return square > 1e-200 ? std::sqrt(square) : 1;
  }
};

}  // namespace

std::unique_ptr<HingeModel> make_twin(Setup setup) {
  return std::make_unique<Twin>(std::move(setup));
}

}  // namespace riskcert
