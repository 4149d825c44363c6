#include "programs/dual_solver.hpp"

#include <algorithm>
#include <cmath>

#include "core/message.hpp"

namespace riskcert::programs {
namespace {

// All are relative.
constexpr double kFirstRidge = 1e-11;
constexpr double kLeastRidge = 1e-14;
/// Below this, a gradient, multiplier or violation is rounding error.
constexpr double kNoise = 1e-13;
/// The least angle between a row and the span of the active ones.
constexpr double kLeastPivot = 1e-11;
constexpr double kSettled = 1e-11;
constexpr int kMaxCentres = 40;

double largest(const VectorXd& v) { return v.lpNorm<Eigen::Infinity>(); }

}  // namespace

DualSolver::DualSolver(Quadratic cost, double penalty)
    : cost_(std::move(cost)),
      penalty_(penalty),
      curvature_(cost_.hessian.diagonal().maxCoeff()),
      set_(cost_.hessian),
      point_(VectorXd::Zero(cost_.linear.size())) {}

std::size_t DualSolver::add_row(const Halfspace& row, std::size_t group) {
  if (group != kNone && penalty_ < kInfinity) {
    keys_.resize(std::max(keys_.size(), group + 1), kNone);
    if (keys_[group] == kNone) {
      keys_[group] = rows_.size();
      normals_.resize(normals_.size() + point_.size());
      rows_.push_back({0, 0, group});
    }
  }
  normals_.insert(normals_.end(), row.normal.begin(), row.normal.end());
  rows_.push_back({row.limit, row.normal.norm(), group});
  return rows_.size() - 1;
}

void DualSolver::remove_group(std::size_t group) {
  for (Row& row : rows_) row.is_removed = row.is_removed || row.group == group;
  for (std::size_t k = active_.size(); k-- > 0;) {
    if (rows_[active_[k].row].is_removed) deactivate(k);
  }
}

DualSolver::Prices DualSolver::prices() const {
  Prices sums;
  for (const Active& active : active_) sums[rows_[active.row].group] += active.multiplier;
  sums.erase(kNone);
  return sums;
}

std::map<std::size_t, double> DualSolver::multipliers() const {
  std::map<std::size_t, double> by_row;
  for (const Active& active : active_) by_row[active.row] = active.multiplier;
  return by_row;
}

Eigen::Map<const VectorXd> DualSolver::normal(std::size_t row) const {
  return {&normals_[row * point_.size()], point_.size()};
}

bool DualSolver::is_soft(std::size_t row) const { return rows_[row].group < keys_.size(); }

std::size_t DualSolver::key_of(std::size_t row) const { return keys_[rows_[row].group]; }

Halfspace DualSolver::less_key(std::size_t row) const {
  if (!is_soft(row)) return {normal(row), rows_[row].limit};
  return {normal(row) - normal(key_of(row)), rows_[row].limit - rows_[key_of(row)].limit};
}

/// The distance by which the point is outside, or 0 if that is only rounding error.
double DualSolver::violation(std::size_t row) const {
  const Row& own = rows_[row];
  if (own.is_active || own.is_removed || (is_soft(row) && key_of(row) == row)) return 0;
  const auto excess_of = [&](std::size_t i) { return normal(i).dot(point_) - rows_[i].limit; };
  const auto size_of = [&](std::size_t i) {
    return normal(i).cwiseAbs().dot(point_.cwiseAbs()) + std::abs(rows_[i].limit);
  };
  const double excess = excess_of(row) - (is_soft(row) ? excess_of(key_of(row)) : 0);
  if (excess <= own.excused) return 0;
  const double size = size_of(row) + (is_soft(row) ? size_of(key_of(row)) : 0);
  const double norm = own.norm + (is_soft(row) ? rows_[key_of(row)].norm : 0);
  return excess > kNoise * (size + 0.01 * norm * largest(point_)) ? excess / norm : 0;
}

VectorXd DualSolver::curved(const VectorXd& x) const {
  if (curvature_ == 0) return VectorXd::Zero(x.size());
  return cost_.hessian * x;
}

/// The rounding error of the cost's gradient at the point. No H_ij exceeds sqrt(H_ii H_jj).
double DualSolver::slope_noise() const {
  const double bend = cost_.hessian.diagonal().cwiseSqrt().dot(point_.cwiseAbs());
  return kNoise * (gradient_size_ + std::sqrt(curvature_) * bend);
}

void DualSolver::sum_gradient() {
  gradient_ = cost_.linear;
  gradient_size_ = gradient_.norm();
  for (const std::size_t key : keys_) {
    if (key == kNone) continue;
    gradient_ += penalty_ * normal(key);
    gradient_size_ += penalty_ * rows_[key].norm;
  }
}

void DualSolver::activate(std::size_t row, double multiplier) {
  Halfspace side = less_key(row);
  const double norm = side.normal.norm();
  set_.add(side.normal);
  active_.push_back({row, std::move(side), norm, multiplier});
  rows_[row].is_active = true;
}

void DualSolver::deactivate(std::size_t position) {
  rows_[active_[position].row].is_active = false;
  set_.remove(position);
  active_.erase(active_.begin() + position);
}

void DualSolver::set_key(std::size_t row) {
  gradient_ += penalty_ * less_key(row).normal;
  gradient_size_ = std::max(gradient_size_, penalty_ * rows_[row].norm);
  keys_[rows_[row].group] = row;
}

/// Lets go of a group's key, for one of its active rows. The others are restated against that.
void DualSolver::replace_key(std::size_t group) {
  std::vector<std::pair<std::size_t, double>> members;
  for (std::size_t k = active_.size(); k-- > 0;) {
    if (rows_[active_[k].row].group != group) continue;
    members.emplace_back(active_[k].row, active_[k].multiplier);
    deactivate(k);
  }
  set_key(members.back().first);
  members.pop_back();
  for (const auto& [row, multiplier] : members) activate(row, multiplier);
}

/// Puts the point at the optimum on the active rows, afresh so that no error builds up, and
/// returns their multipliers. The stored ones are cut at 0.
VectorXd DualSolver::settle() {
  const auto project = [&] {
    VectorXd gaps(active_.size());
    for (std::size_t k = 0; k < active_.size(); ++k) {
      gaps(k) = active_[k].side.limit - active_[k].side.normal.dot(point_);
    }
    point_ += set_.step_onto(gaps);
  };
  const auto slope = [&]() -> VectorXd { return gradient_ + curved(point_); };
  point_ = centre_;
  project();
  // On a face of optima the slope is noise, which dividing by the ridge would magnify.
  const VectorXd free_slope = set_.free_part(slope());
  if (free_slope.norm() > slope_noise()) point_ += set_.descent(free_slope);
  project();
  VectorXd multipliers = set_.multipliers(slope() + ridge_ * (point_ - centre_));
  for (std::size_t k = 0; k < active_.size(); ++k) {
    active_[k].multiplier = std::max(0.0, multipliers(k));
  }
  return multipliers;
}

/// Makes the last working set a valid start for the present cost and rows.
void DualSolver::drop_wrong_multipliers() {
  for (;;) {
    const VectorXd multipliers = settle();
    double worst = -slope_noise();
    std::size_t position = kNone;
    for (std::size_t k = 0; k < active_.size(); ++k) {
      if (multipliers(k) * active_[k].norm >= worst) continue;
      worst = multipliers(k) * active_[k].norm;
      position = k;
    }
    if (position != kNone) {
      deactivate(position);
      continue;
    }
    const Prices sums = prices();
    const auto overpaid = std::find_if(sums.begin(), sums.end(), [&](const auto& price) {
      return price.second > penalty_ * (1 + kSettled);
    });
    if (overpaid == sums.end()) return;
    replace_key(overpaid->first);
  }
}

DualSolver::Block DualSolver::first_block(const VectorXd& rates, std::size_t row,
                                          double multiplier) const {
  Block block;
  double least_rate = rows_[row].norm;
  for (std::size_t k = 0; k < active_.size(); ++k) {
    least_rate = std::max(least_rate, std::abs(rates(k)) * active_[k].norm);
  }
  least_rate *= kLeastPivot;
  struct Budget {
    double spent = 0;
    double rate = 0;
    double norm = 0;
  };
  std::map<std::size_t, Budget> budgets;
  if (is_soft(row)) budgets[rows_[row].group] = {multiplier, 1, kInfinity};
  double pivot = 0;
  for (std::size_t k = 0; k < active_.size(); ++k) {
    const Active& active = active_[k];
    if (is_soft(active.row)) {
      Budget& budget = budgets[rows_[active.row].group];
      budget = {budget.spent + active.multiplier, budget.rate + rates(k),
                std::max(budget.norm, active.norm)};
    }
    const double fall = -rates(k) * active.norm;
    if (fall <= least_rate) continue;
    const double step = active.multiplier / -rates(k);
    if (step < block.step || (step == block.step && fall > pivot)) {
      block = {.step = step, .position = k};
      pivot = fall;
    }
  }
  for (const auto& [group, budget] : budgets) {
    if (budget.rate <= kLeastPivot || budget.rate * budget.norm <= least_rate) continue;
    const double step = std::max(0.0, penalty_ - budget.spent) / budget.rate;
    if (step < block.step) block = {.step = step, .group = group};
  }
  return block;
}

/// A row that is a combination of the active ones inherits their rounding errors. If those explain
/// its violation, it is passed over from now on.
bool DualSolver::excuse(std::size_t row, const VectorXd& rates) {
  const Halfspace side = less_key(row);
  const VectorXd sizes = point_.cwiseAbs().array() + 0.01 * largest(point_);
  double size = side.normal.cwiseAbs().dot(sizes) + std::abs(side.limit);
  for (std::size_t k = 0; k < active_.size(); ++k) {
    size += std::abs(rates(k)) * active_[k].side.normal.cwiseAbs().dot(sizes);
  }
  const double excess = side.normal.dot(point_) - side.limit;
  if (excess > 10 * kNoise * size) return false;
  rows_[row].excused = 2 * excess;
  return true;
}

/// Raises the multiplier of a violated row until it holds. False if it never can.
bool DualSolver::bring_in(std::size_t row) {
  for (double multiplier = 0;;) {
    const Halfspace side = less_key(row);
    const VectorXd free = set_.free_part(side.normal);
    const bool is_dependent = free.norm() <= kLeastPivot * side.normal.norm();
    const VectorXd direction = is_dependent ? VectorXd::Zero(point_.size()) : set_.descent(free);
    const VectorXd rates = set_.multipliers(side.normal + curved(direction));
    if (is_dependent && multiplier == 0 && excuse(row, rates)) return true;
    const double excess = std::max(0.0, side.normal.dot(point_) - side.limit);
    const Block block = first_block(rates, row, multiplier);
    if (!is_dependent && excess <= block.step * std::abs(side.normal.dot(direction))) {
      activate(row, 0);
      return true;
    }
    if (block.step == kInfinity) {
      conflict_ = {rows_[row].group};
      for (std::size_t k = 0; k < active_.size(); ++k) {
        if (rates(k) * active_[k].norm > kLeastPivot * rows_[row].norm) {
          conflict_.push_back(rows_[active_[k].row].group);
        }
      }
      std::erase(conflict_, kNone);
      return false;
    }
    point_ += block.step * direction;
    multiplier += block.step;
    for (std::size_t k = 0; k < active_.size(); ++k) {
      active_[k].multiplier = std::max(0.0, active_[k].multiplier + block.step * rates(k));
    }
    if (block.position != kNone) {
      deactivate(block.position);
    } else if (block.group != rows_[row].group || prices().contains(block.group)) {
      replace_key(block.group);
    } else {
      set_key(row);
      return true;
    }
  }
}

DualSolver::Outcome DualSolver::restore_feasibility(Context& context) {
  const std::size_t max_steps = 10'000 + 100 * (rows_.size() + point_.size());
  for (std::size_t steps = 0; steps < max_steps;) {
    std::vector<std::pair<double, std::size_t>> outside;
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      if (const double distance = violation(row); distance > 0)
        outside.emplace_back(-distance, row);
    }
    if (outside.empty()) return Outcome::optimal;
    // Where a pass over the rows costs far more than a step, it serves several.
    const std::size_t batch = std::min(outside.size(), 1 + rows_.size() / (16 * point_.size()));
    std::partial_sort(outside.begin(), outside.begin() + batch, outside.end());
    for (const auto& [distance, row] : std::span(outside).first(batch)) {
      if (violation(row) == 0) continue;
      context.check_interrupt();
      if (!bring_in(row)) return Outcome::infeasible;
      settle();
      ++steps;
    }
  }
  return Outcome::inexact;
}

