#include <cmath>

#include "cases.hpp"
#include "expect.hpp"
#include "programs/form.hpp"
#include "riskcert/files.hpp"

namespace riskcert {
namespace {

Program with_cost(const std::string& cost, const std::string& constraint = "x >= a") {
  return program_of(concat(R"("variables": {"x": {}, "y": {}}, "minimize": ")", cost,
                           R"(", "scenario_constraints": [")", constraint, "\"]"));
}

TEST(ProgramFile, Version1KeepsItsMeaning) {
  const Program program =
      Program::parse(read_file(RISKCERT_SOURCE_DIR "/tests/fixtures/program-v1.json"));
  EXPECT_EQ(program.variables(), (std::vector<std::string>{"x", "y", "spare stock"}));
  const Table table = table_of({"cap.1", "peak load", "gain"}, {9, 3.25, 1, 1.25, 1, 0});
  // y >= 6/2, and (x - 1)^2 + 5 - x falls until x = 1.5, beyond the cap.
  const ProgramDecision decision = solve(program, table).decision;
  EXPECT_NEAR(decision.values[0], 1.25, 1e-12);
  EXPECT_NEAR(decision.values[1], 3, 1e-12);
  EXPECT_NEAR(decision.cost, 0.0625 + 4.5 + 3.75 + 2.5, 1e-12);
  EXPECT_EQ(decision.supporting, (std::vector<std::size_t>{0, 1}));
}

TEST(ProgramFile, ArithmeticHasItsUsualOrder) {
  const auto excess = [](const std::string& constraint) {
    return violations(with_cost("x", constraint), std::vector{3.0, 5.0}, table_of({"a"}, {7}))[0];
  };
  EXPECT_EQ(excess("a - x - y <= 0"), -1);
  EXPECT_EQ(excess("-2^2*a + 8/4/2*x <= y"), -30);
  EXPECT_EQ(excess("(a + 1)*(x - 2*y) >= 4"), 60);
  EXPECT_EQ(excess("x == a"), 4);
  EXPECT_EQ(excess("x <= a <= y"), 2);
}

TEST(ProgramFile, FaultsInAnExpressionNameTheirPlace) {
  for (const auto& [text, words] : std::vector<std::pair<std::string, std::string>>{
           {"x + a", "scenario_constraints[0] needs an operator, or one of <=, >= and =="},
           {"x < a", "has \"< a\", but the comparisons are <=, >= and =="},
           {"a <= 2x", "needs an operator, such as * or +, at \"x\""},
           {"a <= (x", "at its end"},
           {"x <= 'a", "closing '"},
           {"x*y <= a", "must be linear"},
           {"a/x <= 1", "divides by a variable, in \"a/x\""},
           {"x/0 <= a", "divides by 0"},
           {"(-1)^0.5*x <= a", "no real number"},
           {"1e20*1e20*x <= a", "coefficient beyond"},
           {"1e999*x <= a", "ordinary size"},
           {"x <= 1", "at least one column"},
           {std::string(100, '(') + "x", "nests over 64 brackets"}}) {
    const std::string& constraint = text;
    EXPECT_TRUE(fails_with(words, [&] { return with_cost("x", constraint); })) << constraint;
  }
  EXPECT_TRUE(fails_with("minimize names \"z\", which is no", [] { return with_cost("z"); }));
  EXPECT_TRUE(fails_with("more than two variables", [] { return with_cost("x*x*y"); }));
}

TEST(ProgramFile, OnlyConvexCostsAreTaken) {
  for (const char* cost : {"-x^2", "x*y", "x^2 + y^2 + 2.0001*x*y", "1e9*x^2 - 1e-9*y^2"}) {
    EXPECT_TRUE(fails_with("is not convex", [&] { return with_cost(cost); })) << cost;
  }
  EXPECT_NO_THROW(with_cost("(0.1*x - 3e7*y)^2"));
}

TEST(ProgramFile, FaultsInTheStructureAreNamed) {
  for (const auto& [text, words] : std::vector<std::pair<std::string, std::string>>{
           {R"("constraint": [])", "unknown key \"constraint\""},
           {R"("variables": {"x": {"lower": 0}})", "variables.x has the unknown key \"lower\""},
           {R"("variables": {"x": {"min": 1, "max": 0}})", "min above its max"},
           {R"("variables": {})", "at least one variable"},
           {R"("variables": ["x"])", "must give each name its bounds"},
           {R"("variables": {"x": {"max": "inf"}})", "x.max is infinite; for no bound, leave"},
           {R"("variables": {"x": {"max": Infinity}})", "on line 1 that is infinite; for no bound"},
           {R"("variables": {"x": {"min": -inf}})", "on line 1 that is infinite; for no bound"},
           {R"("description": "a: inf ", "variables": oops)", "not valid JSON"},
           {R"("variables": {"x": {"min": [0, 0]}})",
            "is a list, but a program file has no vectors"},
           {R"("variables": {"x": {"shape": 3}})", "has no vectors"},
           {R"("variables": {"x": [[0, 1]]})", "has no vectors"},
           {R"("variables": {"x": {}}, "minimize": [1, 2])", "must be one expression"},
           {R"("variables": {"x": {"integer": true}})",
            "for whole numbers state the program in CVXPY"},
           {R"("variables": {"x": {}}, "minimize": "x", "maximize": "x")", "exactly one"},
           {R"("variables": {"x": {}}, "minimize": "x")", "no \"scenario_constraints\""}}) {
    const std::string& members = text;
    EXPECT_TRUE(fails_with(words, [&] { return program_of(members); })) << members;
  }
  EXPECT_TRUE(fails_with("reads only 1", [] { return Program::parse(R"({"version": 2})"); }));
}

TEST(ProgramFile, WhatItLacksIsNamedWithAWayOn) {
  for (const auto& [text, words] : std::vector<std::pair<std::string, std::string>>{
           {"norm(x) <= a", "calls \"norm\", but a program file has no functions"},
           {"abs(x - a) <= y", "Write abs(e) <= t as -t <= e <= t"},
           {"np.abs(x - a) <= y", "Write abs(e) <= t as -t <= e <= t"},
           {"|x - a| <= y", "Write abs(e) <= t as -t <= e <= t"},
           {"max (x, a) <= y", "the two constraints e <= t and f <= t"},
           {"sum(x) <= a", "Write the terms out"},
           {"sqrt(a)*x <= 1", "(a + b)^0.5"},
           {"x[0] <= a", "has \"x[0] <= a\", but a program file has no vectors"},
           {"a @ x <= 1", "has no vectors"},
           {"(x - a)^2 <= y", "squares the variable \"x\""},
           {"(x - a)**2 <= y", "For a ball or an ellipsoid, state the program in CVXPY"},
           {"(x - a)^2 >= y", "not convex either"},
           {"x*y <= a", "give a solver of your own"},
           {"x**3 <= a", "the only power of a variable is 2"},
           {"2^x <= a", "an exponent must be a number"}}) {
    const std::string& constraint = text;
    EXPECT_TRUE(fails_with(words, [&] { return with_cost("x", constraint); })) << constraint;
  }
}

TEST(ProgramFile, OtherFormatsAreRecognised) {
  const auto refuses = [](std::string_view words, std::string_view text) {
    return fails_with(words, [&] { return Program::parse(text); });
  };
  EXPECT_TRUE(refuses("looks like an MPS file", "* a note\nNAME test\nROWS\n N cost\n"));
  EXPECT_TRUE(fails_with("an MPS file", [] { return Program::parse("\x1f\x8b[", "a.mps.gz"); }));
  EXPECT_TRUE(refuses("looks like an LP file", "\\ a note\nMinimize\n obj: x\n"));
  EXPECT_TRUE(refuses("looks like an LP file", "max: 3x;\n"));
  EXPECT_TRUE(refuses("looks like a table", "demand,price\n1,2\n"));
  EXPECT_TRUE(refuses("not valid JSON", ""));
}

TEST(ProgramFile, ColumnsMayBeMultipliedDividedAndRaised) {
  const auto excess = [](const std::string& constraint, double b = 4) {
    return violations(with_cost("x", constraint), std::vector{3.0, 5.0},
                      table_of({"a", "b"}, {7, b}))[0];
  };
  EXPECT_EQ(excess("a*b*x <= y"), 79);
  EXPECT_EQ(excess("a*x*b - b*a*y <= a*a*b"), -252);
  EXPECT_EQ(excess("(a + b)*(a - b)*x <= 0"), 99);
  EXPECT_EQ(excess("x/b + y/(1 + a)^2 <= b^-0.5"), 0.75 + 5.0 / 64 - 0.5);
  EXPECT_EQ(excess("-b**3*x^1 <= 2^3*a"), -248);
  EXPECT_TRUE(fails_with(R"(row 1: "x/b" in scenario_constraints[0] is a division by 0)",
                         [&] { return excess("x/b <= a", 0); }));
  EXPECT_TRUE(fails_with("no real number", [&] { return excess("b^0.5 <= x", -1); }));
}

TEST(ProgramFile, AHugeExpansionIsRefusedBeforeItIsMade) {
  std::string sum = "(x";
  for (int j = 0; j < 5000; ++j) sum += concat("+c", j);
  EXPECT_TRUE(fails_with("20000000 terms", [&] { return with_cost("x", sum + ")^2 <= x"); }));
}

TEST(ProgramFile, TooManyVariablesArePointedToCvxpy) {
  std::string names = R"("x": {})";
  for (std::size_t j = 0; j < programs::kMaxVariables; ++j) names += concat(", \"x", j, "\": {}");
  EXPECT_TRUE(fails_with("takes 10000; state the program in CVXPY",
                         [&] { return program_of(concat(R"("variables": {)", names, "}")); }));
}

TEST(ProgramFile, ScenariosMustHoldItsColumnsAsNumbers) {
  const auto refuses = [](std::string_view words, const Table& table) {
    return fails_with(words, [&] { return solve(with_cost("x"), table); });
  };
  EXPECT_TRUE(refuses("scenario_constraints[0] names \"a\"", table_of({"b"}, {1})));
  EXPECT_TRUE(refuses("two columns named", table_of({"a", "a"}, {1, 2})));
  EXPECT_TRUE(refuses("row 2, column \"a\" is missing", table_of({"a"}, {1, std::nan("")})));
  EXPECT_TRUE(refuses("is beyond", table_of({"a"}, {kInfinity})));
  EXPECT_TRUE(refuses("no scenarios", table_of({"a"}, {})));
}

}  // namespace
}  // namespace riskcert
