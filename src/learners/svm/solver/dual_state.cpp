#include "learners/svm/solver/dual_state.hpp"

#include <algorithm>
#include <cmath>

#include "core/exact_sum.hpp"
#include "core/random.hpp"

namespace riskcert {
namespace {

void add_term(Change& change, std::size_t point, double weight) {
  if (weight == 0) return;
  change.points.push_back(point);
  change.weights.push_back(weight);
}

}  // namespace

DualState::DualState(const HingeProgram& program, const TrainingKernel& kernel,
                     const SolverOptions& options)
    : hinges_(program.hinges),
      offsets_(program.offsets),
      kernel_(kernel),
      options_(options),
      coefficients_(feasible_start(program, options.start)),
      scores_(program.points.rows()),
      noises_(scores_.size()) {
  std::copy(options.start_scores.begin(), options.start_scores.end(), scores_.begin());
  std::fill_n(noises_.begin(), options.start_scores.size(), options.start_score_error);
  Sleepers scored{{}, {options.start.begin(), options.start.end()}};
  Sleepers unscored{{}, {}};
  for (std::size_t j = 0; j < hinges_.size(); ++j) {
    (hinges_[j].point < options.start_scores.size() ? scored : unscored).hinges.push_back(j);
  }
  asleep_ = {std::move(scored), std::move(unscored)};
  if (std::isfinite(options.deadline.seconds_left())) measure_speed();
}

// The hinges of one point share its score, so they sleep together.
void DualState::keep_awake(const std::vector<std::size_t>& needed, std::size_t fewest) {
  if (awake_.size() - needed.size() < fewest) return;
  std::vector<char> stays(scores_.size());
  for (const std::size_t j : needed) stays[hinges_[j].point] = 1;
  std::vector<std::size_t> staying;
  std::vector<std::size_t> leaving;
  for (const std::size_t j : awake_)
    (stays[hinges_[j].point] != 0 ? staying : leaving).push_back(j);
  if (leaving.size() < fewest) return;
  awake_ = std::move(staying);
  awake_points_ = points_of(awake_);
  asleep_.push_back({std::move(leaving), coefficients_});
}

bool DualState::wake_all() {
  for (; !asleep_.empty(); asleep_.pop_back()) {
    if (deadline().has_passed()) return false;
    const Change change = change_since(asleep_.back().coefficients);
    const std::vector<std::size_t> points = points_of(asleep_.back().hinges);
    // A change that cannot move a score by much just counts as noise.
    const double reach = kernel_.reach(change);
    if (reach > allowance_.asleep / 4) {
      add_to_scores(change, points, allowance_.asleep);
    } else {
      for (const std::size_t i : points) noises_[i] += reach;
    }
  }
  awake_ = first_indices(hinges_.size());
  awake_points_ = points_of(awake_);
  is_current_ = true;
  return true;
}

std::array<double, 2> DualState::missing() const {
  std::array<ExactSum, 2> sums;
  for (std::size_t g = 0; g < offsets_.size(); ++g) sums.at(g).add(offsets_[g].total);
  for (std::size_t j = 0; j < hinges_.size(); ++j) {
    if (coefficients_[j] != 0) sums.at(hinges_[j].offset).add(-coefficients_[j]);
  }
  return {sums[0].rounded(), sums[1].rounded()};
}

void DualState::update(const Move& move) {
  Change change;
  for (std::size_t a = 0; a < move.hinges.size(); ++a) {
    const std::size_t j = move.hinges[a];
    add_term(change, hinges_[j].point, move.coefficients[a] - coefficients_[j]);
    coefficients_[j] = move.coefficients[a];
  }
  add_to_scores(change, awake_points_, allowance_.awake);
  is_current_ = asleep_.empty();
}

void DualState::rescore(double limit) {
  std::vector<std::size_t> points = awake_points_;
  std::erase_if(points, [&](std::size_t i) { return noises_[i] <= limit; });
  const std::vector<double> fresh = evaluate(change_since({}), points, Precision::full);
  for (std::size_t at = 0; at < points.size(); ++at) {
    scores_[points[at]] = fresh[at];
    noises_[points[at]] = 0;
  }
}

double DualState::least_noise() const { return kernel_.noise(change_since({}), Precision::full); }

std::vector<std::size_t> DualState::points_of(const std::vector<std::size_t>& hinges) const {
  std::vector<char> is_listed(scores_.size());
  std::vector<std::size_t> points;
  for (const std::size_t j : hinges) {
    if (is_listed[hinges_[j].point] == 0) points.push_back(hinges_[j].point);
    is_listed[hinges_[j].point] = 1;
  }
  return points;
}

// Coefficients that `earlier` lacks were 0.
Change DualState::change_since(std::span<const double> earlier) const {
  Change change;
  for (std::size_t j = 0; j < hinges_.size(); ++j)
    add_term(change, hinges_[j].point, coefficients_[j] - (j < earlier.size() ? earlier[j] : 0));
  return change;
}

void DualState::add_to_scores(const Change& change, const std::vector<std::size_t>& points,
                              double allowance) {
  if (points.empty() || change.points.empty()) return;
  const bool is_single =
      options_.shared == nullptr && kernel_.noise(change, Precision::single) <= allowance;
  const Precision precision = is_single ? Precision::single : Precision::full;
  const double noise = kernel_.noise(change, precision);
  const std::vector<double> added = evaluate(change, points, precision);
  for (std::size_t at = 0; at < points.size(); ++at) {
    const std::size_t i = points[at];
    scores_[i] += added[at];
    noises_[i] = std::sqrt(noises_[i] * noises_[i] + noise * noise);
  }
}

std::vector<double> DualState::evaluate(const Change& change,
                                        const std::vector<std::size_t>& points,
                                        Precision precision) {
  const Stopwatch clock;
  std::vector<double> values = kernel_.evaluate(change, points, precision);
  const auto count = static_cast<double>(change.points.size() * points.size());
  // The time of a small evaluation is mostly overhead.
  if (precision == Precision::full && options_.shared == nullptr && count >= 1e5) {
    evaluation_seconds_ += clock.seconds();
    evaluated_values_ += count;
  }
  return values;
}

void DualState::measure_speed() {
  constexpr std::size_t kProbe = 1024;
  if (scores_.size() <= kProbe || options_.shared != nullptr) return;
  const std::vector<std::size_t> points = first_indices(kProbe);
  evaluate({points, std::vector<double>(kProbe, 1)}, points, Precision::full);
}

double DualState::reserved_seconds() const {
  const auto zeros = std::count(coefficients_.begin(), coefficients_.end(), 0.0);
  const double values =
      static_cast<double>(std::ssize(coefficients_) - zeros) * static_cast<double>(scores_.size());
  return options_.evaluations * values * evaluation_seconds_ / (evaluated_values_ + 1);
}

// A detector starts with a share nu of all points as support, and evaluating that alone can outlast
// the limit. Fewer coefficients miss their total, which the duality gap then accounts for.
void DualState::thin_out_start() {
  const double seconds = std::max(options_.deadline.seconds_left(), 0.1);
  const auto step = static_cast<std::size_t>(1 + reserved_seconds() / seconds);
  std::size_t seen = 0;
  for (double& c : coefficients_) {
    if (c != 0 && seen++ % step != 0) c = 0;
  }
}

Solution DualState::release(SolveStatus status, double tolerable_noise) {
  double noise = std::ranges::max(noises_);
  if (noise <= kFreshNoises * least_noise()) noise = 0;
  const bool is_cold = std::ranges::all_of(options_.start, [](double c) { return c == 0; });
  if (awake_.empty() && is_cold && status == SolveStatus::time_limit) thin_out_start();
  if (!is_current_ || noise > tolerable_noise) scores_.clear();
  return {.coefficients = std::move(coefficients_),
          .status = status,
          .scores = std::move(scores_),
          .score_error = noise};
}

}  // namespace riskcert
