#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "learners/svm/solver/hinge_program.hpp"

namespace riskcert {

/// Single precision is twice as quick. It only steers the solver: no proof rests on it.
enum class Precision : std::uint8_t { single, full };

/// The function x -> sum over t of weights[t] K(x_points[t], x).
struct Change {
  std::vector<std::size_t> points;
  std::vector<double> weights;
};

/// Kernel values among a program's points. They are computed whenever they are needed, which for
/// most data is quicker than reading them back from a cache.
class TrainingKernel {
 public:
  TrainingKernel(const HingeProgram& program, const SolverOptions& options, Context& context);

  [[nodiscard]] bool has_single() const { return has_single_; }
  [[nodiscard]] double norm(std::size_t point) const { return norms_[point]; }
  /// The nanoseconds that one value takes on a typical core. The solver's choices rest on such
  /// counts and never on the clock, so that its answer does not depend on the machine's load.
  [[nodiscard]] double cost(Precision precision) const;
  /// Bounds the size of the function, over |phi(x)|.
  [[nodiscard]] double reach(const Change& change) const;
  /// A generous estimate of the rounding error of `evaluate`, over |phi(x)|.
  [[nodiscard]] double noise(const Change& change, Precision precision) const;

  [[nodiscard]] std::vector<double> evaluate(const Change& change,
                                             std::span<const std::size_t> points,
                                             Precision precision) const;

  template <class Real>
  [[nodiscard]] CentresOf<Real> centres(std::span<const std::size_t> points) const {
    return {program_.kernel, program_.points.select(points), form<Real>(), context_};
  }
  template <class Real>
  void fill(GramOf<Real>& gram, std::span<const std::size_t> points) const;

 private:
  template <class Real>
  [[nodiscard]] KernelForm form() const {
    return std::is_same_v<Real, float> ? single_form_ : full_form_;
  }
  template <class Real>
  [[nodiscard]] std::vector<double> compute(const Change& change,
                                            std::span<const std::size_t> points) const;
  [[nodiscard]] std::vector<double> look_up(const Change& change,
                                            std::span<const std::size_t> points) const;

  const HingeProgram& program_;
  const SolverOptions& options_;
  Context& context_;
  std::vector<double> norms_;
  KernelForm full_form_;
  KernelForm single_form_;
  bool has_single_ = false;
  double terms_ = 0;                   // in one value's sum
  std::vector<double> single_errors_;  // of the values near each point
};

}  // namespace riskcert
