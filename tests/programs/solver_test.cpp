// The built-in solver on programs whose answers are known. tests/cli sets it beside its peers.
#include <cmath>

#include "cases.hpp"
#include "core/random.hpp"
#include "expect.hpp"
#include "programs/incremental_solver.hpp"
#include "programs/scenarios.hpp"

namespace riskcert {
namespace {

Program of_three(const std::string& cost, const std::string& fixed, const std::string& uncertain) {
  return program_of(concat(R"("variables": {"x": {}, "y": {}, "z": {}}, "minimize": ")", cost,
                           R"(", "constraints": [)", fixed, R"(], "scenario_constraints": [")",
                           uncertain, "\"]"));
}

TEST(Solver, RedundantEqualitiesAreHarmlessAndContradictoryOnesAreNot) {
  const auto run = [](const std::string& third) {
    const std::string two = R"("0.1*x + 0.2*y == 0.3", "1e8*y == 1e8*z", )";
    return solve(of_three("x", two + third, "x >= a"), table_of({"a"}, {2, 5})).decision.values;
  };
  for (const char* third : {R"("1e-9*x + 2e-9*z == 3e-9")", R"("x - x == 0")"}) {
    EXPECT_NEAR(run(third)[2], -1, 1e-12) << third;
  }
  for (const char* third : {R"("1e-9*x + 2e-9*z == 3.001e-9")", R"("x - x == 1")"}) {
    EXPECT_TRUE(fails_with("infeasible without any scenario", [&] { return run(third); })) << third;
  }
}

TEST(Solver, UnstableDynamicsKeepTheirAccuracy) {
  // Over a long horizon, the least cost is the root of Riccati's P = 1 + 4P/(1 + P), times x0^2.
  std::string names = R"("x0": {})";
  std::string cost = "0";
  std::string dynamics = R"("x0 == 1")";
  for (int t = 0; t < 150; ++t) {
    names += concat(", \"x", t + 1, "\": {}, \"u", t, R"(": {"min": -9, "max": 9})");
    cost += concat(" + x", t, "^2 + u", t, "^2");
    dynamics += concat(", \"x", t + 1, " == 2*x", t, " + u", t, "\"");
  }
  const Program program = program_of(concat(R"("variables": {)", names, R"(}, "minimize": ")", cost,
                                            R"(", "constraints": [)", dynamics,
                                            R"(], "scenario_constraints": ["x100 <= a"])"));
  EXPECT_NEAR(solve(program, table_of({"a"}, {1})).decision.cost, 2 + std::sqrt(5), 1e-11);
}

TEST(Solver, AnUnboundedQuadraticProgramSaysSo) {
  const Table table = table_of({"a"}, {1, 2, 3});
  for (const char* cost : {"(x - y)^2 - x", "1e4*(3*x - y + 1)^2 + (z - x)^2 - 0.001*x"}) {
    EXPECT_TRUE(fails_with("the program is unbounded", [&] {
      return solve(of_three(cost, "", "x >= a"), table);
    })) << cost;
    EXPECT_NEAR(solve(of_three(cost, "", "a*x <= 30"), table).decision.values[0], 10, 1e-9) << cost;
  }
  const Program capped = of_three("1e4*(x - y)^2 - 0.001*x", "", "x <= a");
  EXPECT_TRUE(fails_with("unbounded", [&] { return solve(capped, table, {.penalties = {1e-4}}); }));
  // Flat, but level.
  EXPECT_NEAR(solve(of_three("(x - y - 1)^2", "", "x >= a"), table).decision.cost, 0, 1e-12);
}

TEST(Solver, AProductOfColumnsActsAsItsOwnColumn) {
  const Table table = table_of({"price", "yield"}, {2, 3, 5, 0.5, 1, 4});
  const Program program = of_three("x", "", "price*yield*x >= 10");
  EXPECT_NEAR(solve(program, table).decision.cost, 4, 1e-12);
}

TEST(Solver, DiscardingFromAWarmStartEndsWhereAColdOneDoes) {
  Random random(1);
  for (const char* cost : {"-x - 2*y - z", "(x - 3)^2 + (y - z)^2 - z"}) {
    const Program program = of_three(cost, R"("x + y == 2*z + 0.1")", "-2 <= a*x + b*y + c*z <= 1");
    std::vector<double> cells(300);
    for (double& cell : cells) cell = std::round(3 * random.normal());
    const Matrix matrix = Matrix::dense(100, 3, cells);
    const SolveOptions options;
    Context context;
    const std::vector<std::size_t> all = first_indices(100);
    std::vector<std::size_t> kept = all;
    programs::IncrementalSolver warm(program.form(), matrix, options, kInfinity, context);
    warm.solve(all);
    for (int round = 0; round < 30; ++round) {
      std::erase(kept, warm.binding().at(0));
      warm.discard(warm.binding().at(0));
      warm.solve(all);
      programs::IncrementalSolver cold(program.form(), matrix, options, kInfinity, context);
      cold.solve(kept);
      EXPECT_NEAR(programs::cost_at(program.form(), warm.values()),
                  programs::cost_at(program.form(), cold.values()), 1e-10);
    }
  }
}

}  // namespace
}  // namespace riskcert
