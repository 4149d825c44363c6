// Whether training again gave a stored SVM.
#include <algorithm>
#include <cmath>
#include <map>

#include "core/random.hpp"
#include "learners/svm/svm_predictor.hpp"
#include "numerics/linear.hpp"
#include "numerics/tiles.hpp"
#include "table/samples.hpp"

namespace riskcert {
namespace {

/// Up to the rounding by which processors differ. A difference of two kernel expansions that is
/// zero at the centres of both is zero everywhere, so `points` must hold those.
bool is_same_model(const HingeModel& svm, const Fit& a, const Fit& b, const Matrix& points,
                   Context& context) {
  const auto is_near = [](double difference, double scale) {
    return std::abs(difference) <= 1e-6 * scale + 1e-12;
  };
  if (a.classes != b.classes || a.training_rows != b.training_rows ||
      !is_near(a.widening - b.widening, a.widening)) {
    return false;
  }
  constexpr std::size_t kValuesPerBlock = std::size_t{1} << 21U;
  const std::size_t block_rows = kLanes * (2 + kValuesPerBlock / kLanes / a.machines.size());
  double scale = 0;
  double farthest = 0;
  for (std::size_t first = 0; first < points.rows(); first += block_rows) {
    const Matrix block =
        points.select(indices_between(first, std::min(first + block_rows, points.rows())));
    const std::vector<double> expected = svm.evaluate(a, block, context);
    const std::vector<double> found = svm.evaluate(b, block, context);
    for (std::size_t i = 0; i < expected.size(); ++i) {
      if (std::isnan(expected[i] - found[i])) return false;
      scale = std::max(scale, std::abs(expected[i]));
      farthest = std::max(farthest, std::abs(expected[i] - found[i]));
    }
  }
  if (!is_near(farthest, scale)) return false;
  for (std::size_t index = 0; index < a.machines.size(); ++index) {
    const Machine& first = a.machines[index];
    const Machine& second = b.machines[index];
    if (first.weights.rows() == 1 && !is_near(distance(first.weights.row(0), second.weights.row(0)),
                                              std::sqrt(squared_norm(first.weights.row(0))))) {
      return false;
    }
    // An offset can dwarf the function, so its own size earns it only a few roundings.
    for (std::size_t g = 0; g < first.offsets.size(); ++g) {
      if (!is_near(first.offsets[g] - second.offsets[g], scale + 2e-9 * std::abs(first.offsets[g])))
        return false;
    }
  }
  return true;
}

}  // namespace

void SvmPredictor::check_same_as(const Predictor& again, const Examples& trained_on,
                                 Context& context) const {
  std::map<std::size_t, std::size_t> places;
  for (std::size_t k = 0; k < trained_on.size(); ++k) places[trained_on.origins[k]] = k;
  const Matrix& centres = fit_.centres;
  bool are_rows = centres.rows() == 0 || centres.rows() == fit_.support_rows.size();
  for (std::size_t t = 0; are_rows && t < fit_.support_rows.size(); ++t) {
    const auto place = places.find(fit_.support_rows[t]);
    are_rows = place != places.end() &&
               (centres.rows() == 0 ||
                distance(centres.row(t), trained_on.points.row(place->second)) == 0);
  }
  if (!are_rows) fail("the stored support vectors are not among the rows that it may train on");
  if (!is_same_model(*svm_, svm_of(again).fit_, fit_, trained_on.points, context))
    fail("replaying the training gives another model");
}

}  // namespace riskcert
