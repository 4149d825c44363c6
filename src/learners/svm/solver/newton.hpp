#pragma once

#include <optional>
#include <vector>

#include "learners/svm/solver/candidates.hpp"
#include "learners/svm/solver/face.hpp"

namespace riskcert {

/// Proximal Newton steps on the waking hinges. It chooses which hinges join the `Face`, its ridge
/// and precision, and when to factor a new one.
class Newton {
 public:
  Newton(const HingeProgram& program, const TrainingKernel& kernel, const DualState& state,
         std::size_t cache_bytes, Context& context);

  /// Whether the factor for so many free hinges fits in the cache.
  [[nodiscard]] bool can_step(std::size_t free) const;
  /// What its steps cost in any case, and for each hinge that reaches or leaves a bound, in the
  /// units of `TrainingKernel::cost`.
  [[nodiscard]] double fixed_cost(std::size_t free) const;
  [[nodiscard]] double cost_of_change(std::size_t free) const;

  /// Nothing if the deadline passed or this attempt failed. The next one is then more careful.
  std::optional<Move> step(const Optimality& optimality);
  /// Looks at the result of the last step. `has_lost` says that it made the objective worse.
  void review(const Optimality& optimality, bool has_lost);
  /// To be called when other steps move the coefficients.
  void forget() { face_.reset(); }

  [[nodiscard]] bool needs(std::size_t j) const { return face_ && face_->has(j); }
  /// Whether the last step left nearly every hinge as free or as bound as it was.
  [[nodiscard]] bool has_settled() const { return has_settled_; }

 private:
  [[nodiscard]] Precision precision_at(double ridge, std::size_t free) const;
  [[nodiscard]] std::size_t room(Precision precision, std::size_t free) const;
  std::vector<std::size_t> outsiders(const Optimality& optimality);
  template <class Measure>
  [[nodiscard]] double typical(const Optimality& optimality, const Measure& measure) const;
  void factor(const Optimality& optimality);
  void back_off();
  void quicken(const Optimality& optimality);

  const HingeProgram& program_;
  const TrainingKernel& kernel_;
  const DualState& state_;
  std::size_t cache_bytes_;
  Context& context_;

  Candidates candidates_;
  std::optional<Face> face_;
  double ridge_ = 0;        // a share of the kernel's diagonal, or 0 before the first step
  double diagonal_ = 0;     // a typical entry of it
  double least_ridge_ = 0;  // as far as failures have shown
  std::size_t failures_ = 0;

  std::size_t steps_on_face_ = 0;
  bool has_settled_ = false;
  // The root mean square of the free hinges' excesses before the step, and what the ridge leaves.
  double deviation_ = 0;
  double damped_ = 0;
};

}  // namespace riskcert
