#include "learners/svm/solver/face.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/random.hpp"

namespace riskcert {

Face::Face(Precision precision, const Elimination::Setup& setup, const DualState& state,
           std::size_t room)
    : state_(state),
      room_(room),
      offsets_(setup.program.offsets.size()),
      members_(setup.members.begin(), setup.members.end()),
      has_(setup.program.hinges.size()),
      is_doubted_(members_.size()),
      elimination_(Elimination::make(precision, setup, state.deadline())),
      tableau_({setup.ridge * setup.typical, setup.slack / 2}, setup.context) {
  for (const std::size_t j : members_) has_[j] = 1;
}

std::size_t Face::svm_of(const Variable& variable) const {
  return variable.kind == Kind::member ? members_[variable.index] : variable.index;
}

Tableau::Start Face::start_of(const Variable& variable, double excess) const {
  if (variable.kind == Kind::offset) return {-kInfinity, kInfinity, excess};
  const std::size_t j = svm_of(variable);
  return {state_.hinge(j).lower - state_.coefficient(j),
          state_.hinge(j).upper - state_.coefficient(j), excess};
}

void Face::add(const Optimality& optimality, Kind kind, const std::vector<std::size_t>& which) {
  if (which.empty()) return;
  std::vector<Tableau::Start> starts;
  for (const std::size_t index : which) {
    variables_.push_back({kind, index});
    starts.push_back(
        start_of(variables_.back(), kind == Kind::outsider ? optimality.excess(index) : 0));
    if (kind == Kind::outsider) has_[index] = 1;
    if (kind == Kind::member) is_doubted_[index] = 1;
  }
  const Tableau::Role role = kind == Kind::member ? Tableau::Role::free : Tableau::Role::held;
  tableau_.add(kind == Kind::offset ? Tableau::Role::multiplier : role, starts,
               elimination_->add(kind, which, state_.deadline()));
}

// The excesses of the tableau's variables go straight to it, in doubles. That of a held hinge stays
// large while the others vanish, and its rounding error in floats would drown them.
void Face::restart(const Optimality& optimality, const std::array<double, 2>& missing) {
  std::vector<double> excesses;
  for (std::size_t a = 0; a < members_.size(); ++a)
    excesses.push_back(is_doubted_[a] != 0 ? 0 : optimality.excess(members_[a]));
  elimination_->load(excesses);
  for (std::size_t i = 0; i < variables_.size(); ++i) {
    const Variable& variable = variables_[i];
    const bool is_offset = variable.kind == Kind::offset;
    tableau_.restart(i, start_of(variable, is_offset ? missing.at(variable.index)
                                                     : optimality.excess(svm_of(variable))));
  }
}

std::optional<Move> Face::step(const Optimality& optimality, std::vector<std::size_t> outsiders) {
  const std::array<double, 2> missing = state_.missing();
  if (variables_.empty()) add(optimality, Kind::offset, first_indices(offsets_));
  // On a new face the outsiders wait until the members that cross a bound are known. Otherwise they
  // would pivot against steps that the members cannot take.
  if (changes() > 0) add(optimality, Kind::outsider, std::exchange(outsiders, {}));
  restart(optimality, missing);
  while (!state_.deadline().has_passed()) {
    if (!tableau_.solve(elimination_->constants(), optimality.tolerance / 4, state_.deadline()))
      break;
    const std::vector<double> steps = elimination_->steps(tableau_.first_inputs());
    if (!std::ranges::all_of(steps, [](double step) { return std::isfinite(step); })) break;
    const std::vector<std::size_t> doubtful = doubtful_members(steps);
    if (doubtful.empty() && outsiders.empty()) {
      Move move = move_by(steps);
      if (!meet_totals(move, missing)) break;
      return move;
    }
    if (doubtful.size() + outsiders.size() > room_left()) break;
    add(optimality, Kind::member, doubtful);
    add(optimality, Kind::outsider, std::exchange(outsiders, {}));
  }
  return std::nullopt;
}

// The members that cross a bound, and some that nearly do: those may cross once the first are held.
std::vector<std::size_t> Face::doubtful_members(const std::vector<double>& steps) const {
  std::vector<std::pair<double, std::size_t>> reaches;  // the share of its step that each can take
  for (std::size_t a = 0; a < members_.size(); ++a) {
    const Tableau::Start range = start_of({Kind::member, a}, 0);
    if (is_doubted_[a] == 0 && steps[a] != 0)
      reaches.emplace_back((steps[a] > 0 ? range.upper : range.lower) / steps[a], a);
  }
  const auto crossing = static_cast<std::size_t>(
      std::ranges::count_if(reaches, [](const auto& reach) { return reach.first < 1; }));
  if (crossing == 0) return {};
  std::ranges::sort(reaches);
  reaches.resize(std::min(reaches.size(), padded<float>(crossing + crossing / 5 + 8)));
  std::vector<std::size_t> doubtful;
  doubtful.reserve(reaches.size());
  for (const auto& [reach, a] : reaches) doubtful.push_back(a);
  std::ranges::sort(doubtful);  // a column of Y is 0 above its member
  return doubtful;
}

Move Face::move_by(const std::vector<double>& steps) const {
  Move move;
  const auto add_step = [&](std::size_t j, double step) {
    const Hinge& hinge = state_.hinge(j);
    const double c = state_.coefficient(j);
    move.hinges.push_back(j);
    move.coefficients.push_back(step <= hinge.lower - c ? hinge.lower
                                : step >= hinge.upper - c
                                    ? hinge.upper
                                    : std::clamp(c + step, hinge.lower, hinge.upper));
  };
  for (std::size_t a = 0; a < members_.size(); ++a) {
    if (is_doubted_[a] == 0) add_step(members_[a], steps[a]);
  }
  for (std::size_t i = 0; i < variables_.size(); ++i) {
    if (variables_[i].kind != Kind::offset) add_step(svm_of(variables_[i]), tableau_.step(i));
  }
  return move;
}

// A step misses the totals by a little, for the offsets' slack and for rounding. The free
// coefficients make that up. False if they cannot.
bool Face::meet_totals(Move& move, std::array<double, 2> missing) const {
  double forgiven = std::abs(missing[0]) + std::abs(missing[1]);
  std::array<double, 2> counts{};
  std::array<double, 2> sizes{};
  std::vector<std::size_t> free;
  for (std::size_t a = 0; a < move.hinges.size(); ++a) {
    const Hinge& hinge = state_.hinge(move.hinges[a]);
    const double c = move.coefficients[a];
    missing.at(hinge.offset) -= c - state_.coefficient(move.hinges[a]);
    forgiven +=
        1e-9 * std::abs(c - state_.coefficient(move.hinges[a])) + 4 * kRoundoff * std::abs(c);
    if (c == hinge.lower || c == hinge.upper) continue;
    free.push_back(a);
    ++counts.at(hinge.offset);
    sizes.at(hinge.offset) += std::abs(c);
  }
  for (const std::size_t a : free) {
    const Hinge& hinge = state_.hinge(move.hinges[a]);
    const std::size_t g = hinge.offset;
    // So little is only their rounding. Adding it to a long row's coefficient would upset the
    // scores.
    if (std::abs(missing.at(g)) <= kRoundoff * sizes.at(g)) continue;
    double& c = move.coefficients[a];
    const double moved = std::clamp(c + missing.at(g) / counts.at(g)--, hinge.lower, hinge.upper);
    missing.at(g) -= moved - std::exchange(c, moved);
  }
  return std::abs(missing[0]) + std::abs(missing[1]) <= forgiven;
}

}  // namespace riskcert
