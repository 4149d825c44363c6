#include "cli/solve_text.hpp"

#include <fmt/format.h>

#include "cli/format.hpp"
#include "core/text.hpp"
#include "programs/options.hpp"
#include "programs/report.hpp"

namespace riskcert::cli {
namespace {

constexpr std::size_t kFewScenarios = 1000;

std::string quantity(double value) { return fmt::format("{:.8g}", value + 0.0); }

std::string scenario_list(const ProgramResult& result, const std::vector<std::size_t>& rows) {
  constexpr std::size_t kShown = 10;
  std::string text = count_of(rows.size(), "scenario");
  for (std::size_t i = 0; i < std::min(rows.size(), kShown); ++i) {
    const char* lead = rows.size() == 1 ? ": line " : ": lines ";
    text += concat(i == 0 ? lead : ", ", programs::line_of(result, rows[i]));
  }
  return rows.size() > kShown ? text + ", ..." : text;
}

TextRows decision_evidence(const ProgramResult& result, const std::vector<TestResult>& tests) {
  const ProgramDecision& decision = result.decision;
  TextRows rows{{}, {"cost", quantity(decision.cost)}};
  if (!decision.is_optimal) rows.back().back() += " (not the optimum over all the scenarios)";
  if (decision.penalty) {
    rows.push_back({"penalty", concat(*decision.penalty, ", which makes the objective ",
                                      quantity(decision.objective))});
  }
  rows.push_back({"data", concat(result.rows, " scenarios; ",
                                 result.rows - decision.certificate.samples, " in the pilot (seed ",
                                 result.options.protocol.seed, "); box ", result.options.box)});
  rows.push_back({"support", scenario_list(result, decision.supporting)});
  if (result.options.discard > 0 || !decision.discarded.empty()) {
    rows.push_back({"discarded", scenario_list(result, decision.discarded)});
  }
  if (!decision.violated.empty()) {
    rows.push_back({"violated", scenario_list(result, decision.violated)});
  }
  rows.push_back({"proof", statement_of(decision.certificate).count});
  // By the settings and the number of scenarios alone, so that following it is no second try.
  const SolveOptions& options = result.options;
  if (result.rows <= kFewScenarios && options.protocol.method == Method::pick_to_learn &&
      options.protocol.pilot == programs::kPickingPilot && !options.protocol.bound &&
      options.risks.empty()) {
    rows.push_back({"advice",
                    "with so few scenarios --small-sample is usually tighter; choose it "
                    "beforehand, not by comparing"});
  }
  if (!tests.empty()) {
    rows.push_back({"test", concat(percent(tests.back().error), " of ", tests.back().rows,
                                   " scenarios are violated")});
  }
  return rows;
}

TextRows decision_values(const ProgramResult& result) {
  TextRows rows{{}};
  for (std::size_t j = 0; j < result.variables.size(); ++j) {
    // Every digit: a rounded decision can violate the scenarios that this one just meets.
    rows.push_back({result.variables[j], fmt::format("= {}", result.decision.values[j] + 0.0)});
  }
  return rows;
}

TextRows sweep_rows(const ProgramResult& result, const std::vector<TestResult>& tests) {
  TextRows rows{
      {result.options.risks.empty() ? "penalty" : "target", "cost", "violated", "risk at most"}};
  if (!tests.empty()) rows.back().emplace_back("test");
  for (std::size_t i = 0; i < result.sweep.size(); ++i) {
    const ProgramDecision& decision = result.sweep[i];
    rows.push_back(
        {concat(decision.penalty.value_or(decision.risk.value_or(0))), quantity(decision.cost),
         concat(decision.violated.size()),
         decision.certificate.is_withheld() ? "withheld" : percent_up(decision.certificate.upper)});
    if (!tests.empty()) rows.back().push_back(percent(tests[i].error));
    if (decision.certificate.is_withheld()) continue;
    const bool is_unmet = decision.risk && decision.certificate.status != Status::ok;
    rows.back().push_back(is_unmet ? "not met" : bar(decision.certificate.upper));
  }
  return rows;
}

TextRows theorem_rows(const ProgramDecision& decision) {
  TextRows rows;
  for (const auto& [name, bound] : decision.comparison) {
    std::string value = bound.status == Status::ok ? percent_up(bound.upper) : "vacuous";
    if (bound.status == Status::not_applicable) value = "does not apply: " + bound.reason;
    if (bound.status == Status::ok && bound.lower) {
      value = concat(percent_down(*bound.lower), " to ", value);
    }
    rows.push_back({name, value});
  }
  return rows;
}

}  // namespace

std::string solve_text(const ProgramResult& result, const std::vector<TestResult>& tests,
                       const std::vector<Requirement>& requirements) {
  std::string text = statement_text(statement_of(result.decision.certificate),
                                    tests.empty() ? "" : tests.back().refutation, requirements) +
                     aligned(decision_values(result)) + aligned(decision_evidence(result, tests));
  if (result.decision.certificate.is_withheld())
    return programs::is_sweep(result) ? text + "\n" + aligned(sweep_rows(result, tests)) : text;
  if (programs::is_sweep(result)) {
    text += "\nThese all hold together, so you may choose any. The safest is shown above.\n" +
            aligned(sweep_rows(result, tests));
  }
  return text + "\nFor the exact optimum, if it is unique (no certificates for this decision):\n" +
         aligned(theorem_rows(result.decision));
}

}  // namespace riskcert::cli
