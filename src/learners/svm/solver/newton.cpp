#include "learners/svm/solver/newton.hpp"

#include <algorithm>
#include <cmath>

namespace riskcert {
namespace {

// Each least ridge is some tens of roundoffs: a smaller one would be lost in the factor's error.
constexpr double kLeastSingleRidge = 5e-6;
constexpr double kLeastRidge = 1e-13;
// It hardly slows the steps, and leaves the tableau half of its digits.
constexpr double kUsualRidge = 1e-9;
constexpr std::size_t kLeastRoom = 256;  // variables of the tableau
constexpr std::size_t kMostFailures = 16;
// Below this, a factor in floats saves less than its further steps cost.
constexpr std::size_t kFewestSingleMembers = 600;

double bytes_of(Precision precision) { return precision == Precision::single ? 4 : 8; }

double product_cost(Precision precision, double operations) {
  return operations * bytes_of(precision) / 400;
}

double factoring_cost(Precision precision, double members) {
  return product_cost(precision, members * members * (members / 3 + 200));
}

double next_ridge(double ridge) {
  if (ridge > 2 * kLeastSingleRidge) return std::max(ridge / 100, kLeastSingleRidge);
  return ridge > 2 * kUsualRidge ? kUsualRidge : kLeastRidge;
}

double deviation_of(const Optimality& optimality) {
  double squares = 0;
  for (const std::size_t j : optimality.free) squares += std::pow(optimality.excess(j), 2);
  return std::sqrt(squares / static_cast<double>(std::max<std::size_t>(optimality.free.size(), 1)));
}

}  // namespace

Newton::Newton(const HingeProgram& program, const TrainingKernel& kernel, const DualState& state,
               std::size_t cache_bytes, Context& context)
    : program_(program),
      kernel_(kernel),
      state_(state),
      cache_bytes_(cache_bytes),
      context_(context),
      candidates_(program, state, context) {}

Precision Newton::precision_at(double ridge, std::size_t free) const {
  const bool suits_single =
      free >= kFewestSingleMembers && (ridge == 0 || ridge >= kLeastSingleRidge);
  return kernel_.has_single() && suits_single ? Precision::single : Precision::full;
}

// For D variables, the tableau takes about 16 D^2 bytes, and Y has D values for each member.
std::size_t Newton::room(Precision precision, std::size_t free) const {
  const double column = bytes_of(precision) * static_cast<double>(free);
  const double left = static_cast<double>(cache_bytes_) - column * static_cast<double>(free) / 2;
  return static_cast<std::size_t>((std::sqrt(column * column + 64 * std::max(left, 0.0)) - column) /
                                  32);
}

bool Newton::can_step(std::size_t free) const {
  return failures_ < kMostFailures &&
         (face_ || room(precision_at(ridge_, free), free) >= kLeastRoom);
}

double Newton::fixed_cost(std::size_t free) const {
  const auto members = static_cast<double>(free);
  return 2e4 + factoring_cost(precision_at(ridge_, free), members) +
         4 * members * static_cast<double>(state_.awake().size()) * kernel_.cost(Precision::full);
}

// Fitted to timings. A hinge that changes sides takes a column of Y, a few pivots, and a few
// updates of the waking residuals.
double Newton::cost_of_change(std::size_t free) const {
  const Precision precision = precision_at(ridge_, free);
  const auto awake = static_cast<double>(state_.awake().size());
  return product_cost(precision,
                      2 * std::pow(static_cast<double>(free) + std::min(1500.0, awake / 2), 2)) +
         3 * awake * kernel_.cost(precision);
}

// Of the hinges that are free, if there are any.
template <class Measure>
double Newton::typical(const Optimality& optimality, const Measure& measure) const {
  std::vector<double> values;
  for (const std::size_t j : optimality.free.empty() ? state_.awake() : optimality.free)
    values.push_back(measure(program_.hinges[j]));
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), middle, values.end());
  const double value = *middle > 0 ? *middle : std::ranges::max(values);
  return value > 0 ? value : 1;
}

