#include "programs/incremental_solver.hpp"

#include <algorithm>
#include <cmath>

#include "programs/scaling.hpp"
#include "programs/scenarios.hpp"

namespace riskcert::programs {

IncrementalSolver::IncrementalSolver(const Program::Form& form, const Matrix& cells,
                                     const SolveOptions& options, double penalty, Context& context)
    : form_(&form), cells_(&cells), options_(&options), penalty_(penalty), context_(&context) {}

double IncrementalSolver::lowest(std::size_t j) const {
  if (form_->lower[j] > -kInfinity) return form_->lower[j];
  return std::min(form_->upper[j], 0.0) - options_->box;
}

double IncrementalSolver::highest(std::size_t j) const {
  if (form_->upper[j] < kInfinity) return form_->upper[j];
  return std::max(form_->lower[j], 0.0) + options_->box;
}

std::optional<std::size_t> IncrementalSolver::variable_on_box() const {
  for (std::size_t j = 0; j < values_.size(); ++j) {
    const double near = 1e-9 * options_->box;
    if ((form_->lower[j] == -kInfinity && values_[j] <= lowest(j) + near) ||
        (form_->upper[j] == kInfinity && values_[j] >= highest(j) - near)) {
      return j;
    }
  }
  return std::nullopt;
}

/// Sets up the solver with the fixed constraints, in units that suit them and the first scenarios.
void IncrementalSolver::start(Rows rows) {
  constexpr std::size_t kSampledRows = 256;
  const std::size_t variables = form_->variables.size();
  std::vector<Halfspace> sample;
  for (const Sum& sum : form_->fixed) sample.push_back(halfspace_of(sum, {}));
  for (const Sum& sum : form_->equalities) sample.push_back(halfspace_of(sum, {}));
  const std::size_t certain = sample.size();
  for (const std::size_t row : rows) {
    if (sample.size() >= certain + kSampledRows) break;
    for (const Sum& sum : form_->uncertain) {
      sample.push_back(halfspace_of(sum, cells_->row(row).values));
    }
  }
  // In the choice of units, an equality weighs as its two sides would.
  for (const Sum& sum : form_->equalities) sample.push_back(halfspace_of(sum, {}));
  Quadratic cost = quadratic_of(form_->cost, variables);
  units_ = balanced_units(sample, cost);
  cost.linear = cost.linear.cwiseProduct(units_);
  cost.hessian = units_.asDiagonal() * cost.hessian * units_.asDiagonal();
  sample.resize(certain);
  for (Halfspace& row : sample) row = in_units(std::move(row));
  watch_for_rays(cost, sample);
  solver_.emplace(std::move(cost), penalty_, *context_);
  for (std::size_t j = 0; j < variables; ++j) {
    solver_->add_row(in_units({{{j, -1}}, -lowest(j)}));
    solver_->add_row(in_units({{{j, 1}}, highest(j)}));
  }
  for (std::size_t i = 0; i < form_->fixed.size(); ++i) add(sample[i], {kNone, i});
  for (std::size_t i = form_->fixed.size(); i < certain; ++i) solver_->add_equality(sample[i]);
  given_.resize(form_->uncertain.size());
}

/// `certain` holds the fixed inequalities, and then the equalities.
void IncrementalSolver::watch_for_rays(const Quadratic& cost, std::span<const Halfspace> certain) {
  if (cost.hessian.nonZeros() == 0 || cost.linear.isZero(0)) return;
  const VectorXd diagonal = cost.hessian.diagonal();
  if (diagonal.minCoeff() > 0 &&
      is_definite(cost.hessian, diagonal.cwiseSqrt().cwiseInverse(), -1e-12))
    return;
  VectorXd lower(diagonal.size());
  VectorXd upper(diagonal.size());
  for (Index j = 0; j < diagonal.size(); ++j) {
    lower(j) = form_->lower[j] == -kInfinity ? -1 : 0;
    upper(j) = form_->upper[j] == kInfinity ? 1 : 0;
  }
  if (lower == upper) return;
  rays_.emplace(cost, lower, upper, penalty_, *context_);
  for (const Halfspace& row : certain.first(form_->fixed.size())) rays_->add_row(row.normal, kNone);
  for (const Halfspace& row : certain.subspan(form_->fixed.size())) rays_->add_equality(row.normal);
  if (!rays_->find()) rays_.reset();
}

Halfspace IncrementalSolver::in_units(Halfspace row) const {
  for (auto& [j, value] : row.normal) value *= units_(j);
  return row;
}

void IncrementalSolver::add(const Halfspace& row, Origin origin) {
  origins_.resize(solver_->add_row(row, origin.place));
  origins_.push_back(origin);
}

void IncrementalSolver::hand_over(Rows rows, Origin origin) {
  const Sum& sum = form_->uncertain[origin.constraint];
  const Halfspace row = in_units(halfspace_of(sum, cells_->row(rows[origin.place]).values));
  add(row, origin);
  if (rays_) rays_->add_row(row.normal, origin.place);
  is_handled_[origin.place * form_->uncertain.size() + origin.constraint] = true;
  ++given_[origin.constraint];
}

void IncrementalSolver::solve(Rows rows) {
  if (!solver_) start(rows);
  const std::size_t known = is_handled_.size();
  is_handled_.resize(rows.size() * form_->uncertain.size());
  // New scenarios are judged by the last decision, so that needs no second solve.
  if (known > 0 && known < is_handled_.size()) add_violated(rows, known / form_->uncertain.size());
  add_successors(rows);
  do {
    resolve(rows);
  } while (add_violated(rows, 0));
}

void IncrementalSolver::resolve(Rows rows) {
  DualSolver::Outcome outcome{};
  while ((outcome = solver_->solve()) == DualSolver::Outcome::infeasible) {
    std::vector<std::size_t> conflict = solver_->conflict();
    if (conflict.empty() || discarded_.size() >= options_->discard) {
      for (std::size_t& place : conflict) place = rows[place];
      throw Infeasible{std::move(conflict)};
    }
    // An outlier is part of one conflict after another.
    for (const std::size_t place : conflict) ++blame_[place];
    discard(*std::max_element(conflict.begin(), conflict.end(),
                              [&](std::size_t a, std::size_t b) { return blame_[a] < blame_[b]; }));
  }
  has_converged_ = outcome == DualSolver::Outcome::optimal;
  VectorXd point = solver_->point();
  // On the box, the decision violates any scenario that would stop it.
  if (const std::optional<VectorXd> ray = rays_ ? rays_->find() : std::nullopt) {
    point += way_to_box(point, *ray) * *ray;
  }
  read_values(point);
}

double IncrementalSolver::way_to_box(const VectorXd& point, const VectorXd& ray) const {
  double way = kInfinity;
  for (Index j = 0; j < ray.size(); ++j) {
    if (std::abs(ray(j)) < 1e-9) continue;
    way = std::min(way, ((ray(j) > 0 ? highest(j) : lowest(j)) / units_(j) - point(j)) / ray(j));
  }
  return way < kInfinity ? way : 0;
}

/// A value that is within rounding error of 0 or a bound is put exactly there.
void IncrementalSolver::read_values(const VectorXd& point) {
  const double noise = 1e-15 * point.lpNorm<Eigen::Infinity>();
  values_.resize(point.size());
  for (std::size_t j = 0; j < values_.size(); ++j) {
    values_[j] = std::clamp(point(j) * units_(j), lowest(j), highest(j));
    for (const double exact : {0.0, lowest(j), highest(j)}) {
      const bool is_allowed = exact >= lowest(j) && exact <= highest(j);
      if (is_allowed && std::abs(values_[j] - exact) <= noise * units_(j)) values_[j] = exact;
    }
  }
}

/// Constraint generation: the solver gets the worst of the constraints that it has not seen, from
/// the scenarios at `first` and later places. It gets more at a time as it needs more.
bool IncrementalSolver::add_violated(Rows rows, std::size_t first) {
  const Residuals residuals(*form_, values_);
  const std::size_t count = form_->uncertain.size();
  const double negligible = options_->tolerance / 1000;
  constexpr std::size_t kFirstBatch = 32;
  const bool is_soft = penalty_ < kInfinity;
  // By constraint, the places that fail it. A soft scenario pays for its worst constraint alone.
  std::vector<std::vector<std::pair<double, std::size_t>>> failing(count);
  for (std::size_t place = first; place < rows.size(); ++place) {
    const std::span<const double> cells = cells_->row(rows[place]).values;
    const double worst = residuals.worst(cells);
    for (std::size_t i = 0; i < count && worst > negligible; ++i) {
      const double residual = residuals.of(i, cells);
      if (residual <= negligible || (is_soft && residual < worst)) continue;
      if (!is_handled_[place * count + i]) failing[i].emplace_back(-residual, place);
    }
  }
  const std::size_t before = origins_.size();
  for (std::size_t i = 0; i < count; ++i) {
    if (failing[i].empty()) continue;
    const bool is_worst_enough = !is_soft && !has_uncertain_normal(form_->uncertain[i]);
    const std::size_t width =
        std::min({form_->uncertain[i].size(), values_.size() / count, kFirstBatch});
    const std::size_t batch =
        is_worst_enough ? 1 : std::min(failing[i].size(), 1 + width + given_[i] / 4);
    std::partial_sort(failing[i].begin(), failing[i].begin() + batch, failing[i].end());
    for (std::size_t k = 0; k < batch; ++k) hand_over(rows, {failing[i][k].second, i});
  }
  return origins_.size() > before;
}

/// Where a discarded scenario held a constraint, the next tightest one stops the decision early.
void IncrementalSolver::add_successors(Rows rows) {
  if (vacated_.empty()) return;
  const Residuals residuals(*form_, values_);
  for (const std::size_t i : std::exchange(vacated_, {})) {
    std::pair tightest(-kInfinity, kNone);
    for (std::size_t place = 0; place < rows.size(); ++place) {
      if (is_handled_[place * form_->uncertain.size() + i]) continue;
      tightest = std::max(tightest, {residuals.of(i, cells_->row(rows[place]).values), place});
    }
    if (tightest.second != kNone) hand_over(rows, {tightest.second, i});
  }
}

std::vector<std::size_t> IncrementalSolver::binding() const {
  const DualSolver::Prices prices = solver_->prices();
  std::vector<std::size_t> places;
  for (const auto& [place, price] : prices) places.push_back(place);
  std::stable_sort(places.begin(), places.end(),
                   [&](std::size_t a, std::size_t b) { return prices.at(a) > prices.at(b); });
  return places;
}

std::vector<std::pair<IncrementalSolver::Origin, double>> IncrementalSolver::multipliers() const {
  std::vector<std::pair<Origin, double>> list;
  for (const auto& [row, multiplier] : solver_->multipliers()) {
    if (row < origins_.size() && origins_[row].constraint != kNone)
      list.emplace_back(origins_[row], multiplier);
  }
  return list;
}

void IncrementalSolver::discard(std::size_t place) {
  const std::size_t count = form_->uncertain.size();
  std::fill_n(is_handled_.begin() + place * count, count, true);
  for (const auto& [origin, multiplier] : multipliers()) {
    if (origin.place == place) vacated_.push_back(origin.constraint);
  }
  solver_->remove_group(place);
  if (rays_) rays_->remove_group(place);
  discarded_.push_back(place);
}

}  // namespace riskcert::programs
