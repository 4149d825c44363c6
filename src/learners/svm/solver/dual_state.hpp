#pragma once

#include <array>
#include <span>
#include <vector>

#include "learners/svm/solver/training_kernel.hpp"

namespace riskcert {

/// A residual is as good as new while its noise is within this many times the least.
inline constexpr double kFreshNoises = 8;

/// New coefficients for some hinges.
struct Move {
  std::vector<std::size_t> hinges;
  std::vector<double> coefficients;
};

/// Coefficients, and the residuals that they give the hinges that are awake. The others sleep, and
/// catch up in one step when they are woken.
class DualState {
 public:
  /// Starts feasible, with every hinge asleep.
  DualState(const HingeProgram& program, const TrainingKernel& kernel,
            const SolverOptions& options);

  [[nodiscard]] const Hinge& hinge(std::size_t j) const { return hinges_[j]; }
  [[nodiscard]] const std::vector<double>& coefficients() const { return coefficients_; }
  [[nodiscard]] double coefficient(std::size_t j) const { return coefficients_[j]; }
  [[nodiscard]] bool can_rise(std::size_t j) const { return coefficients_[j] < hinges_[j].upper; }
  [[nodiscard]] bool can_fall(std::size_t j) const { return coefficients_[j] > hinges_[j].lower; }
  [[nodiscard]] bool is_free(std::size_t j) const { return can_rise(j) && can_fall(j); }
  /// t - <w, phi(x)>, without the offset.
  [[nodiscard]] double residual(std::size_t j) const {
    return hinges_[j].target - scores_[hinges_[j].point];
  }
  /// An estimate of the rounding error that the residual has gathered, over |phi(x)|.
  [[nodiscard]] double noise(std::size_t j) const { return noises_[hinges_[j].point]; }

  /// By how much the coefficients fall short of each offset's total.
  [[nodiscard]] std::array<double, 2> missing() const;

  [[nodiscard]] const std::vector<std::size_t>& awake() const { return awake_; }
  /// Whether the sleepers' residuals are up to date too.
  [[nodiscard]] bool is_current() const { return is_current_; }

  /// Sends the points to sleep that none of `needed` belongs to, unless they are fewer than
  /// `fewest`.
  void keep_awake(const std::vector<std::size_t>& needed, std::size_t fewest);
  /// False if the deadline passed first.
  bool wake_all();

  /// Single precision is used wherever it adds less noise than this.
  struct Allowance {
    double awake = 0;
    double asleep = 0;
  };
  void allow(Allowance allowance) { allowance_ = allowance; }

  void update(const Move& move);
  /// Computes anew, in full precision, the waking residuals whose noise is above `limit`.
  void rescore(double limit);
  /// The noise of residuals that have just been computed anew.
  [[nodiscard]] double least_noise() const;

  /// The caller's deadline, less the time that it will need to evaluate the answer.
  [[nodiscard]] Deadline deadline() const {
    return options_.deadline.earlier_by(reserved_seconds());
  }

  /// The scores come along if they are as good as new, or their noise is below `tolerable_noise`.
  [[nodiscard]] Solution release(SolveStatus status, double tolerable_noise);

 private:
  /// Hinges whose scores belong to earlier coefficients.
  struct Sleepers {
    std::vector<std::size_t> hinges;
    std::vector<double> coefficients;
  };

  [[nodiscard]] std::vector<std::size_t> points_of(const std::vector<std::size_t>& hinges) const;
  [[nodiscard]] Change change_since(std::span<const double> earlier) const;
  void add_to_scores(const Change& change, const std::vector<std::size_t>& points,
                     double allowance);
  std::vector<double> evaluate(const Change& change, const std::vector<std::size_t>& points,
                               Precision precision);

  void measure_speed();
  [[nodiscard]] double reserved_seconds() const;
  void thin_out_start();

  const std::vector<Hinge>& hinges_;
  const std::vector<Offset>& offsets_;
  const TrainingKernel& kernel_;
  const SolverOptions& options_;

  std::vector<double> coefficients_;
  std::vector<double> scores_;  // <w, phi(x)> for each point
  std::vector<double> noises_;
  std::vector<std::size_t> awake_;
  std::vector<std::size_t> awake_points_;
  std::vector<Sleepers> asleep_;
  Allowance allowance_;
  bool is_current_ = false;
  double evaluation_seconds_ = 0;
  double evaluated_values_ = 0;
};

}  // namespace riskcert
