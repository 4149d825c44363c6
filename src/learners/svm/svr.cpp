// Support vector regression. With e_i = y_i - <w, phi(x_i)>, a fixed tube t minimises
//
//   1/2 |w|^2 + C sum_i max(0, |e_i - b| - t),
//
// and an optimised one adds C nu m t and minimises over t too (Schoelkopf et al., Neural
// Computation 12, 2000). That is the same as giving its two edges an offset each, b + t and b - t.
#include "core/random.hpp"
#include "learners/svm/hinge_model.hpp"

namespace riskcert {
namespace {

class Svr final : public HingeModel {
 public:
  using HingeModel::HingeModel;

  [[nodiscard]] std::size_t offset_count() const override { return setup().tube ? 1 : 2; }

  [[nodiscard]] Subproblem task(const Examples& examples, const Classes& /*classes*/,
                                std::size_t /*index*/, Context& /*context*/) const override {
    const double c = setup().c;
    const double tube = setup().tube.value_or(0);
    Subproblem task{{setup().kernel, examples.points, {}, {Offset{}}},
                    first_indices(examples.size())};
    if (!setup().tube) {
      const double total = c * (setup().nu * static_cast<double>(examples.size()) / 2);
      task.program.offsets = {{total, Tie::lowest}, {-total, Tie::highest}};
    }
    for (std::size_t i = 0; i < examples.size(); ++i) {
      task.program.hinges.push_back({i, examples.targets[i] - tube, 0, c, 0});
      task.program.hinges.push_back({i, examples.targets[i] + tube, -c, 0, offset_count() - 1});
    }
    return task;
  }

  [[nodiscard]] Predictions answer(const Fit& fit, const Matrix& /*points*/,
                                   const std::vector<double>& functions) const override {
    const std::vector<double>& offsets = fit.machines[0].offsets;
    const double reach = setup().tube.value_or(0) + fit.widening;
    Predictions predictions;
    for (const double function : functions) {
      predictions.values.push_back(function + (offsets.front() + offsets.back()) / 2);
      predictions.lower.push_back(function + offsets.back() - reach);
      predictions.upper.push_back(function + offsets.front() + reach);
    }
    return predictions;
  }

  [[nodiscard]] std::optional<double> half_width(const Fit& fit) const override {
    const std::vector<double>& offsets = fit.machines[0].offsets;
    return setup().tube.value_or(0) + (offsets.front() - offsets.back()) / 2 + fit.widening;
  }
};

}  // namespace

std::unique_ptr<HingeModel> make_svr(Setup setup) {
  return std::make_unique<Svr>(std::move(setup));
}

}  // namespace riskcert
