#include <cmath>
#include <numeric>

#include "cases.hpp"
#include "core/json.hpp"
#include "core/random.hpp"
#include "expect.hpp"
#include "normals.hpp"
#include "riskcert/files.hpp"

namespace riskcert {
namespace {

Program level_program() {
  return program_of(
      R"("variables": {"x": {}}, "minimize": "x", "scenario_constraints": ["x >= a"])");
}

/// 1, 2, ..., count.
Table ladder(std::size_t count) {
  std::vector<double> cells(count);
  std::iota(cells.begin(), cells.end(), 1);
  return table_of({"a"}, std::move(cells));
}

ProgramResult solve_dense(std::size_t variables, std::size_t rows, const Control& control) {
  const Program program = dense_program(variables);
  Random random(1);
  return solve(program, table_of(program.columns(), normals(variables * rows, random)), {},
               control);
}

TEST(Solve, AgreesWithHighsAndClarabel) {
  const json::value document =
      parse_json(read_file(RISKCERT_SOURCE_DIR "/tests/programs/reference.json"), "cases");
  const std::vector<Field> cases = Field(document, "cases").items();
  ASSERT_GE(cases.size(), 60);
  for (const Field& known : cases) {
    const std::string text = to_text(known["program"].value());
    SCOPED_TRACE(text);
    const auto run = [&] {
      return solve(Program::parse(text),
                   table_of(known["columns"].texts(), known["cells"].numbers()),
                   {.penalties = known["penalties"].numbers()});
    };
    if (const std::optional<Field> objective = known.find("objective")) {
      const ProgramDecision decision = run().decision;
      EXPECT_TRUE(decision.is_optimal);
      EXPECT_NEAR(decision.objective, objective->number(),
                  1e-6 * (1 + std::abs(objective->number())));
    } else {
      EXPECT_TRUE(fails_with("the program is " + known["status"].text(), run));
    }
  }
}

TEST(Solve, CountsFewMorePicksThanSupportScenarios) {
  const ProgramDecision decision = solve_dense(10, 20'000, {}).decision;
  EXPECT_EQ(decision.supporting.size(), 10);
  EXPECT_LE(decision.certificate.support, 15);
  EXPECT_TRUE(decision.violated.empty());
}

TEST(Solve, ThreadsChangeNothing) {
  EXPECT_EQ(solve_dense(3, 50'000, {.threads = 1}).decision.values,
            solve_dense(3, 50'000, {.threads = 3}).decision.values);
}

TEST(Solve, CanBeInterrupted) {
  EXPECT_THROW(solve_dense(60, 3000, {.should_stop = [] { return true; }}), Interrupted);
}

TEST(Solve, APenaltyGivesAQuantileAndEveryViolationCounts) {
  const ProgramResult result = solve(level_program(), ladder(100),
                                     {.protocol = {.pilot = 0}, .penalties = {0.001, 0.15, 0.4}});
  ASSERT_EQ(result.sweep.size(), 2);
  EXPECT_NE(result.warnings.at(0).text().find("unbounded at --penalty 0.001"), std::string::npos);
  const ProgramDecision& cheap = result.sweep[0];
  EXPECT_NEAR(cheap.values[0], 94, 1e-12);
  EXPECT_NEAR(cheap.objective, 94 + 0.15 * 21, 1e-12);
  EXPECT_EQ(cheap.certificate.support, 7);
  EXPECT_NEAR(cheap.certificate.upper, bounds::scenario_compression(100, 7, 0.01 / 3).upper, 1e-9);
  EXPECT_EQ(result.decision.penalty, 0.4);
}

TEST(Solve, DiscardsWhatSavesMost) {
  const Program interval = program_of(R"("variables": {"low": {}, "high": {}},
      "minimize": "high - low", "scenario_constraints": ["low <= a <= high"])");
  const ProgramDecision decision =
      solve(interval, table_of({"a"}, {0, 1, 50, -20, 2, 30, 3}), {.discard = 3}).decision;
  EXPECT_EQ(decision.discarded, (std::vector<std::size_t>{2, 3, 5}));
  EXPECT_NEAR(decision.cost, 3, 1e-12);
  EXPECT_GE(decision.certificate.support, 5);
}

TEST(Solve, DiscardingMendsAnInfeasibleProgram) {
  const Program capped = program_of(R"("variables": {"x": {"max": 18.5}}, "minimize": "x",
                                       "scenario_constraints": ["x >= a"])");
  EXPECT_TRUE(fails_with("no decision meets the data, row 19. Try",
                         [&] { return solve(capped, ladder(19)); }));
  EXPECT_TRUE(
      fails_with("a larger --discard", [&] { return solve(capped, ladder(20), {.discard = 1}); }));
  EXPECT_NEAR(solve(capped, ladder(20), {.discard = 3}).decision.cost, 17, 1e-12);
}

TEST(Solve, AVariableWithoutCostIsNotCalledUnbounded) {
  const Program program = program_of(R"("variables": {"x": {}, "idle": {}, "y": {}},
      "minimize": "x + y", "scenario_constraints": ["x + y >= a"])");
  const ProgramDecision decision = solve(program, ladder(4)).decision;
  EXPECT_NEAR(decision.values[0], 2, 1e-9);
  EXPECT_EQ(decision.values[1], 0);
}

TEST(Solve, TheoremsThatNeedNonDegeneracySaySo) {
  const ProgramDecision decision =
      solve(level_program(), table_of({"a"}, std::vector(9, 1.0))).decision;
  EXPECT_EQ(decision.certificate.support, 1);
  EXPECT_EQ(decision.comparison.at(0).second.upper, bounds::scenario_a_priori(9, 1, 0.01).upper);
  EXPECT_EQ(decision.comparison.at(1).second.status, Status::not_applicable);
}

TEST(Solve, TheScenarioMethodCoversItsDistanceFromTheOptimum) {
  const Program program = program_of(R"("variables": {"x": {}, "y": {"min": 2}},
      "minimize": "(x - 1)^2 + 1e6*y^2", "scenario_constraints": ["a*x <= 1"])");
  SolveOptions options{.protocol = {.method = Method::scenario}, .tolerance = 1e-12};
  const ProgramDecision exact = solve(program, ladder(20), options).decision;
  EXPECT_EQ(exact.certificate.samples, 20);
  EXPECT_EQ(exact.certificate.support, 2);  // the active scenario, and one for the largest norm
  EXPECT_GT(exact.tolerance, 1e-12);
  EXPECT_LT(exact.tolerance, 1e-3);

  options.tolerance = 19.5;  // lets the decision stay at x = 1, far from the optimum 1/20
  const ProgramDecision rough = solve(program, ladder(20), options).decision;
  EXPECT_NEAR(rough.values[0], 1, 1e-9);
  EXPECT_EQ(rough.certificate.support, 3);
}

TEST(Solve, TheScenarioMethodClaimsNothingWithoutAnInterior) {
  const Program program = program_of(R"("variables": {"x": {"max": 20}}, "minimize": "x^2",
                                        "scenario_constraints": ["x >= a"])");
  const ProgramResult result =
      solve(program, ladder(20), {.protocol = {.method = Method::scenario}});
  EXPECT_EQ(result.decision.certificate.status, Status::vacuous);
}

TEST(Solve, BadOptionsAreNamed) {
  const auto refuses = [](std::string_view words, const SolveOptions& options) {
    return fails_with(words, [&] { return solve(level_program(), ladder(20), options); });
  };
  EXPECT_TRUE(refuses("--penalty is -1", {.penalties = {-1}}));
  EXPECT_TRUE(refuses("strictly convex", {.protocol = {.method = Method::scenario}}));
  EXPECT_TRUE(refuses("use one", {.penalties = {1}, .discard = 1}));
  EXPECT_TRUE(refuses("only 20 scenarios", {.discard = 20}));
  EXPECT_TRUE(refuses("--tolerance is 0", {.tolerance = 0}));
  EXPECT_TRUE(refuses("raise --box", {.box = 5}));
}

}  // namespace
}  // namespace riskcert
