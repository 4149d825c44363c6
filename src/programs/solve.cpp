#include <algorithm>
#include <cmath>

#include "core/options.hpp"
#include "data/cells.hpp"
#include "data/diagnostics.hpp"
#include "data/roles.hpp"
#include "data/split.hpp"
#include "programs/decide.hpp"
#include "programs/distance.hpp"
#include "programs/options.hpp"
#include "programs/scenarios.hpp"

namespace riskcert {
namespace programs {
namespace {

constexpr double kPickingPilot = 0.2;
constexpr double kHoldOutPilot = 0.5;

SolveOptions resolved(SolveOptions options, const Program::Form& form, std::size_t rows) {
  Protocol& protocol = options.protocol;
  check_protocol(protocol);
  check_limits(options);
  if (options.discard > 0 && !options.penalties.empty()) {
    fail(option::discard, " and ", option::penalty, " are two ways to give up scenarios; use one");
  }
  if (options.discard >= rows) {
    fail(option::discard, " is ", options.discard, ", but there are only ", rows, " scenarios");
  }
  if (protocol.candidates > bounds::kMaxSamples) {
    fail(option::candidates, " is ", protocol.candidates, ", but must be at most ",
         bounds::kMaxSamples);
  }
  protocol.method = protocol.method.value_or(Method::pick_to_learn);
  if (protocol.method == Method::scenario) {
    check_scenario_method(form, options);
    protocol.pilot = 0;
  }
  if (!protocol.pilot) {
    const bool is_hold_out = protocol.method == Method::hold_out;
    protocol.pilot = is_hold_out ? kHoldOutPilot : (rows >= 10 ? kPickingPilot : 0);
  }
  return options;
}

/// Replaces the count of picks by that of the scenario method.
void certify_by_distance(const Problem& problem, ProgramDecision& decision, Context& context,
                         std::vector<Message>& warnings) {
  const auto certificate_for = [&](std::size_t support) {
    const Protocol& protocol = problem.options.protocol;
    CompressionCount count{problem.cells.rows(), support};
    // There is no pilot, but no more scenarios than variables hold a hard program's optimum.
    if (protocol.bound == CompressionBound::tuned)
      count.expected_share =
          static_cast<double>(decision.values.size()) / static_cast<double>(count.samples);
    return summarise(protocol, {make_claim(subject_of("violation", decision.tolerance), count,
                                           Budget(protocol))});
  };
  const std::optional<Proximity> proximity = prove_proximity(problem, decision.values, context);
  if (!proximity) {
    decision.certificate = certificate_for(problem.cells.rows());
    warnings.emplace_back(
        option::method("scenario"),
        " found no decision that meets every constraint strictly; use pick-to-learn, with ",
        option::candidates("2"));
    return;
  }
  decision.tolerance = std::max(decision.tolerance, proximity->tolerance);
  decision.certificate = certificate_for(proximity->support);
}

/// Theorems 1 to 3 of the survey and Campi and Garatti's (2011), on all the scenarios.
std::vector<std::pair<std::string, Bound>> compare(const Problem& problem, const Decided& decided) {
  const ProgramDecision& decision = decided.decision;
  const std::size_t rows = problem.cells.rows();
  const std::size_t dimension = decision.values.size();
  const std::size_t support = decision.supporting.size();
  const std::size_t discarded = decision.discarded.size();
  const double beta = decision.certificate.bound_beta;
  struct Obstacle {
    bool is_present;
    const char* reason;
  };
  const Obstacle inexact{!decision.is_optimal, "the decision is not the optimum of all scenarios"};
  const Obstacle soft{decision.penalty.has_value(), "the constraints are soft"};
  const Obstacle discarding{discarded > 0, "scenarios were discarded"};
  const Obstacle degenerate{decided.touching + decision.violated.size() > support,
                            "more scenarios touch the decision than support it (degeneracy)"};
  const Obstacle kept{discarded == 0, "no scenario was discarded"};
  const Obstacle met{decision.violated.size() < discarded, "a discarded scenario is not violated"};
  const Obstacle few{rows < dimension + discarded, "there are too few scenarios"};

  std::vector<std::pair<std::string, Bound>> list;
  const auto add = [&](const char* name, std::initializer_list<Obstacle> obstacles, auto bound) {
    const auto* found = std::find_if(obstacles.begin(), obstacles.end(),
                                     [](const Obstacle& obstacle) { return obstacle.is_present; });
    list.emplace_back(name, found == obstacles.end() ? bound() : Bound{.reason = found->reason});
  };
  add("scenario-a-priori", {inexact, soft, discarding, few},
      [&] { return bounds::scenario_a_priori(rows, dimension, beta); });
  add("scenario-wait-and-judge", {inexact, soft, discarding, degenerate},
      [&] { return bounds::scenario_wait_and_judge(rows, support, beta); });
  add("scenario-two-sided", {inexact, discarding, degenerate},
      [&] { return bounds::scenario_two_sided(rows, support, beta); });
  add("scenario-discarding", {inexact, kept, met, few},
      [&] { return bounds::scenario_discarding(rows, dimension, discarded, beta); });
  return list;
}

Message unbounded_message(const Problem& problem, const Decided& decided) {
  const std::size_t j = decided.variable_on_box.value();
  const ProgramDecision& decision = decided.decision;
  return Message(
      "the program is unbounded",
      decision.penalty ? Message(" at ", option::penalty(concat(*decision.penalty))) : "", ": ",
      in_quotes(problem.form.variables[j]), " runs to ", decision.values[j],
      ", the edge of the box. Give it a ", decision.values[j] > 0 ? "\"max\"" : "\"min\"",
      " or a constraint", decision.penalty ? Message(", raise ", option::penalty) : "",
      decided.is_complete ? "" : Message(", raise ", option::pilot, " or ", option::max_picks),
      ", or raise ", option::box, " if such values are real");
}

void add_warnings(const Problem& problem, const Decided& decided, std::vector<Message>& list) {
  const auto warn = [&](const Message& message) {
    if (std::ranges::count(texts_of(list), message.text()) == 0) list.push_back(message);
  };
  if (!decided.has_converged) {
    warn(
        "the solver did not converge; the certificate holds, but the decision may not be optimal. "
        "If its values are huge, the program is probably unbounded");
  }
  const Residuals residuals(problem.form, decided.decision.values);
  double size = 0;
  for (std::size_t row = 0; row < problem.cells.rows(); ++row) {
    size = std::max(size, residuals.magnitude(problem.cells.row(row).values));
  }
  const double tolerance = decided.decision.tolerance;
  if (size > 0 && (tolerance > 1e-3 * size || tolerance < 1e-15 * size)) {
    warn(Message("the tolerance ", tolerance, " is ", tolerance > 1e-3 * size ? "coarse" : "fine",
                 " beside the terms of the scenario constraints; set ", option::tolerance,
                 " to about 1e-9 of ", "their size"));
  }
  for (const Column& column : problem.table.columns) {
    const std::vector<std::string>& names = problem.form.variables;
    if (std::find(names.begin(), names.end(), column.name) == names.end()) continue;
    warn(concat(in_quotes(column.name), " is a variable, so the column of that name is not used"));
  }
}

}  // namespace
}  // namespace programs

ProgramResult solve(const Program& program, const Table& scenarios, const SolveOptions& options,
                    const Control& control) {
  std::vector<Message> warnings;
  return solve(program, scenarios, options, control, warnings);
}

ProgramResult solve(const Program& program, const Table& scenarios, const SolveOptions& options,
                    const Control& control, std::vector<Message>& warnings) {
  const Stopwatch clock;
  if (has_units(scenarios) || options.protocol.block)
    fail("solve takes independent scenarios, without groups or blocks");
  const Matrix cells = programs::scenario_cells(program.form(), scenarios);
  ProgramResult result{.options = programs::resolved(options, program.form(), cells.rows()),
                       .variables = program.variables(),
                       .rows = cells.rows(),
                       .lines = scenarios.lines};
  std::vector<std::optional<double>> penalties(options.penalties.begin(), options.penalties.end());
  if (penalties.empty()) penalties.emplace_back();
  SolveOptions each = result.options;
  each.protocol.candidates *= penalties.size();
  Context context(control);
  const Table used{.cells = cells};
  const Pilot pilot =
      Split::by_values(used, false, each.protocol, context).draw(*each.protocol.pilot);
  check_certified_rows(pilot);

  const programs::Problem problem{program.form(), scenarios, cells, pilot, each};
  for (const std::optional<double>& penalty : penalties) {
    programs::Decided decided = programs::decide(problem, penalty, context);
    if (decided.variable_on_box) {
      warnings.push_back(programs::unbounded_message(problem, decided));
      continue;
    }
    if (each.protocol.method == Method::scenario) {
      programs::certify_by_distance(problem, decided.decision, context, warnings);
    }
    programs::add_warnings(problem, decided, warnings);
    decided.decision.comparison = programs::compare(problem, decided);
    result.sweep.push_back(std::move(decided.decision));
  }
  if (result.sweep.empty()) fail(warnings.back());
  for (Message& warning : diagnose_rows(used, context)) warnings.push_back(std::move(warning));
  result.decision = *std::min_element(result.sweep.begin(), result.sweep.end(),
                                      [](const ProgramDecision& a, const ProgramDecision& b) {
                                        return a.certificate.upper < b.certificate.upper;
                                      });
  result.warnings = texts_of(warnings);
  result.seconds = clock.seconds();
  return result;
}

}  // namespace riskcert
