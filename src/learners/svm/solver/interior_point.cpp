// Mehrotra's predictor-corrector method (SIAM J. Optim. 2, 1992). A coefficient has room p above it
// and q below, and its residual splits as e = over - under, with p over = q under = mu -> 0.
// Aiming those two products at A and B, and eliminating all that belongs to one row, leaves
//
//   (I_w + Z'DZ) dtheta = Z'(c + D rho) - (the cost's gradient),   dc = D (rho - Z dtheta),
//
// with 1/D = over/p + under/q and rho = e - A/p + B/q: one equation for each column.
#include "learners/svm/solver/interior_point.hpp"

#include <algorithm>
#include <cmath>

#include "core/random.hpp"
#include "learners/svm/solver/crossover.hpp"
#include "numerics/tiles.hpp"

namespace riskcert {
namespace {

constexpr int kMostIterations = 200;
// Relative duality gaps at which crossover is first tried, and at which nothing more can be won.
constexpr double kCrossoverGap = 1e-7;
constexpr double kSmallestGap = 1e-17;

class InteriorPoint {
 public:
  InteriorPoint(const LinearRows& rows, double scale, Context& context)
      : rows_(rows),
        scale_(scale),
        context_(context),
        grain_(std::max(rows.size() / 32 + 1, 16384 / rows.width())),
        all_rows_(first_indices(rows.size())),
        theta_(rows.width()),
        states_(rows.size()),
        moves_(rows.size()),
        weights_(rows.size()) {
    if (rows.unknowns() > rows.columns()) {
      double mean = 0;
      for (const std::size_t j : all_rows_)
        mean += rows.hinge(j).target / static_cast<double>(rows.size());
      std::fill(&theta_[rows.columns()], theta_.data() + rows.unknowns(), mean);
    }
    for (const std::size_t j : all_rows_) {
      const double half = (rows.hinge(j).upper - rows.hinge(j).lower) / 2;
      const double residual = rows.hinge(j).target - times(j, theta_);
      states_[j] = {half, half, std::max(residual, 0.0) + scale, std::max(-residual, 0.0) + scale,
                    residual};
      total_width_ += 2 * half;
    }
  }

  LinearSolution run(const SolverOptions& options) {
    const double wanted = std::pow(options.tolerance, 2);
    double crossover_gap = std::max(kCrossoverGap, wanted);
    for (int iteration = 0; iteration < kMostIterations; ++iteration) {
      if (options.deadline.has_passed()) return current(SolveStatus::time_limit);
      if (!iterate()) break;
      const double gap = relative_gap();
      context_.report("training", std::log(gap) / std::log(kCrossoverGap));
      if (gap > crossover_gap) continue;
      if (gap <= wanted) return current(SolveStatus::optimal);
      if (std::optional<LinearSolution> exact = cross_over(rows_, snapped(), scale_, context_)) {
        return *std::move(exact);
      }
      if (gap < kSmallestGap) break;
      crossover_gap = gap / 20;
    }
    return current(SolveStatus::inaccurate);
  }

 private:
  struct State {
    double room_above;
    double room_below;
    double over;
    double under;
    double residual;
  };
  struct Move {
    double coefficient = 0;
    double over = 0;
    double under = 0;
    double score = 0;
    double aim_above = 0;  // A/p
    double aim_below = 0;  // B/q
  };

  [[nodiscard]] double times(std::size_t j, const std::vector<double>& vector) const {
    return tile_.dot(rows_.row(j), vector.data(), vector.size());
  }

  [[nodiscard]] double coefficient(std::size_t j) const {
    const State& state = states_[j];
    return state.room_above < state.room_below ? rows_.hinge(j).upper - state.room_above
                                               : rows_.hinge(j).lower + state.room_below;
  }

  /// The sum of p over + q under after a step of this length.
  [[nodiscard]] double complementarity(double length) const {
    double sum = 0;
    for (const std::size_t j : all_rows_) {
      const State& s = states_[j];
      const Move& m = moves_[j];
      sum += (s.room_above - length * m.coefficient) * (s.over + length * m.over) +
             (s.room_below + length * m.coefficient) * (s.under + length * m.under);
    }
    return sum;
  }

  [[nodiscard]] double relative_gap() const {
    double size = kRoundoff * total_width_;
    for (const std::size_t j : all_rows_) size += std::abs(coefficient(j));
    return std::max(complementarity(0) / (size * scale_), infeasibility_ * total_width_ / size);
  }

