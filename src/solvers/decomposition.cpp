// Each round gathers the free coefficients and the worst violators, computes their kernel matrix,
// optimises them together, and passes the change on to the other points' scores. One fit meets
// most kernel values only once or twice, so the working set's matrix is its only cache. Points far
// from their hinge fall asleep, and catch up when the rest is solved.
#include "solvers/decomposition.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/options.hpp"
#include "core/random.hpp"
#include "kernels/columns.hpp"
#include "solvers/dual_state.hpp"
#include "solvers/merged_program.hpp"
#include "solvers/working_set.hpp"

namespace riskcert {
namespace {

// These three are shares of the residuals' scale. The exact finish starts from the first.
constexpr double kRoughTolerance = 0.02;
constexpr double kClearViolation = 0.2;
// Hinges this far from wanting to move fall asleep.
constexpr double kSleepingClearance = 0.05;
constexpr std::size_t kUsualLargestSet = 6000;
constexpr int kMostRoundsWithoutProgress = 6;

class Decomposition {
 public:
  Decomposition(const HingeProgram& program, KernelForm form, const SolverOptions& options,
                Context& context)
      : program_(program),
        hinges_(program.hinges),
        form_(form),
        options_(options),
        context_(context),
        scale_(residual_scale(program)),
        norms_(feature_norms(program.kernel, program.points, context)),
        // The Gram matrix and its factor, which has room to grow, share the cache.
        largest_set_(std::max<std::size_t>(
            64,
            static_cast<std::size_t>(std::sqrt(static_cast<double>(options.cache_bytes) / 21)))),
        state_(program, form, options, context) {
    set_.offset_count = program.offsets.size();
    // Rounded up, so that the next fit of a growing series finds room.
    set_.gram.reserve(std::min({(hinges_.size() / 256 + 1) * 256, largest_set_, kUsualLargestSet}));
  }

  Solution run() {
    SolveStatus status = converge(std::max(options_.tolerance, kRoughTolerance) * scale_);
    if (status != SolveStatus::time_limit && options_.tolerance < kRoughTolerance) {
      status = converge(options_.tolerance * scale_);
    }
    return state_.release(status);
  }

 private:
  /// At the optimum no residual that may rise is above one that may fall.
  struct Extremes {
    double rising = -kInfinity;
    double falling = kInfinity;
  };

  SolveStatus converge(double wanted) {
    if (!state_.wake_all()) return SolveStatus::time_limit;
    double best = kInfinity;
    for (int idle_rounds = 0;;) {
      const double violation = measure_violation();
      const double floor = rounding_floor();
      const double tolerance = std::max(wanted, floor);
      // Near the floor, rounds that bring nothing mean that rounding is all that is left.
      idle_rounds =
          violation < best / 2 || (has_gained_ && violation > 1e3 * floor) ? 0 : idle_rounds + 1;
      best = idle_rounds == 0 ? violation : best;
      if (violation <= tolerance || idle_rounds > kMostRoundsWithoutProgress) {
        if (state_.is_all_awake()) {
          return violation <= std::max(tolerance, 1e3 * floor) ? SolveStatus::optimal
                                                               : SolveStatus::inaccurate;
        }
        if (!state_.wake_all()) return SolveStatus::time_limit;
        best = kInfinity;
        continue;
      }
      if (state_.deadline().has_passed()) return SolveStatus::time_limit;
      report_progress(violation);
      send_to_sleep();
      const std::vector<std::size_t> chosen = choose_working_set();
      const bool is_last =
          chosen.size() == state_.awake().size() || violation < 2 * kRoughTolerance * scale_;
      optimise_set(chosen, is_last ? tolerance : std::max(tolerance, 0.1 * violation), floor);
    }
  }

