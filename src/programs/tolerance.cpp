#include "programs/tolerance.hpp"

#include <algorithm>
#include <cmath>

#include "riskcert/option_records.hpp"
#include "riskcert/rounding.hpp"
#include "table/samples.hpp"

namespace riskcert::programs {
namespace {

constexpr std::size_t kSizedRows = 100;
// A tolerance, as a share of a constraint's size: one that hides violations, one that is worth
// scaling, what a scaled one aims for, the least that it may be, and one that is lost in rounding.
constexpr double kCoarse = 1e-3;
constexpr double kRough = 1e-4;
constexpr double kUsual = 1e-7;
constexpr double kFinest = 1e-13;
constexpr double kRoundingNoise = 1e-15;

/// Of some sizes, leaving out those that are 0.
struct SizeRange {
  double least = HUGE_VAL;
  double most = 0;

  explicit SizeRange(const std::vector<double>& sizes) {
    for (const double size : sizes) {
      if (size > 0) least = std::min(least, size);
      most = std::max(most, size);
    }
  }
  [[nodiscard]] bool finds_coarse(double tolerance) const { return tolerance > kCoarse * least; }
  [[nodiscard]] bool finds_rough(double tolerance) const { return tolerance > kRough * least; }
  [[nodiscard]] bool finds_fine(double tolerance) const {
    return tolerance < kRoundingNoise * most;
  }
};

std::vector<std::size_t> some_of(Rows rows) {
  std::vector<std::size_t> sample = evenly_spaced(rows.size(), kSizedRows);
  for (std::size_t& row : sample) row = rows[row];
  return sample;
}

/// The sizes that are known without a decision: of each column, and each constraint's constants.
SizeRange given_sizes(const Instance& instance, Rows rows) {
  const Instance::Facts& facts = instance.facts();
  std::vector<double> sizes = column_sizes(facts.cells, rows);
  if (!facts.is_dear) {
    for (const double size : instance.sizes(std::vector<double>(facts.variables.size()), rows))
      sizes.push_back(size);
  }
  return SizeRange(sizes);
}

/// Zeros, if the pilot has no bounded optimum.
std::vector<double> pilot_decision(const Instance& instance, Rows rows, SolveOptions options,
                                   Context& context) {
  options.tolerance = 0;
  const std::unique_ptr<Solver> solver = instance.start(options, std::nullopt, context);
  std::vector<double> zeros(instance.facts().variables.size());
  try {
    solver->solve(rows);
  } catch (const Infeasible&) {
    return zeros;
  }
  const ProgramSolution& solution = solver->solution();
  return solution.variable_on_box || solution.values.empty() ? zeros : solution.values;
}

double power_of_ten_near(double value) {
  return parse_number(concat("1e", std::lround(std::log10(value)))).value();
}

}  // namespace

std::vector<double> column_sizes(const Matrix& cells, Rows rows) {
  std::vector<double> sizes(cells.columns());
  for (const std::size_t row : rows) {
    for (std::size_t j = 0; j < sizes.size(); ++j)
      sizes[j] = std::max(sizes[j], std::abs(cells.row(row).values[j]));
  }
  return sizes;
}

void scale_tolerance(const Instance& instance, const Pilot& pilot, SolveOptions& options,
                     Context& context) {
  const double usual = SolveOptions{}.tolerance;
  options.is_tolerance_given = options.is_tolerance_given || options.tolerance != usual;
  if (options.is_tolerance_given || pilot.rows().empty()) return;
  const std::vector<std::size_t> rows = some_of(pilot.rows());
  const SizeRange given = given_sizes(instance, rows);
  if (!given.finds_rough(usual) && !given.finds_fine(usual)) return;
  const SizeRange sizes(
      instance.sizes(pilot_decision(instance, pilot.rows(), options, context), rows));
  const double finest = kFinest * sizes.most;
  if (sizes.finds_rough(usual)) {
    // Other solvers have absolute tolerances of their own, so `check_tolerance` refuses them.
    if (instance.facts().is_dear || !given.finds_rough(usual)) return;
    options.tolerance = std::min(usual, power_of_ten_near(std::max(kUsual * sizes.least, finest)));
  } else if (sizes.finds_fine(usual)) {
    options.tolerance = std::max(usual, power_of_ten_near(std::min(kUsual * sizes.least, finest)));
  }
}

void check_tolerance(const Instance& instance, const SolveOptions& options,
                     const ProgramDecision& decision, std::vector<Message>& warnings) {
  const std::vector<std::size_t> rows = evenly_spaced(instance.facts().cells.rows(), kSizedRows);
  SizeRange sizes(instance.sizes(decision.values, rows));
  const double tolerance = decision.tolerance;
  // Among ordinary numbers, one small constraint is one whose variables are all nearly 0.
  if (sizes.most > 0 && !given_sizes(instance, rows).finds_coarse(tolerance))
    sizes.least = sizes.most;
  const bool is_coarse = sizes.finds_coarse(tolerance);
  if (!is_coarse && !sizes.finds_fine(tolerance)) return;
  const Message cause("the tolerance ", figure(tolerance, 2), " is ", is_coarse ? "coarse" : "fine",
                      " beside a scenario constraint of size ",
                      figure(is_coarse ? sizes.least : sizes.most, 2));
  if (is_coarse && !options.is_tolerance_given) {
    fail(cause, ", and would hide its violations; state the program in units near 1",
         options.protocol.method == Method::scenario
             ? Message("; or use ", option::method("pick-to-learn"))
             : "",
         "; or say by ", option::tolerance, " how much a constraint may fail");
  }
  warnings.emplace_back(cause, "; set ", option::tolerance, " to about 1e-9 of that");
}

}  // namespace riskcert::programs
