#pragma once

#include <span>
#include <vector>

#include "learners/svm/solver/optimality.hpp"

namespace riskcert {

/// Draws the hinges that a step may move.
class Candidates {
 public:
  Candidates(const HingeProgram& program, const DualState& state, Context& context)
      : program_(program), state_(state), context_(context) {}

  /// Up to `count` of `hinges`, in order: for each offset, as many that may rise as may fall. Those
  /// that want to come first, and then those that nearly do.
  std::vector<std::size_t> draw(const Optimality& optimality, std::span<const std::size_t> hinges,
                                std::size_t count);

 private:
  const HingeProgram& program_;
  const DualState& state_;
  Context& context_;
  std::uint64_t draws_ = 0;  // seeds the next one
};

}  // namespace riskcert