  double measure_violation() {
    extremes_ = {};
    for (const std::size_t j : state_.awake()) {
      if (!std::isfinite(state_.residual(j)))
        fail("the numbers overflow; lower ", option::c, " or scale the data");
      Extremes& extremes = extremes_.at(hinges_[j].offset);
      if (state_.can_rise(j)) extremes.rising = std::max(extremes.rising, state_.residual(j));
      if (state_.can_fall(j)) extremes.falling = std::min(extremes.falling, state_.residual(j));
    }
    return std::max({0.0, extremes_[0].rising - extremes_[0].falling,
                     extremes_[1].rising - extremes_[1].falling});
  }

  /// How much the residuals move when the free coefficients are rounded to doubles.
  [[nodiscard]] double rounding_floor() const {
    double squares = 0;
    double norm = 0;
    double size = scale_;
    for (const std::size_t j : state_.awake()) {
      if (!state_.is_free(j)) continue;
      squares += std::pow(state_.coefficient(j) * norms_[hinges_[j].point], 2);
      norm = std::max(norm, norms_[hinges_[j].point]);
      size = std::max({size, std::abs(hinges_[j].target), std::abs(state_.residual(j))});
    }
    return kRoundoff * (32 * size + 4 * norm * std::sqrt(squares));
  }

  void report_progress(double violation) {
    const double accuracy = std::log(4 * scale_ / violation) / std::log(4 / kRoughTolerance);
    const double asleep =
        1 - static_cast<double>(state_.awake().size()) / static_cast<double>(hinges_.size());
    progress_ = std::max(progress_, 0.45 * (std::clamp(accuracy, 0.0, 1.0) + asleep));
    context_.report("training", progress_);
  }

  /// How far a hinge at a bound is from wanting to leave it; negative when it does.
  [[nodiscard]] double clearance(std::size_t j) const {
    const Extremes& extremes = extremes_.at(hinges_[j].offset);
    return state_.can_rise(j) ? extremes.falling - state_.residual(j)
                              : state_.residual(j) - extremes.rising;
  }

  void send_to_sleep() {
    std::vector<std::size_t> needed = state_.awake();
    std::erase_if(needed, [&](std::size_t j) {
      return !state_.is_free(j) && clearance(j) >= kSleepingClearance * scale_;
    });
    state_.keep_awake(needed);
  }

  /// Each offset, as the free coefficients or else the extremes place it.
  [[nodiscard]] std::array<double, 2> estimate_offsets(const std::vector<std::size_t>& free) const {
    std::array<double, 2> sums{};
    std::array<double, 2> counts{};
    for (const std::size_t j : free) {
      sums.at(hinges_[j].offset) += state_.residual(j);
      ++counts.at(hinges_[j].offset);
    }
    for (std::size_t g = 0; g < set_.offset_count; ++g) {
      const Extremes& extremes = extremes_.at(g);
      const double middle = (extremes.rising + extremes.falling) / 2;
      sums.at(g) =
          counts.at(g) > 0 ? sums.at(g) / counts.at(g) : (std::isfinite(middle) ? middle : 0);
    }
    return sums;
  }

  /// The worst violators tend to be neighbours, of which one would do. Drawing among all clear
  /// violators instead saves up to a quarter of the kernel values.
  double urgency(double violation) {
    return violation > 0 ? std::min(violation, kClearViolation * scale_) * random_.uniform()
                         : violation;
  }

