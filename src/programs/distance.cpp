#include "programs/distance.hpp"

#include <algorithm>
#include <cmath>

#include "core/random.hpp"
#include "programs/incremental_solver.hpp"
#include "riskcert/option_records.hpp"

namespace riskcert::programs {
namespace {

using Wide = long double;
using Values = std::span<const double>;

/// Covers the rounding of sums of up to 1e8 positive terms, and of the steps after them.
constexpr Wide kRoundUp = 1 + 1e-7L;

/// A sum of products of at most three doubles, and a bound on its rounding error.
struct Enclosure {
  Wide value = 0;
  Wide size = 0;
  Wide count = 0;

  void add(Wide term) {
    value += term;
    size += std::abs(term);
    ++count;
  }
  [[nodiscard]] Wide error() const {
    return (count + 4) * std::numeric_limits<Wide>::epsilon() * size;
  }
};

Enclosure residual_of(const Sum& sum, Values values, Values cells) {
  Enclosure residual;
  for (const Term& term : sum) {
    residual.add(Wide{term.coefficient} * factor(values, term.variable) *
                 factor(cells, term.column));
  }
  return residual;
}

void add_normal(const Sum& sum, Values cells, Wide weight, std::vector<Enclosure>& total) {
  for (const Term& term : sum) {
    if (term.variable == kNone) continue;
    total[term.variable].add(weight * term.coefficient * factor(cells, term.column));
  }
}

/// Distances are measured in x_j * weights_j, where the Hessian is at least `modulus` I.
struct Norm {
  VectorXd weights;
  double modulus = 0;
};

/// The modulus is 0 if the cost is not provably strictly convex. A Cholesky factorisation that
/// ends is exact for a matrix within (n + 1) eps trace (Higham, Accuracy and Stability, Thm 10.3).
Norm metric_of(const Program::Form& form) {
  const SparseMatrix hessian = quadratic_of(form.cost, form.variables.size()).hessian;
  const VectorXd diagonal = hessian.diagonal();
  if (diagonal.minCoeff() < 1e-100) return {};
  const VectorXd weights =
      diagonal.unaryExpr([](double entry) { return std::ldexp(1, std::ilogb(entry) / 2); });
  const double trace = diagonal.cwiseQuotient(weights.cwiseAbs2()).sum();
  const double error = 0x1p-50 * static_cast<double>(hessian.rows() + 2) * trace;
  for (double modulus = 1; modulus > error;) {
    modulus /= 4;
    if (is_definite(hessian, weights.cwiseInverse(), -(modulus + error))) return {weights, modulus};
  }
  return {};
}

/// Calls visit(sum, cells, index) for the fixed constraints, then those of each scenario. `index`
/// counts the program's constraints.
template <class Visit>
void for_each_constraint(const Problem& problem, Context& context, const Visit& visit) {
  const std::size_t fixed = problem.form.fixed.size();
  for (std::size_t i = 0; i < fixed; ++i) visit(problem.form.fixed[i], Values{}, i);
  for (std::size_t row = 0; row < problem.cells.rows(); ++row) {
    if (row % 1024 == 0) context.check_interrupt();
    for (std::size_t i = 0; i < problem.form.uncertain.size(); ++i) {
      visit(problem.form.uncertain[i], problem.cells.row(row).values, fixed + i);
    }
  }
}

/// The program with each constraint drawn in by `share` of the size of its terms.
Program::Form drawn_in(const Problem& problem, Values values, double share, Context& context) {
  Program::Form form = problem.form;
  std::vector<double> sizes(form.fixed.size() + form.uncertain.size());
  for_each_constraint(problem, context, [&](const Sum& sum, Values cells, std::size_t i) {
    sizes[i] = std::max(sizes[i], static_cast<double>(residual_of(sum, values, cells).size));
  });
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    Sum& sum = i < form.fixed.size() ? form.fixed[i] : form.uncertain[i - form.fixed.size()];
    sum.push_back({.coefficient = share * sizes[i]});
  }
  return form;
}

/// At least g, at the solver's point. It must have been given the scenarios in their order.
Wide duality_gap(const Problem& problem, const IncrementalSolver& incremental, const Norm& metric) {
  const Program::Form& form = problem.form;
  const Values point = incremental.values();
  std::vector<Enclosure> slopes(point.size());
  for (const Term& term : form.cost) {
    for (const auto& [j, other] : {std::pair(term.variable, term.second_variable),
                                   std::pair(term.second_variable, term.variable)}) {
      if (j != kNone) slopes[j].add(Wide{term.coefficient} * factor(point, other));
    }
  }
  Wide gap = 0;
  for (const auto& [origin, multiplier] : incremental.multipliers()) {
    const bool is_fixed = origin.place == kNone;
    const Sum& sum = (is_fixed ? form.fixed : form.uncertain)[origin.constraint];
    const Values cells = is_fixed ? Values{} : problem.cells.row(origin.place).values;
    const Enclosure residual = residual_of(sum, point, cells);
    gap += multiplier * (residual.error() - residual.value);
    add_normal(sum, cells, multiplier, slopes);
  }
  for (std::size_t j = 0; j < point.size(); ++j) {
    const auto left_over = [&](Wide slope) {
      return slope * slope / (2 * Wide{metric.modulus} * metric.weights(j) * metric.weights(j));
    };
    // A bound on the variable can take the slope as its multiplier.
    const Wide slope = std::abs(slopes[j].value);
    const double room = slopes[j].value > 0 ? point[j] - form.lower[j] : form.upper[j] - point[j];
    const Wide error = slopes[j].error();
    const Wide without_bound = left_over(slope + error);
    gap +=
        room < kInfinity ? std::min(without_bound, slope * room + left_over(error)) : without_bound;
  }
  return gap * kRoundUp;
}

/// r, if drawing the constraints in by `share` gives a point that is surely feasible.
std::optional<Wide> distance_to_optimum(const Problem& problem, Values values, const Norm& metric,
                                        double share, Context& context) {
  const Program::Form form = drawn_in(problem, values, share, context);
  const SolveOptions exact{.tolerance = 0, .box = problem.options.box};
  IncrementalSolver incremental(form, problem.cells, exact, kInfinity, context);
  try {
    incremental.solve(first_indices(problem.cells.rows()));
  } catch (const Infeasible&) {
    return std::nullopt;
  }
  bool is_feasible = true;
  for_each_constraint(problem, context, [&](const Sum& sum, Values cells, std::size_t /*index*/) {
    const Enclosure residual = residual_of(sum, incremental.values(), cells);
    is_feasible = is_feasible && residual.value + residual.error() <= 0;
  });
  if (!is_feasible) return std::nullopt;
  Wide squares = 0;
  for (std::size_t j = 0; j < values.size(); ++j) {
    const Wide step = (Wide{values[j]} - incremental.values()[j]) * metric.weights(j);
    squares += step * step;
  }
  return std::sqrt(squares) +
         std::sqrt(2 * duality_gap(problem, incremental, metric) / metric.modulus);
}

/// Widens `distance` by A, and counts.
Proximity proximity_within(const Problem& problem, Values values, const Norm& metric, Wide distance,
                           Context& context) {
  Wide most_squares = 0;
  std::vector<Enclosure> normal;
  for_each_constraint(problem, context, [&](const Sum& sum, Values cells, std::size_t /*index*/) {
    if (cells.empty()) return;
    normal.assign(values.size(), {});
    add_normal(sum, cells, 1, normal);
    Wide squares = 0;
    for (std::size_t j = 0; j < values.size(); ++j) {
      const Wide entry = (std::abs(normal[j].value) + normal[j].error()) / metric.weights(j);
      squares += entry * entry;
    }
    most_squares = std::max(most_squares, squares);
  });
  const auto tolerance = static_cast<double>(distance * std::sqrt(most_squares) * kRoundUp);

  const std::vector<Sum>& sums = problem.form.uncertain;
  std::size_t near = 0;
  for (std::size_t row = 0; row < problem.cells.rows() && near < values.size(); ++row) {
    near += static_cast<std::size_t>(std::any_of(sums.begin(), sums.end(), [&](const Sum& sum) {
      const Enclosure residual = residual_of(sum, values, problem.cells.row(row).values);
      return residual.value + residual.error() >= -tolerance;
    }));
  }
  const bool do_norms_vary = std::ranges::any_of(sums, has_uncertain_normal);
  return {tolerance, std::min(problem.cells.rows(), near + (do_norms_vary ? 1 : 0))};
}

}  // namespace

void check_scenario_method(const Program::Form& form, const SolveOptions& options) {
  const auto require = [](bool holds, const Message& need) {
    if (holds) return;
    fail(option::method("scenario"), " needs ", need,
         ". Leave it out: pick-to-learn certifies any program");
  };
  require(metric_of(form).modulus > 0, "a cost that is strictly convex in every variable");
  require(!form.has_equality, "a program without equalities");
  require(options.penalties.empty() && options.discard == 0, "hard constraints, none discarded");
  require(options.protocol.pilot.value_or(0) == 0, Message("no ", option::pilot));
}

std::optional<Proximity> prove_proximity(const Problem& problem, Values values, Context& context) {
  const Norm metric = metric_of(problem.form);
  for (const double share : {1e-12, 1e-10, 1e-8}) {
    if (const auto distance = distance_to_optimum(problem, values, metric, share, context)) {
      return proximity_within(problem, values, metric, *distance, context);
    }
  }
  return std::nullopt;
}

}  // namespace riskcert::programs
