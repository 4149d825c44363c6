// tests/cli/test_series.py checks the coefficients and criteria against a second implementation.
#include "riskcert/series.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/random.hpp"
#include "expect.hpp"
#include "results/details.hpp"
#include "sampling/pilot.hpp"
#include "series/basis.hpp"
#include "series/loss_bounds.hpp"

namespace riskcert::series {
namespace {

static_assert(!std::is_convertible_v<Estimate, Bound> && !std::is_convertible_v<Estimate, double>);

Table table_of(const std::vector<double>& x, const std::vector<double>& y) {
  Table table;
  table.cells = Matrix::dense(y.size(), x.size() / y.size(), x);
  table.target.emplace().cells = y;
  return table;
}

/// x is uniform on (-1, 1).
template <class Function>
Table sample(std::size_t rows, std::uint64_t seed, double noise, const Function& function) {
  Random random(seed);
  std::vector<double> x(rows);
  std::vector<double> y(rows);
  for (std::size_t i = 0; i < rows; ++i) {
    x[i] = 2 * random.uniform() - 1;
    y[i] = function(x[i]) + noise * random.normal();
  }
  return table_of(x, y);
}

double parabola(double x) { return 1 - 2 * x + 3 * x * x; }

TEST(Series, MatchesALineFittedByHand) {
  // y = 1.1 + 1.1 x leaves residuals -0.1, 0.8, -1.3 and 0.6.
  const Selection selection =
      select(table_of({0, 1, 2, 3}, {1, 3, 2, 5}), {.criterion = Criterion::bic, .max_degree = 1});
  const Member& line = selection.members.at(1);
  const double log_m = std::log(4.0);
  EXPECT_NEAR(line.empirical, 0.675, 1e-14);
  EXPECT_NEAR(line.aic.value, 0.675 * 3, 1e-14);
  EXPECT_NEAR(line.bic.value, 0.675 * (1 + log_m / 2), 1e-14);
  EXPECT_TRUE(std::isinf(line.vc.value));
  EXPECT_NEAR(selection.members[0].vc.value, 2.1875 / (1 - std::sqrt((1 + 1.5 * log_m) / 4)),
              1e-12);
  // On [-1, 1] the slope is 1.65, and h0 is 1/3.
  EXPECT_NEAR(line.mcic.value, 0.7 + 0.55 / 3 * std::sqrt(std::log(40.0) / 8), 1e-14);
  // Four folds leave one row out: each residual over 1 - leverage.
  EXPECT_NEAR(line.cv.value, (0.37 / 0.09 + 2.33 / 0.49) / 4, 1e-13);
  const std::vector<double> powers = power_coefficients(selection.model).value();
  ASSERT_EQ(powers.size(), 2);
  EXPECT_NEAR(powers[0], 1.1, 1e-14);
  EXPECT_NEAR(powers[1], 1.1, 1e-14);
}

TEST(Series, WithoutNoiseEveryCriterionFindsTheDegree) {
  using enum Criterion;
  for (const Criterion criterion : {aic, bic, vc, mcic, cv}) {
    EXPECT_EQ(select(sample(200, 1, 0, parabola), {.criterion = criterion}).chosen, 2);
  }
}

TEST(Series, StaysAccurateAtHighDegreeFarFromZero) {
  const auto runge = [](double x) { return 1 / (1 + 25 * std::pow(x - 1e6, 2)); };
  std::vector<double> x;
  std::vector<double> y;
  for (int i = 0; i <= 1500; ++i) {
    x.push_back(1e6 - 1 + i / 750.0);
    y.push_back(runge(x.back()));
  }
  const Selection selection = select(table_of(x, y), {.max_degree = 140});
  EXPECT_GT(selection.chosen, 120);
  EXPECT_NEAR(predict(selection.model, table_of({1e6 + 0.1234}, {0}))[0], runge(1e6 + 0.1234),
              1e-10);
  EXPECT_FALSE(power_coefficients(selection.model));
}

TEST(Series, RepeatedInputsLimitTheRank) {
  std::vector<double> x;
  std::vector<double> y;
  for (int i = 0; i < 300; ++i) {
    x.insert(x.end(), {7, 0.1 * (i % 3)});  // the first input is constant
    y.push_back((i % 3 == 1 ? 5 : 0) + (i % 2 == 0 ? 1 : -1));
  }
  const Selection selection = select(table_of(x, y), {.max_degree = 9});
  EXPECT_EQ(selection.chosen, 2);
  for (std::size_t degree = 2; degree <= 9; ++degree) {
    EXPECT_EQ(selection.members[degree].rank, 3);
    EXPECT_NEAR(selection.members[degree].empirical, 1, 1e-12);
  }
  EXPECT_NEAR(predict(selection.model, table_of({7, 0.1}, {0}))[0], 5, 1e-12);
}

TEST(Series, CountsTheTermsThatItLists) {
  for (const Family family : {Family::polynomial, Family::trigonometric}) {
    for (std::size_t inputs = 1; inputs <= 4; ++inputs) {
      EXPECT_EQ(list_terms(family, inputs, 5).size(), count_terms(family, inputs, 5));
    }
  }
  EXPECT_EQ(count_terms(Family::polynomial, 8, 3), 165);    // C(11, 3)
  EXPECT_EQ(count_terms(Family::trigonometric, 3, 3), 63);  // a central Delannoy number
}

TEST(Series, TheLossShattersMoreRowsThanTheModelHasParameters) {
  const std::vector<double> x{0, 1, 2};
  const std::vector<double> y{0, 1, 0};
  Random random(1);
  std::set<unsigned> patterns;
  for (int trial = 0; trial < 20000; ++trial) {
    const double offset = 2 * random.normal();
    const double slope = random.normal();
    const double level = 4 * random.uniform();
    unsigned pattern = 0;
    for (std::size_t i = 0; i < 3; ++i) {
      pattern = 2 * pattern + (std::pow(y[i] - offset - slope * x[i], 2) > level ? 1 : 0);
    }
    patterns.insert(pattern);
  }
  EXPECT_EQ(patterns.size(), 8);  // three rows, with two parameters
  EXPECT_EQ(loss_dimension(Family::polynomial, 1, 1), 5);
  EXPECT_EQ(loss_dimension(Family::trigonometric, 1, 3), 20);
  EXPECT_EQ(loss_dimension(Family::polynomial, 8, 2), 216);
}

TEST(Series, OnlyThePilotSetsThePeriod) {
  const Options options{.family = Family::trigonometric, .claims = {.loss_max = 1}};
  Table table = sample(400, 2, 0.1, parabola);
  const Selection before = select(table, options);
  std::vector<double> x(400);
  for (std::size_t i = 0; i < x.size(); ++i) x[i] = table.cells.row(i).values[0];
  Context context;
  const Split split = Split::by_values(table, true, {}, context);
  const Pilot pilot = split.draw(0.1);
  for (const std::size_t i : pilot.certified_rows()) x[i] *= 3;
  table.cells = Matrix::dense(400, 1, x);
  Options resolved = options;
  EXPECT_EQ(make_structure(table, split, resolved).largest.scales, before.model.scales);
  EXPECT_EQ(before.pilot_rows, 40);
  EXPECT_EQ(details_of(before)["comparison"].items()[0]["samples"].count(), 360);

  const Selection unpiloted = select(
      table, {.family = options.family, .claims = {.protocol = {.pilot = 0}, .loss_max = 1}});
  EXPECT_EQ(details_of(unpiloted)["comparison"].items()[0]["status"].text(), "not-applicable");
}

// Fitting noise, so that the training error is most often below the risk.
TEST(Series, BoundsHoldWhereTheTrainingErrorDoesNot) {
  const auto zero = [](double) { return 0.0; };
  const Table fresh = sample(20000, 1000, 1, zero);
  // An error of degree 1 in x, plus normal noise, has a ratio of at most 15^(1/3) = 2.47.
  const Options options{.criterion = Criterion::aic,
                        .max_degree = 1,
                        .moment = 3,
                        .tau = 2.5,
                        .claims = {.protocol = {.beta = 0.1}, .loss_max = 2}};
  int optimistic = 0;
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    const Selection selection = select(sample(5000, seed, 1, zero), options, {.threads = 1});
    const std::vector<double> predictions = predict(selection.model, fresh);
    double squared = 0;
    double clipped = 0;
    for (std::size_t i = 0; i < predictions.size(); ++i) {
      const double loss = std::pow(predictions[i] - fresh.target->cells[i], 2);
      squared += loss / 20000;
      clipped += std::min(loss, 2.0) / 20000;
    }
    ASSERT_EQ(selection.certificate.claims.size(), 2U);
    EXPECT_LE(clipped, selection.certificate.claims[0].limit);
    EXPECT_LE(squared, selection.certificate.claims[1].limit);
    optimistic += selection.members[selection.chosen].empirical < squared ? 1 : 0;
  }
  EXPECT_GT(optimistic, 3);
}

TEST(Series, FittedConstantsPredictTheRiskBetterThanTheDefaults) {
  const Table table = sample(400, 3, 1, parabola);
  const Member fitted = select(table, {.fit_vc = true}).members[10];
  const Member plain = select(table, {}).members[10];
  EXPECT_LT(std::abs(fitted.vc.value - fitted.cv.value),
            std::abs(plain.vc.value - plain.cv.value) / 2);
}

TEST(Series, ThreadsDoNotChangeTheAnswer) {
  const Table table = sample(300, 4, 0.5, parabola);
  const Selection one = select(table, {.fit_vc = true}, {.threads = 1});
  const Selection three = select(table, {.fit_vc = true}, {.threads = 3});
  EXPECT_EQ(one.members.back().cv.value, three.members.back().cv.value);
  EXPECT_EQ(one.members.back().vc.value, three.members.back().vc.value);
}

TEST(Series, RefusesBadInput) {
  const Table table = sample(10, 5, 1, parabola);
  const auto refuses = [&](std::string_view words, const Options& options) {
    return fails_with(words, [&] { return select(table, options); });
  };
  EXPECT_TRUE(refuses("--folds is 11", {.folds = 11}));
  EXPECT_TRUE(refuses("--a2 is 0", {.a2 = 0}));
  EXPECT_TRUE(refuses("--fit-vc", {.a1 = 1, .fit_vc = true}));
  EXPECT_TRUE(refuses("give both", {.tau = 2}));
  EXPECT_TRUE(refuses("--moment is 2", {.moment = 2, .tau = 2}));
  EXPECT_TRUE(refuses("--period has 2", {.family = Family::trigonometric, .periods = {1, 2}}));
  EXPECT_TRUE(refuses("out of scale", {.family = Family::trigonometric, .periods = {1e-30}}));
  EXPECT_TRUE(fails_with("is missing", [] {
    return select(table_of({0, NAN, 2}, {1, 2, 3}), {});
  }));
  EXPECT_TRUE(fails_with("rescale", [] { return select(table_of({0, 1, 2}, {1, 2, 1e200}), {}); }));
  EXPECT_TRUE(fails_with("needs 3 rows", [] { return select(table_of({0, 1}, {1, 2}), {}); }));

  Model model = select(sample(50, 6, 0, parabola), {}).model;
  EXPECT_TRUE(fails_with("overflows", [&] { return predict(model, table_of({1e300}, {0})); }));
  EXPECT_TRUE(fails_with("2 feature columns", [&] {
    return predict(model, table_of({1, 2}, {0}));
  }));
  model.coefficients.pop_back();
  EXPECT_TRUE(fails_with("for each term", [&] { return predict(model, table); }));
}

}  // namespace
}  // namespace riskcert::series