  std::vector<std::size_t> choose_working_set() {
    std::vector<std::size_t> chosen = state_.awake();
    std::erase_if(chosen, [&](std::size_t j) { return !state_.is_free(j); });
    const std::array<double, 2> offsets = estimate_offsets(chosen);
    const bool keeps_free = chosen.size() <= largest_set_ * 3 / 4;
    if (!keeps_free) chosen.clear();
    const std::size_t batch =
        std::max(std::clamp<std::size_t>(state_.awake().size() / 16, 384, 2048), chosen.size() / 2);
    const std::size_t room =
        keeps_free ? std::min(batch, largest_set_ - chosen.size()) : largest_set_;
    if (state_.awake().size() <= std::min((chosen.size() + room) * 5 / 4, largest_set_))
      return state_.awake();

    // For each offset, those that may rise and those that may fall, the most urgent first.
    std::vector<std::vector<std::pair<double, std::size_t>>> queues(2 * set_.offset_count);
    for (const std::size_t j : state_.awake()) {
      if (keeps_free && state_.is_free(j)) continue;
      const std::size_t g = hinges_[j].offset;
      const double excess = state_.residual(j) - offsets.at(g);
      if (state_.can_rise(j)) queues[2 * g].emplace_back(-urgency(excess), j);
      if (state_.can_fall(j)) queues[2 * g + 1].emplace_back(-urgency(-excess), j);
    }
    for (auto& queue : queues) {
      const auto end =
          queue.begin() + static_cast<std::ptrdiff_t>(std::min(queue.size(), room / queues.size()));
      std::nth_element(queue.begin(), end, queue.end());
      for (auto entry = queue.begin(); entry != end; ++entry) chosen.push_back(entry->second);
    }
    std::sort(chosen.begin(), chosen.end());
    chosen.erase(std::unique(chosen.begin(), chosen.end()), chosen.end());
    return chosen;
  }

  void load_gram(std::vector<std::size_t> points) {
    gram_points_ = points;
    if (options_.shared == nullptr)
      return set_.gram.compute(program_.kernel, program_.points, points, form_, context_);
    for (std::size_t& point : points) point = options_.shared_rows[point];
    set_.gram.gather(*options_.shared, points, context_);
  }

  void optimise_set(const std::vector<std::size_t>& chosen, double tolerance, double floor) {
    std::vector<std::size_t> points;
    for (auto* values : {&set_.coefficients, &set_.lower, &set_.upper, &set_.residuals})
      values->clear();
    set_.offset.clear();
    for (const std::size_t j : chosen) {
      points.push_back(hinges_[j].point);
      set_.coefficients.push_back(state_.coefficient(j));
      set_.lower.push_back(hinges_[j].lower);
      set_.upper.push_back(hinges_[j].upper);
      set_.offset.push_back(hinges_[j].offset);
      set_.residuals.push_back(state_.residual(j));
    }
    set_.residuals.resize(padded(chosen.size()));
    if (points != gram_points_) load_gram(std::move(points));
    optimise(set_, tolerance, floor, state_.deadline(), context_);

    double gain = 0;  // in the dual objective, which is quadratic
    double size = 0;
    for (std::size_t a = 0; a < chosen.size(); ++a) {
      const double change = set_.coefficients[a] - state_.coefficient(chosen[a]);
      gain += change * (state_.residual(chosen[a]) + set_.residuals[a]) / 2;
      size += std::abs(change);
    }
    has_gained_ = gain > floor * size;
    state_.update(chosen, set_.coefficients, set_.gram);
  }

  const HingeProgram& program_;
  const std::vector<Hinge>& hinges_;
  KernelForm form_;
  const SolverOptions& options_;
  Context& context_;
  double scale_;
  std::vector<double> norms_;
  std::size_t largest_set_;

  DualState state_;
  std::array<Extremes, 2> extremes_{};
  std::shared_ptr<WorkingSet> leased_ = context_.lease<WorkingSet>();
  WorkingSet& set_ = *leased_;
  std::vector<std::size_t> gram_points_;
  Random random_{0};
  bool has_gained_ = true;
  double progress_ = 0;
};

}  // namespace

Solution solve_by_decomposition(const HingeProgram& program, const SolverOptions& options,
                                Context& context) {
  const KernelForm form =
      choose_form(program.kernel, program.points, options.tolerance >= kRoughTolerance);
  const bool skips_zeros = form == KernelForm::sparse_products;
  const MergedProgram merged(
      program, skips_zeros ? without_zeros(program.points, context) : program.points, context);
  const std::vector<double> start = merged.merge(options.start);
  SolverOptions merged_options = options;
  merged_options.start = start;
  return merged.split(Decomposition(merged.program(), form, merged_options, context).run());
}

}  // namespace riskcert
