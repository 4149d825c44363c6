#include "learners/svm/solver/handover.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace riskcert {

double Handover::start_stretch() {
  stretch_start_ = rounds_.cost();
  sides_.resize(state_.coefficients().size());
  double changes = 0;
  for (std::size_t j = 0; j < sides_.size(); ++j) {
    const int side = (state_.can_rise(j) ? 1 : 0) - (state_.can_fall(j) ? 1 : 0);
    changes += std::exchange(sides_[j], side) != side ? 1 : 0;
  }
  return changes;
}

bool Handover::is_due(const Optimality& optimality) {
  const double price = newton_.fixed_cost(optimality.free.size());
  const double total = rounds_.cost();
  const double stretch = total - stretch_start_;
  if (stretch == 0 || stretch < std::min(price, total) / 8) return false;
  const double changes = start_stretch();

  // What the rounds would need to finish alone. Since halvings_[0] they have halved the violation
  // about one and a half times.
  const double rest =
      (total - halvings_[0]) / 1.5 * std::log2(optimality.violation / optimality.tolerance);
  const double change_price = newton_.cost_of_change(optimality.free.size());
  const bool are_slower = stretch > changes * change_price;
  // Hinges that move to a bound and back can make the rounds look useful for ever.
  const bool are_late =
      total > 2 * (price + static_cast<double>(optimality.free.size()) * change_price);
  return rest > price && (are_slower || are_late) &&
         total > static_cast<double>(optimality.violators()) * change_price;
}

}  // namespace riskcert