  /// Fills `moves_` and `theta_move_` for the current aims; returns the longest interior step.
  double find_direction() {
    const std::size_t pieces = (rows_.size() + grain_ - 1) / grain_;
    const auto rho = [&](std::size_t j) {
      return states_[j].residual - moves_[j].aim_above + moves_[j].aim_below;
    };
    std::vector<std::vector<double>> sums(pieces);
    context_.for_ranges(rows_.size(), grain_, [&](std::size_t begin, std::size_t end) {
      std::vector<double> sum(rows_.width());
      for (std::size_t j = begin; j < end; ++j) {
        tile_.add_multiple(sum.data(), coefficient(j) + weights_[j] * rho(j), rows_.row(j),
                           sum.size());
      }
      sums[begin / grain_] = std::move(sum);
    });
    theta_move_.assign(rows_.width(), 0);
    for (std::size_t k = 0; k < rows_.unknowns(); ++k) {
      for (const std::vector<double>& sum : sums) theta_move_[k] += sum[k];
      theta_move_[k] -= rows_.cost_gradient(theta_, k);
    }
    factor_.solve_lower(theta_move_.data());
    factor_.solve_upper(theta_move_.data());

    std::vector<double> fastest_falls(pieces);
    context_.for_ranges(rows_.size(), grain_, [&](std::size_t begin, std::size_t end) {
      double fastest = 0;
      for (std::size_t j = begin; j < end; ++j) {
        const State& s = states_[j];
        Move& m = moves_[j];
        m.score = times(j, theta_move_);
        m.coefficient = weights_[j] * (rho(j) - m.score);
        const double used_above = m.coefficient / s.room_above;
        const double used_below = -m.coefficient / s.room_below;
        m.over = m.aim_above - s.over * (1 - used_above);
        m.under = m.aim_below - s.under * (1 - used_below);
        fastest = std::max({fastest, used_above, used_below, -m.over / s.over, -m.under / s.under});
      }
      fastest_falls[begin / grain_] = fastest;
    });
    return 1 / *std::max_element(fastest_falls.begin(), fastest_falls.end());
  }

  /// False when rounding has left no usable direction.
  bool iterate() {
    for (const std::size_t j : all_rows_) {
      const State& s = states_[j];
      weights_[j] = 1 / (s.over / s.room_above + s.under / s.room_below);
      moves_[j] = {};
    }
    rows_.factor_normal_matrix(all_rows_, weights_, factor_, context_);
    const double now = complementarity(0);
    const double reach = std::min(1.0, find_direction());
    const double aim =
        std::pow(complementarity(reach) / now, 3) * now / static_cast<double>(2 * rows_.size());
    // A predictor that is blocked early overstates the second-order term.
    const double trust = std::min(1.0, 3 * reach);
    for (const std::size_t j : all_rows_) {
      Move& m = moves_[j];
      m.aim_above = (aim + trust * m.coefficient * m.over) / states_[j].room_above;
      m.aim_below = (aim - trust * m.coefficient * m.under) / states_[j].room_below;
    }
    const double length = std::min(1.0, 0.99 * find_direction());
    if (!(length > 1e-12) || !std::isfinite(complementarity(length))) return false;

    for (const std::size_t j : all_rows_) {
      State& s = states_[j];
      const Move& m = moves_[j];
      s = {s.room_above - length * m.coefficient, s.room_below + length * m.coefficient,
           s.over + length * m.over, s.under + length * m.under, s.residual - length * m.score};
    }
    tile_.add_multiple(theta_.data(), length, theta_move_.data(), theta_.size());
    infeasibility_ *= 1 - length;
    return true;
  }

  [[nodiscard]] LinearSolution current(SolveStatus status) const {
    LinearSolution solution{theta_, {}, status};
    for (const std::size_t j : all_rows_) solution.coefficients.push_back(coefficient(j));
    return solution;
  }

  /// Of a room and its multiplier, the one that is falling faster is the one that ends at zero.
  [[nodiscard]] LinearSolution snapped() const {
    LinearSolution guess = current(SolveStatus::inaccurate);
    for (const std::size_t j : all_rows_) {
      const State& s = states_[j];
      const Move& m = moves_[j];
      if (s.room_above < s.room_below && s.over > s.under) {
        if (-m.coefficient / s.room_above < m.over / s.over)
          guess.coefficients[j] = rows_.hinge(j).upper;
      } else if (m.coefficient / s.room_below < m.under / s.under) {
        guess.coefficients[j] = rows_.hinge(j).lower;
      }
    }
    return guess;
  }

  const Tiles& tile_ = tiles();
  const LinearRows& rows_;
  double scale_;
  Context& context_;
  std::size_t grain_;
  std::vector<std::size_t> all_rows_;
  std::vector<double> theta_;
  std::vector<double> theta_move_;
  std::vector<State> states_;
  std::vector<Move> moves_;
  std::vector<double> weights_;  // D
  Cholesky factor_;
  double total_width_ = 0;
  double infeasibility_ = 1;  // the share that is left of the starting point's
};

}  // namespace

LinearSolution solve_by_interior_point(const LinearRows& rows, double scale,
                                       const SolverOptions& options, Context& context) {
  return InteriorPoint(rows, scale, context).run(options);
}

}  // namespace riskcert