void Newton::factor(const Optimality& optimality) {
  diagonal_ =
      typical(optimality, [&](const Hinge& h) { return std::pow(kernel_.norm(h.point), 2); });
  const Precision precision = precision_at(ridge_, optimality.free.size());
  if (ridge_ == 0) {
    // A larger ridge keeps long series of pivots more accurate, but shortens the steps. With this
    // one, a violator's step can still reach from one of its bounds to the other.
    const double width = typical(optimality, [](const Hinge& h) { return h.upper - h.lower; });
    const double harmless = 0.01 * optimality.violation / (width * diagonal_);
    ridge_ = precision == Precision::single
                 ? kLeastSingleRidge
                 : std::clamp(harmless, kUsualRidge, kLeastSingleRidge / 2);
  }
  // The offsets are damped too, so that the equations have a solution when no hinge is free.
  const double slack = std::clamp(ridge_, kUsualRidge, kLeastSingleRidge) / diagonal_;
  face_.emplace(
      precision,
      Elimination::Setup{program_, kernel_, context_, optimality.free, ridge_, diagonal_, slack},
      state_, room(precision, optimality.free.size()));
  steps_on_face_ = 0;
}

// The hinges that want to leave their bound, and as many that may want to after the step.
std::vector<std::size_t> Newton::outsiders(const Optimality& optimality) {
  std::vector<std::size_t> others = state_.awake();
  std::erase_if(others, [&](std::size_t j) { return face_->has(j); });
  const auto violators = static_cast<std::size_t>(std::ranges::count_if(
      others, [&](std::size_t j) { return optimality.push(j) > optimality.tolerance / 4; }));
  if (violators == 0) return {};
  return candidates_.draw(optimality, others,
                          std::min({face_->room_left() / 2, padded<float>(2 * violators + 8),
                                    256 + optimality.free.size() / 4}));
}

std::optional<Move> Newton::step(const Optimality& optimality) {
  if (!face_) factor(optimality);
  std::optional<Move> move;
  const std::size_t changes = face_->changes();
  if (face_->is_factored()) move = face_->step(optimality, outsiders(optimality));
  if (!move) {
    back_off();
    return move;
  }
  has_settled_ = face_->changes() - changes <= optimality.free.size() / 200;
  deviation_ = deviation_of(optimality);
  double squares = 0;
  for (std::size_t a = 0; a < move->hinges.size(); ++a)
    squares += std::pow(move->coefficients[a] - state_.coefficient(move->hinges[a]), 2);
  damped_ =
      2 * ridge_ * diagonal_ * std::sqrt(squares / static_cast<double>(optimality.free.size() + 1));
  return move;
}

// A used face may only have gathered too many variables, or too much rounding error.
void Newton::back_off() {
  if (steps_on_face_ == 0) {
    ++failures_;
    least_ridge_ = std::min(3 * ridge_, kUsualRidge);
    ridge_ *= face_->is_factored() ? 30 : 10;
  }
  face_.reset();
}

void Newton::review(const Optimality& optimality, bool has_lost) {
  if (has_lost) return back_off();
  ++steps_on_face_;
  if (face_->room_left() < kLeastRoom / 2) return face_.reset();
  if (has_settled_ || steps_on_face_ >= 8) return quicken(optimality);
  // A tableau as large as the factor makes every pivot dear.
  if (face_->doubts() > optimality.free.size() * 3 / 5 + 300) face_.reset();
}

// What a step leaves is due either to the ridge, or to the rounding error of a much-used tableau. A
// new face cures both, if it costs less than the steps that it saves.
void Newton::quicken(const Optimality& optimality) {
  const double deviation = deviation_of(optimality);
  const double aim = optimality.tolerance / 8;
  const bool is_damped = deviation <= 4 * damped_;
  const double ridge = is_damped ? std::max(next_ridge(ridge_), least_ridge_) : ridge_;
  if (deviation <= aim || (is_damped ? ridge >= ridge_ : face_->changes() == 0)) return;

  const auto free = static_cast<double>(optimality.free.size());
  const auto awake = static_cast<double>(state_.awake().size());
  const double steps_left = deviation < deviation_
                                ? std::log(aim / deviation) / std::log(deviation / deviation_)
                                : kInfinity;
  const double step_cost = free * (awake * kernel_.cost(Precision::full) + free / 4);
  const Precision precision = precision_at(ridge, optimality.free.size());
  if ((steps_left - 3) * step_cost > factoring_cost(precision, free) &&
      room(precision, optimality.free.size()) >= kLeastRoom) {
    ridge_ = ridge;
    face_.reset();
  }
}

}  // namespace riskcert
