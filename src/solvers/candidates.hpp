#pragma once

#include <span>
#include <vector>

#include "core/random.hpp"
#include "solvers/survey.hpp"

namespace riskcert {

/// Draws the hinges that a step may move.
class Candidates {
 public:
  Candidates(const HingeProgram& program, const DualState& state)
      : program_(program), state_(state) {}

  /// Up to `count` of `hinges`, in order: for each offset, as many that may rise as may fall. Those
  /// that want to come first, and then those that nearly do.
  std::vector<std::size_t> draw(const Survey& survey, std::span<const std::size_t> hinges,
                                std::size_t count);

 private:
  const HingeProgram& program_;
  const DualState& state_;
  Random random_{0};
};

}  // namespace riskcert
