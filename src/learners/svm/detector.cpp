// The one-class SVM (Schoelkopf et al., Neural Computation 13, 2001) and SVDD (Tax and Duin,
// Machine Learning 54, 2004). With the score s = <w, phi(x)>, less K(x, x) / 2 for SVDD, both
// minimise
//
//   1/2 |w|^2 - tau + sum_i max(0, tau - s_i) / (nu m),   ties to the largest tau.
//
// The program is that times (nu m)^2, as in LIBSVM: its bounds are then exactly 1, and b = -tau.
#include "core/random.hpp"
#include "learners/svm/hinge_model.hpp"

namespace riskcert {
namespace {

class Detector final : public HingeModel {
 public:
  using HingeModel::HingeModel;

  [[nodiscard]] Subproblem task(const Examples& examples, const Classes& /*classes*/,
                                std::size_t /*index*/, Context& /*context*/) const override {
    const double total = setup().nu * static_cast<double>(examples.size());
    Subproblem task{{setup().kernel, examples.points, {}, {{total, Tie::lowest}}},
                    first_indices(examples.size()),
                    1 / (total * total)};
    for (std::size_t i = 0; i < examples.size(); ++i) {
      task.program.hinges.push_back({i, handicap(examples.points.row(i), examples.size()), 0, 1});
    }
    return task;
  }

  [[nodiscard]] Predictions answer(const Fit& fit, const Matrix& points,
                                   const std::vector<double>& functions) const override {
    Predictions predictions;
    std::vector<double> scores;
    for (std::size_t i = 0; i < points.rows(); ++i) {
      scores.push_back(functions[i] + fit.machines[0].offsets[0] -
                       handicap(points.row(i), fit.training_rows) + fit.widening);
      predictions.values.push_back(scores.back() < 0 ? -1 : 1);
    }
    predictions.scores = Matrix::dense(points.rows(), 1, std::move(scores));
    return predictions;
  }

 private:
  [[nodiscard]] double handicap(Matrix::Row x, std::size_t training_rows) const {
    if (setup().kind != ModelKind::svdd) return 0;
    return setup().nu * static_cast<double>(training_rows) / 2 * setup().kernel.diagonal(x);
  }
};

}  // namespace

std::unique_ptr<HingeModel> make_detector(Setup setup) {
  return std::make_unique<Detector>(std::move(setup));
}

}  // namespace riskcert