DualSolver::Outcome DualSolver::solve(Context& context) {
  sum_gradient();
  const double size = std::max(gradient_size_, curvature_);
  ridge_ = kFirstRidge * (size > 0 ? size : 1);
  centre_ = VectorXd::Zero(point_.size());
  for (int round = 0; round < kMaxCentres; ++round) {
    for (Row& row : rows_) row.excused = 0;
    set_.set_ridge(ridge_);
    drop_wrong_multipliers();
    const Outcome outcome = restore_feasibility(context);
    if (!point_.allFinite()) fail("the solver overflowed; state the program in more even units");
    if (outcome != Outcome::optimal) return outcome;
    const double move = largest(point_ - centre_);
    if (move <= kSettled * largest(point_) || (round > 0 && ridge_ * move <= slope_noise())) {
      // Far along a flat direction of H, rounding hides the slope: stopping there proves nothing.
      const bool is_lost = largest(point_) > 1e6 && slope_noise() > 1e-5 * gradient_size_;
      return is_lost ? Outcome::inexact : outcome;
    }
    centre_ = point_;
    if (round > 0) ridge_ = std::max(ridge_ / 10, kLeastRidge * curvature_);
    sum_gradient();
  }
  return Outcome::inexact;
}

}  // namespace riskcert::programs
