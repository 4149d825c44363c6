// Programs over the constraint a.x <= 1, whose risk is known exactly.
#include <cmath>
#include <numeric>

#include "claims/protocol.hpp"
#include "core/text.hpp"
#include "riskcert/program.hpp"
#include "riskcert/sample.hpp"
#include "study/subjects.hpp"

namespace riskcert {
namespace {

Program plane_program(std::size_t dimension, bool is_quadratic) {
  std::string variables;
  std::string cost = "0";
  std::string product = "0";
  for (std::size_t j = 1; j <= dimension; ++j) {
    variables += concat(j == 1 ? "" : ",", R"("a)", j, R"(": {"min": -100, "max": 100})");
    cost += is_quadratic ? concat(" + (a", j, " - 1)^2") : concat(" - a", j);
    product += concat(" + x", j, "*a", j);
  }
  return Program::parse(concat(R"({"version": 1, "variables": {)", variables, R"(}, "minimize": ")",
                               cost, R"(", "scenario_constraints": [")", product, R"( <= 1"]})"));
}

double plane_risk(std::string_view distribution, const ProgramDecision& decision) {
  const double limit = 1 + decision.tolerance;
  const auto fails = [&](const Table& table) {
    std::vector<bool> failed;
    for (std::size_t i = 0; i < table.cells.rows(); ++i) {
      const std::span<const double> x = table.cells.row(i).values;
      failed.push_back(std::inner_product(x.begin(), x.end(), decision.values.begin(), 0.0) >
                       limit);
    }
    return failed;
  };
  if (const std::optional<double> risk = enumerated_risk(distribution, fails)) return *risk;
  // Otherwise x is standard normal.
  double norm = 0;
  for (const double value : decision.values) norm = std::hypot(norm, value);
  return normal_tail(limit / norm);
}

ProgramResult solve_plane(const AuditCase& trial, SolveOptions options, bool is_quadratic) {
  options.protocol.beta = trial.beta;
  options.protocol.seed = trial.seed;
  const Table scenarios = sample(trial.distribution, trial.rows, trial.seed);
  return solve(plane_program(scenarios.cells.columns(), is_quadratic), scenarios, options,
               {.threads = 1});
}

Subject solving(std::string name, const SolveOptions& options, bool is_quadratic = false) {
  const auto examine = [options, is_quadratic](const AuditCase& trial) {
    const ProgramResult result = solve_plane(trial, options, is_quadratic);
    Examined examined{{}, result.decision.certificate.samples, result.decision.certificate.support};
    for (const ProgramDecision& decision : result.sweep) {
      examined.finding.join(
          Finding::exact(decision.certificate.upper, plane_risk(trial.distribution, decision)));
    }
    return examined;
  };
  return {std::move(name), {"blob", "lattice"}, examine};
}

// With continuous scenarios, and too many for a variable to reach its limit, the optimum is a
// vertex of exactly `kTheoremOneDimension` constraints.
Examined examine_theorem_one(const AuditCase& trial) {
  const ProgramDecision decision = solve_plane(trial, {}, false).decision;
  const Bound bound = bounds::scenario_a_priori(trial.rows, kTheoremOneDimension, trial.beta);
  const double risk = plane_risk(trial.distribution, decision);
  Examined examined{Finding::exact(bound.upper, risk), trial.rows, decision.supporting.size()};
  examined.finding.risk = risk;
  return examined;
}

}  // namespace

std::vector<Subject> program_subjects() {
  std::vector<Subject> subjects;
  for (const Method method : {Method::pick_to_learn, Method::hold_out}) {
    const Protocol protocol{.method = method};
    const std::string name(kMethodNames(method));
    subjects.push_back(solving("program-hard/" + name, {protocol}));
    subjects.push_back(solving("program-soft/" + name, {protocol, {0.2}}));
    subjects.push_back(solving("program-penalty-sweep/" + name, {protocol, {0.05, 0.2, 1}}));
    subjects.push_back(solving("program-discarding/" + name, {.protocol = protocol, .discard = 3}));
    subjects.push_back(solving("program-quadratic/" + name, {protocol}, true));
  }
  subjects.push_back(solving("program-quadratic/scenario", {{.method = Method::scenario}}, true));
  subjects.push_back(solving("tuned-program/pick-to-learn", {{.bound = CompressionBound::tuned}}));
  subjects.push_back(solving("tuned-program/scenario",
                             {{.method = Method::scenario, .bound = CompressionBound::tuned}},
                             true));
  subjects.push_back(solving("program-small-sample/plane", {.is_small_sample = true}));
  subjects.push_back(solving("program-risk/plane", {.risks = {0.2}}));
  subjects.push_back(solving("program-risk/sweep", {.risks = {0.1, 0.2, 0.3}}));
  subjects.push_back({std::string(kTheoremOne), {"blob"}, examine_theorem_one, {50, 100, 300}});
  return subjects;
}

}  // namespace riskcert
