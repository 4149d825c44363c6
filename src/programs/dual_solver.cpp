#include "programs/dual_solver.hpp"

#include <algorithm>
#include <cmath>

#include "riskcert/message.hpp"

namespace riskcert::programs {
namespace {

// All are relative.
constexpr double kFirstRidge = 1e-11;
constexpr double kLeastRidge = 1e-14;
constexpr double kSettled = 1e-11;
constexpr int kMaxCentres = 40;

}  // namespace

DualSolver::DualSolver(Quadratic cost, double penalty, Context& context)
    : context_(&context),
      hessian_(std::make_shared<const SparseMatrix>(cost.hessian)),
      linear_(std::move(cost.linear)),
      bends_(VectorXd(hessian_->diagonal()).cwiseSqrt()),
      penalty_(penalty),
      rows_(linear_.size()),
      set_(hessian_, context),
      active_(linear_.size()),
      multipliers_(VectorXd::Zero(linear_.size())),
      point_(VectorXd::Zero(linear_.size())) {}

void DualSolver::remove_group(std::size_t group) {
  rows_.remove_group(group);
  for (std::size_t slot = 0; slot < active_.size(); ++slot) {
    if (active_[slot].group == group) deactivate(slot);
  }
}

DualSolver::Prices DualSolver::prices() const {
  Prices sums;
  for (std::size_t slot = 0; slot < active_.size(); ++slot) {
    if (active_[slot].group == kNone) continue;
    sums[active_[slot].group] += std::max(0.0, multipliers_(slot));
  }
  return sums;
}

std::map<std::size_t, double> DualSolver::multipliers() const {
  std::map<std::size_t, double> by_row;
  for (std::size_t slot = 0; slot < active_.size(); ++slot) {
    if (active_[slot].may_leave) by_row[active_[slot].row] = std::max(0.0, multipliers_(slot));
  }
  return by_row;
}

/// The rounding error of the cost's gradient at the point. No H_ij exceeds sqrt(H_ii H_jj).
double DualSolver::slope_noise() const {
  return kNoise * (gradient_size_ + 0.1 * bends_.maxCoeff() * bends_.dot(point_.cwiseAbs()));
}

void DualSolver::sum_gradient() {
  gradient_ = linear_;
  gradient_size_ = gradient_.norm();
  for (const std::size_t key : rows_.keys()) {
    if (key == kNone) continue;
    add_to(gradient_, penalty_, rows_.normal(key));
    gradient_size_ += penalty_ * rows_[key].norm;
  }
}

void DualSolver::activate(std::size_t row, Halfspace side, const VectorXd& coordinates,
                          double multiplier) {
  const std::size_t slot = set_.add(std::move(side.normal), coordinates);
  active_[slot] = {row, rows_[row].group, side.limit, !rows_[row].is_equality};
  multipliers_(slot) = multiplier;
  rows_[row].is_active = true;
}

/// False if the active rows imply its normal.
bool DualSolver::try_to_activate(std::size_t row, double multiplier) {
  set_.maintain();
  Halfspace side = rows_.side(row, point_);
  const VectorXd coordinates = set_.coordinates(side.normal);
  if (set_.is_dependent(coordinates)) return false;
  activate(row, std::move(side), coordinates, multiplier);
  return true;
}

void DualSolver::deactivate(std::size_t slot) {
  rows_[active_[slot].row].is_active = false;
  active_[slot] = {};
  set_.remove(slot);
}

void DualSolver::set_key(std::size_t row) {
  add_to(gradient_, penalty_, rows_.side(row, point_).normal);
  gradient_size_ = std::max(gradient_size_, penalty_ * rows_[row].norm);
  rows_.make_key(row);
}

/// Lets go of a group's key, for one of its active rows. The others are restated against that.
void DualSolver::replace_key(std::size_t group) {
  std::vector<std::pair<std::size_t, double>> members;
  for (std::size_t slot = 0; slot < active_.size(); ++slot) {
    if (active_[slot].group != group) continue;
    members.emplace_back(active_[slot].row, multipliers_(slot));
    deactivate(slot);
  }
  set_key(members.back().first);
  members.pop_back();
  for (const auto& [row, multiplier] : members) try_to_activate(row, multiplier);
}

/// The start: each variable rests on the bound to which its own cost would take it, if any.
void DualSolver::hold_at_bounds() {
  for (Index j = 0; j < point_.size(); ++j) {
    const double wish = -linear_(j) / (bends_(j) * bends_(j) + ridge_);
    if (wish <= rows_.lower().values(j)) {
      try_to_activate(rows_.lower().rows[j], 0);
    } else if (wish >= rows_.upper().values(j)) {
      try_to_activate(rows_.upper().rows[j], 0);
    }
  }
}

/// Spends a free direction on the equality. If there is none for it, dual steps will find the
/// bound that should give way, or find the equality redundant or contradictory.
void DualSolver::take_equality(std::size_t row) {
  context_->check_interrupt();
  set_.maintain();
  Halfspace side = rows_.side(row, point_);
  const VectorXd coordinates = set_.coordinates(side.normal);
  std::size_t strongest = kNone;
  double most = 1e4 * rows_[row].norm;
  for (std::size_t slot = 0; slot < active_.size(); ++slot) {
    const double effect = std::abs(coordinates(slot)) * set_.norms()(slot);
    if (!active_[slot].may_leave || effect <= most) continue;
    most = effect;
    strongest = slot;
  }
  // Unstable dynamics magnify the effect of an input that is held.
  if (strongest != kNone) deactivate(strongest);
  if (set_.free_size(coordinates) > 1e-7 * rows_[row].norm && !set_.is_dependent(coordinates)) {
    activate(row, std::move(side), coordinates, 0);
  }
}

/// Moves the point onto the active rows, then by a Newton step along them. Returns how far.
double DualSolver::refine() {
  VectorXd gaps = VectorXd::Zero(point_.size());
  for (std::size_t slot = 0; slot < active_.size(); ++slot) {
    if (active_[slot].row != kNone)
      gaps(slot) = active_[slot].limit - dot(set_.normal(slot), point_);
  }
  const VectorXd onto = set_.step(std::move(gaps));
  point_ += onto;
  if (!set_.has_free_slot()) return largest(onto);
  const VectorXd own = set_.exact_coordinates(slope());
  VectorXd whole = set_.coordinates(ridge_ * (point_ - centre_));
  // On a face of optima the slope is noise, which dividing by the ridge would magnify.
  if (set_.free_size(own) > slope_noise()) {
    whole += own;
    if (set_.free_size(whole) <= 0.1 * slope_noise()) return largest(onto);
  }
  const VectorXd along = set_.descent(whole);
  point_ += along;
  return std::max(largest(onto), largest(along));
}

/// Puts the point at the optimum on the active rows, and finds their multipliers afresh, so that
/// no error builds up.
void DualSolver::settle() {
  constexpr int kMostPasses = 6;
  for (int pass = 0; pass < kMostPasses; ++pass) {
    const double move = refine();
    reach_ = std::max(reach_, move);
    if (largest(point_) < kNoise * reach_) {
      // Refinement would only near 0, where no relative test can tell noise from a violation.
      point_.setZero();
      reach_ = 0;
    } else if (move <= 1e-9 * largest(point_)) {
      break;
    }
  }
  multipliers_ = -set_.exact_coordinates(slope() + ridge_ * (point_ - centre_));
  reach_ = largest(point_);
  steps_ = 0;
}

/// The active row whose multiplier is most negative, if any is.
std::size_t DualSolver::wrong_slot() const {
  double worst = -slope_noise();
  std::size_t found = kNone;
  for (std::size_t slot = 0; slot < active_.size(); ++slot) {
    const double force = multipliers_(slot) * set_.norms()(slot);
    if (!active_[slot].may_leave || force >= worst) continue;
    worst = force;
    found = slot;
  }
  return found;
}

std::size_t DualSolver::overpaid_group() const {
  if (penalty_ == kInfinity) return kNone;
  for (const auto& [group, price] : prices()) {
    if (price > penalty_ * (1 + kSettled)) return group;
  }
  return kNone;
}

/// Takes the point back to the first row that it crossed on its way, and makes that active.
bool DualSolver::stop_at_first_row(const VectorXd& from) {
  if (largest(point_ - from) <= 1e-9 * largest(from)) return false;
  const auto [row, share] = rows_.first_crossed(from, point_);
  if (row == kNone || !try_to_activate(row, 0)) return false;
  point_ = from + share * (point_ - from);
  return true;
}

/// Makes the last working set a valid start for the present cost and rows. Steps that stop at the
/// next row stay near the last optimum, but can cycle; without the stops, the set only shrinks.
void DualSolver::drop_wrong_multipliers() {
  for (std::size_t steps = 0;; ++steps) {
    context_->check_interrupt();
    const VectorXd from = point_;
    settle();
    if (steps < 100 + 4 * active_.size() && stop_at_first_row(from)) continue;
    if (const std::size_t slot = wrong_slot(); slot != kNone) {
      deactivate(slot);
    } else if (const std::size_t group = overpaid_group(); group != kNone) {
      replace_key(group);
    } else {
      return;
    }
  }
}

/// Below this, the change in a multiplier times its normal's length is rounding error.
double DualSolver::least_rate(const VectorXd& rates, std::size_t row) const {
  return kLeastPivot *
         std::max(rows_[row].norm, rates.cwiseProduct(set_.norms()).lpNorm<Eigen::Infinity>());
}

DualSolver::Block DualSolver::first_block(const VectorXd& rates, std::size_t row,
                                          double multiplier) const {
  const double least = least_rate(rates, row);
  Block block;
  double pivot = 0;
  for (std::size_t slot = 0; slot < active_.size(); ++slot) {
    const double fall = -rates(slot) * set_.norms()(slot);
    if (fall <= least || !active_[slot].may_leave) continue;
    const double step = std::max(0.0, multipliers_(slot)) / -rates(slot);
    if (step < block.step || (step == block.step && fall > pivot)) {
      block = {.step = step, .slot = slot};
      pivot = fall;
    }
  }
  if (penalty_ == kInfinity) return block;
  const Block spent = first_spent(rates, row, multiplier);
  return spent.step < block.step ? spent : block;
}

/// The first soft group whose multipliers come to sum to the penalty.
DualSolver::Block DualSolver::first_spent(const VectorXd& rates, std::size_t row,
                                          double multiplier) const {
  struct Budget {
    double spent = 0;
    double rate = 0;
    double norm = 0;
  };
  std::map<std::size_t, Budget> budgets;
  if (rows_[row].is_soft) budgets[rows_[row].group] = {multiplier, 1, kInfinity};
  for (std::size_t slot = 0; slot < active_.size(); ++slot) {
    if (active_[slot].group == kNone) continue;
    Budget& budget = budgets[active_[slot].group];
    budget = {budget.spent + std::max(0.0, multipliers_(slot)), budget.rate + rates(slot),
              std::max(budget.norm, set_.norms()(slot))};
  }
  Block block;
  const double least = least_rate(rates, row);
  for (const auto& [group, budget] : budgets) {
    if (budget.rate <= kLeastPivot || budget.rate * budget.norm <= least) continue;
    const double step = std::max(0.0, penalty_ - budget.spent) / budget.rate;
    if (step < block.step) block = {.step = step, .group = group};
  }
  return block;
}

/// A row that is a combination of the active ones inherits their rounding errors. If those explain
/// its violation, it is passed over from now on.
bool DualSolver::excuse(std::size_t row, const Halfspace& side, const VectorXd& rates) {
  const double excess = dot(side.normal, point_) - side.limit;
  double size = term_size(side.normal, point_, reach_) + std::abs(side.limit);
  // No row's terms come to more than its length times this, so most rows need no closer look.
  const double most = point_.norm() + reach_;
  if (excess > 10 * kNoise * (size + most * rates.cwiseAbs().dot(set_.norms()))) return false;
  for (std::size_t slot = 0; slot < active_.size(); ++slot) {
    if (rates(slot) != 0)
      size += std::abs(rates(slot)) * term_size(set_.normal(slot), point_, reach_);
  }
  if (excess > 10 * kNoise * size) return false;
  rows_[row].excused = 2 * excess;
  return true;
}

void DualSolver::note_conflict(std::size_t row, const VectorXd& rates) {
  conflict_ = {rows_[row].group};
  for (std::size_t slot = 0; slot < active_.size(); ++slot) {
    if (rates(slot) * set_.norms()(slot) > kLeastPivot * rows_[row].norm) {
      conflict_.push_back(active_[slot].group);
    }
  }
  std::erase(conflict_, kNone);
}

/// How far it is from the bound in this slot to its opposite. Infinite for other rows.
double DualSolver::range_of(std::size_t slot) const {
  if (rows_.opposite(active_[slot].row) == kNone) return kInfinity;
  const std::size_t j = set_.normal(slot)[0].index;
  return rows_.upper().values(j) - rows_.lower().values(j);
}

/// Puts the opposite bound in a slot, without moving the point.
void DualSolver::flip(std::size_t slot, VectorXd& coordinates) {
  const std::size_t row = rows_.opposite(active_[slot].row);
  const double value = rows_.normal(row)[0].value;
  const double ratio = set_.normal(slot)[0].value / value;
  coordinates(slot) *= ratio;
  multipliers_(slot) *= ratio;
  set_.rescale(slot, value);
  rows_[std::exchange(active_[slot].row, row)].is_active = false;
  rows_[row].is_active = true;
  active_[slot].limit = rows_[row].limit;
}

/// The long step of the dual simplex method (Fourer, 1994), at a vertex of a linear program: while
/// the row still fails, variables whose multipliers run out cross to their other bounds, all in one
/// move. It ends where no tie is left for the ridge to decide. Returns the row's multiplier.
double DualSolver::flip_bounds(std::size_t row, double excess, VectorXd& coordinates) {
  const auto gain_of = [&](std::size_t slot) {
    return coordinates(slot) * set_.norms()(slot) * range_of(slot);
  };
  const double least = least_rate(coordinates, row);
  std::vector<std::pair<double, std::size_t>> blocks;
  for (std::size_t slot = 0; slot < active_.size(); ++slot) {
    if (coordinates(slot) * set_.norms()(slot) <= least || !active_[slot].may_leave) continue;
    blocks.emplace_back(std::max(0.0, multipliers_(slot)) / coordinates(slot), slot);
  }
  const double last = penalty_ == kInfinity ? kInfinity : first_spent(-coordinates, row, 0).step;
  std::ranges::make_heap(blocks, std::greater());
  std::vector<std::size_t> passed;
  std::size_t count = 0;
  double step = 0;
  for (double across = 0; blocks.size() > 1; blocks.pop_back()) {
    const auto [start, slot] = blocks.front();
    if (!(gain_of(slot) < 0.999 * excess)) break;
    excess -= gain_of(slot);
    passed.push_back(slot);
    across = std::max(
        across, start + 100 * ridge_ * range_of(slot) / (coordinates(slot) * set_.norms()(slot)));
    std::ranges::pop_heap(blocks, std::greater());
    if (across >= std::min(blocks.front().first, last)) continue;
    count = passed.size();
    step = across;
  }
  if (count == 0) return 0;
  multipliers_ -= step * coordinates;
  VectorXd changes = VectorXd::Zero(point_.size());
  for (const std::size_t slot : std::span(passed).first(count)) {
    flip(slot, coordinates);
    changes(slot) = range_of(slot) * set_.norms()(slot);
  }
  const VectorXd move = set_.step(std::move(changes));
  point_ += move;
  multipliers_ -= set_.coordinates(ridge_ * move);
  return step;
}

/// Raises the multiplier of a violated row until it holds. False if it never can.
bool DualSolver::bring_in(std::size_t row) {
  Halfspace side = rows_.side(row, point_);
  VectorXd coordinates = set_.coordinates(side.normal);
  double multiplier = 0;
  if (set_.is_dependent(coordinates)) {
    if (excuse(row, side, coordinates)) return true;
    if (hessian_->nonZeros() == 0 && !set_.has_free_slot()) {
      multiplier = flip_bounds(row, dot(side.normal, point_) - side.limit, coordinates);
    }
  }
  for (;;) {
    VectorXd rates = -coordinates;
    VectorXd direction;
    double full_step = kInfinity;
    if (!set_.is_dependent(coordinates)) {
      direction = set_.descent(coordinates);
      rates -= set_.coordinates(*hessian_ * direction + ridge_ * direction);
      const double excess = std::max(0.0, dot(side.normal, point_) - side.limit);
      full_step = excess / std::abs(dot(side.normal, direction));
    }
    const Block block = first_block(rates, row, multiplier);
    const double step = std::min(full_step, block.step);
    if (!(step < kInfinity)) {
      note_conflict(row, rates);
      return false;
    }
    if (direction.size() > 0) point_ += step * direction;
    multipliers_ += step * rates;
    multiplier += step;
    if (step == full_step) {
      activate(row, std::move(side), coordinates, multiplier);
      return true;
    }
    if (block.slot != kNone) {
      deactivate(block.slot);
    } else if (block.group != rows_[row].group || prices().contains(block.group)) {
      replace_key(block.group);
      side = rows_.side(row, point_);
      coordinates = set_.coordinates(side.normal);
    } else {
      set_key(row);
      return true;
    }
  }
}

DualSolver::Outcome DualSolver::restore_feasibility() {
  const std::size_t max_steps = 10'000 + 100 * (rows_.size() + active_.size());
  // Where a pass over all the rows costs far more than a step, it serves several.
  const std::size_t period = 1 + rows_.entries() / (32 * active_.size());
  const std::size_t shortlist = period == 1 ? 1 : 8 + rows_.size() / (16 * active_.size());
  for (std::size_t steps = 0; steps < max_steps && std::isfinite(reach_); ++steps) {
    context_->check_interrupt();
    std::size_t row = steps % period == 0 ? kNone : rows_.worst_listed(point_, reach_);
    if (row == kNone) row = rows_.list_worst(point_, reach_, shortlist);
    if (row == kNone && steps_ == 0) return Outcome::optimal;
    if (row == kNone) {
      settle();
    } else if (bring_in(row)) {
      ++steps_;
      const double size = largest(point_);
      reach_ = std::max(reach_, size);
      if (set_.maintain() || !(size >= 0.01 * reach_)) settle();
    } else {
      // Only a settled point shows a conflict, since others carry the errors of their steps.
      if (steps_ == 0) return Outcome::infeasible;
      set_.renew();
      drop_wrong_multipliers();
    }
  }
  return Outcome::inexact;
}

/// On the box, the usual ridge outweighs a linear cost, and each solve would walk in and out again.
DualSolver::Outcome DualSolver::solve() {
  constexpr double kFar = 1e7;
  if (hessian_->nonZeros() == 0 && largest(point_) > kFar) {
    const Outcome outcome = solve_with_ridge(kFirstRidge * 1e4 / largest(point_));
    if (outcome == Outcome::optimal && largest(point_) > kFar) return outcome;
  }
  return solve_with_ridge(kFirstRidge);
}

DualSolver::Outcome DualSolver::solve_with_ridge(double share) {
  sum_gradient();
  const double curvature = bends_.maxCoeff() * bends_.maxCoeff();
  const double size = std::max(gradient_size_, curvature);
  const bool is_first = first_ridge_ == 0;
  // A new ridge needs new factors, so the old one stays while it is about right.
  ridge_ = share * (size > 0 ? size : 1);
  if (first_ridge_ < ridge_ / 2 || first_ridge_ > 4 * ridge_) first_ridge_ = ridge_;
  ridge_ = first_ridge_;
  centre_ = VectorXd::Zero(point_.size());
  if (is_first) {
    hold_at_bounds();
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      if (rows_[row].is_equality) take_equality(row);
    }
    set_.renew();
    set_.set_ridge(ridge_);
    settle();
  }
  for (int round = 0; round < kMaxCentres; ++round) {
    rows_.forget_excuses();
    set_.set_ridge(ridge_);
    drop_wrong_multipliers();
    const Outcome outcome = restore_feasibility();
    if (!point_.allFinite()) fail("the solver overflowed; state the program in more even units");
    if (outcome != Outcome::optimal) return outcome;
    if (wrong_slot() != kNone && round < kMaxCentres / 2 && round % 4 < 3) continue;
    const double move = largest(point_ - centre_);
    if (move <= kSettled * largest(point_) || (round > 0 && ridge_ * move <= slope_noise())) {
      // Far along a flat direction of H, rounding hides the slope: stopping there proves nothing.
      const bool is_lost = largest(point_) > 1e6 && slope_noise() > 1e-5 * gradient_size_;
      return is_lost ? Outcome::inexact : outcome;
    }
    centre_ = point_;
    if (round > 0) ridge_ = std::max(ridge_ / 10, kLeastRidge * curvature);
    sum_gradient();
  }
  return Outcome::inexact;
}

}  // namespace riskcert::programs
