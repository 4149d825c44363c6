#pragma once

#include <array>
#include <vector>

#include "learners/svm/solver/newton.hpp"
#include "learners/svm/solver/pair_rounds.hpp"

namespace riskcert {

/// Decides when Newton's method has become cheaper than further rounds. It judges the rounds by how
/// many hinges they still move to or from a bound, over a stretch of them.
class Handover {
 public:
  Handover(const DualState& state, const PairRounds& rounds, const Newton& newton)
      : state_(state), rounds_(rounds), newton_(newton) {
    start_stretch();
  }

  /// To be called when the violation has halved.
  void note_halving() { halvings_ = {halvings_[1], rounds_.cost()}; }
  bool is_due(const Optimality& optimality);

 private:
  /// Returns how many hinges changed sides in the stretch that it ends.
  double start_stretch();

  const DualState& state_;
  const PairRounds& rounds_;
  const Newton& newton_;
  std::vector<int> sides_;
  // The rounds' cost when the stretch began, and at the last two halvings.
  double stretch_start_ = 0;
  std::array<double, 2> halvings_{};
};

}  // namespace riskcert
