// Dual coordinate descent (Hsieh et al., ICML 2008). That method has no offset, so the totals are
// enforced by the method of multipliers: within a sweep the offset is b + stiffness * (the sum of
// the coefficients - total), and after it that value becomes the next b.
#include "learners/svm/solver/coordinate_descent.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/buffer.hpp"
#include "core/random.hpp"

namespace riskcert {
namespace {

// Every two digits cost a fifth more time, and beyond these they no longer change the count.
constexpr double kFinestTolerance = 1e-10;
// In sweeps over all rows; sweeps over the few that stay awake count for less.
constexpr double kMostSweeps = 2000;
constexpr double kSweepsBeforeHandOver = 60;
constexpr std::size_t kFewEnoughForNewton = 4000;

class CoordinateDescent {
 public:
  explicit CoordinateDescent(const HingeProgram& program)
      : program_(program),
        coefficients_(program.hinges.size()),
        weights_(program.points.columns()),
        diagonal_(program.points.rows()) {
    std::fill_n(weights_.data(), program.points.columns(), 0.0);
    for (std::size_t i = 0; i < diagonal_.size(); ++i) {
      diagonal_[i] = squared_norm(program.points.row(i));
      stiffness_ += 0.02 * diagonal_[i] / static_cast<double>(diagonal_.size());
    }
    for (std::size_t g = 0; g < program.offsets.size(); ++g)
      excess_.at(g) = -program.offsets[g].total;
  }

  Solution run(const SolverOptions& options, Context& context) {
    const double scale = residual_scale(program_);
    const double tolerance = std::max(options.tolerance, kFinestTolerance) * scale;
    const std::size_t count = program_.hinges.size();
    Random random(0);
    std::vector<std::size_t> awake = first_indices(count);
    double violation = kInfinity;
    double recheck_below = 1e-3 * scale;
    SolveStatus status = SolveStatus::inaccurate;
    for (double sweeps = 0; sweeps < kMostSweeps;) {
      const bool is_whole = awake.size() == count;
      sweeps += 0.01 + static_cast<double>(awake.size()) / static_cast<double>(count);
      random.shuffle(awake);
      violation = sweep(awake, violation);
      context.report("training", std::log(scale / violation) / std::log(scale / tolerance));
      if (is_whole && violation <= tolerance) status = SolveStatus::optimal;
      if (options.deadline.has_passed()) status = SolveStatus::time_limit;
      if (status != SolveStatus::inaccurate) break;
      if (sweeps > kSweepsBeforeHandOver && awake.size() < kFewEnoughForNewton) break;
      if (violation <= std::max(tolerance, recheck_below)) {
        awake = first_indices(count);
        recheck_below = 1e-3 * violation;
      }
    }
    return {.coefficients = std::move(coefficients_), .status = status};
  }

 private:
  /// Returns the largest violation met. Hinges clear of theirs by `clearance` leave `awake`.
  double sweep(std::vector<std::size_t>& awake, double clearance) {
    double* weights = weights_.data();
    double violation = 0;
    std::size_t kept = 0;
    for (std::size_t at = 0; at < awake.size(); ++at) {
      prefetch(awake, at);
      const std::size_t j = awake[at];
      const Hinge& hinge = program_.hinges[j];
      const Matrix::Row x = program_.points.row(hinge.point);
      double residual =
          hinge.target - offsets_.at(hinge.offset) - stiffness_ * excess_.at(hinge.offset);
      for (std::size_t k = 0; k < x.values.size(); ++k)
        residual -= weights[x.indices[k]] * x.values[k];
      const double moved =
          std::clamp(coefficients_[j] + residual / (diagonal_[hinge.point] + stiffness_),
                     hinge.lower, hinge.upper);
      const double change = moved - coefficients_[j];
      if (change != 0 || std::abs(residual) <= clearance) awake[kept++] = j;
      if (change == 0) continue;
      violation = std::max(violation, std::abs(residual));
      coefficients_[j] = moved;
      excess_.at(hinge.offset) += change;
      for (std::size_t k = 0; k < x.values.size(); ++k)
        weights[x.indices[k]] += change * x.values[k];
    }
    awake.resize(kept);
    for (std::size_t g = 0; g < offsets_.size(); ++g) {
      offsets_.at(g) += stiffness_ * excess_.at(g);
      violation = std::max(violation, std::abs(stiffness_ * excess_.at(g)));
    }
    return violation;
  }

  // The order is random, so without this each row would start with a wait for memory. A call
  // that only prefetches has no effect that the compiler would keep, so it is inlined.
  [[gnu::always_inline]] void prefetch(const std::vector<std::size_t>& order,
                                       std::size_t at) const {
    if (at + 6 >= order.size()) return;
    __builtin_prefetch(&program_.hinges[order[at + 6]]);
    __builtin_prefetch(&coefficients_[order[at + 6]]);
    const Matrix::Row next = program_.points.row(program_.hinges[order[at + 1]].point);
    for (std::size_t k = 0; k < next.values.size(); ++k)
      __builtin_prefetch(weights_.data() + next.indices[k]);
    const Matrix::Row x = program_.points.row(program_.hinges[order[at + 3]].point);
    for (std::size_t k = 0; k < x.values.size(); k += 8) {
      __builtin_prefetch(&x.values[k]);
      __builtin_prefetch(x.indices + k);
    }
  }

  const HingeProgram& program_;
  std::vector<double> coefficients_;
  Buffer weights_;
  std::vector<double> diagonal_;
  double stiffness_ = 1e-100;
  std::array<double, 2> offsets_{};
  std::array<double, 2> excess_{};
};

}  // namespace

Solution solve_by_coordinate_descent(const HingeProgram& program, const SolverOptions& options,
                                     Context& context) {
  return CoordinateDescent(program).run(options, context);
}

}  // namespace riskcert
