#include <algorithm>
#include <cmath>

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "bounds/plan.hpp"
#include "expect.hpp"

namespace riskcert::bounds {
namespace {

double any_share() { return *rc::gen::resize(100, rc::gen::inRange(0, 1001)) / 1000.0; }
double any_scale(double most) { return std::round(std::pow(most, any_share())); }
double any_beta() { return 0.49 / any_scale(any_share() < 0.8 ? 1e30 : 1e300); }

/// From 0 to `m`, and often near either end.
double any_count(double m) {
  const double count = any_scale(m + 1) - 1;
  return any_share() < 0.7 ? count : m - count;
}

Values any_inputs(const Description& bound, double m) {
  const Values all{{"samples", m},
                   {"support", any_count(m)},
                   {"errors", any_count(m)},
                   {"discarded", any_count(m)},
                   {"focus", any_count(m - 1)},
                   {"dimension", any_scale(3 * m)},
                   {"empirical", any_share() / 2},
                   {"radius", 5 * any_share()},
                   {"norm", 5 * any_share()},
                   {"hypotheses", any_scale(1e50)},
                   {"loss-max", any_scale(10)},
                   {"moment", 2.01 + 5 * any_share()},
                   {"tau", 1 + any_share()}};
  Values values;
  for (const std::string_view input : bound.inputs) values.insert(*all.find(input));
  return values;
}

/// mean_test.cpp has the one that reads a list of losses.
std::vector<Description> bounds_on_numbers() {
  std::vector<Description> bounds = table();
  std::erase_if(bounds, [](const Description& bound) { return bound.reads_losses; });
  return bounds;
}

double upper_with(const Description& bound, Values values, const char* input, double change,
                  double beta) {
  values[input] += change;
  return evaluate(bound.name, values, beta).upper;
}

TEST(Property, BoundsRiseWithCountsAndConfidenceAndFallWithSamples) {
  for (const Description& bound : bounds_on_numbers()) {
    EXPECT_TRUE(rc::check([&] {
      const double m = any_scale(1e9);
      const double beta = any_beta();
      const Values values = any_inputs(bound, m);
      const double upper = evaluate(bound.name, values, beta).upper;
      RC_ASSERT(upper >= 0);
      RC_ASSERT(upper <= 1 || !bound.is_probability);
      RC_ASSERT(evaluate(bound.name, values, beta * 0.99).upper >= upper);
      RC_ASSERT(upper_with(bound, values, "samples", any_scale(m), beta) <= upper);
      for (const char* input : {"support", "errors", "discarded", "dimension"}) {
        if (!values.contains(input) || values.at(input) >= m) continue;
        RC_ASSERT(upper_with(bound, values, input, 1, beta) >= upper);
      }
    })) << bound.name;
  }
}

void expect_ordered(Count m, Count k, double beta) {
  SCOPED_TRACE(testing::Message() << "m = " << m << ", k = " << k << ", beta = " << beta);
  const double share = static_cast<double>(k) / static_cast<double>(m);
  const Bound two_sided = scenario_two_sided(m, k, beta);
  EXPECT_LE(two_sided.lower.value_or(2), share);
  for (const Bound& one_sided : {hold_out(m, k, beta), scenario_compression(m, k, beta),
                                 scenario_wait_and_judge(m, k, beta)}) {
    EXPECT_LE(share, one_sided.upper);
    EXPECT_LE(one_sided.upper, two_sided.upper);
  }
}

TEST(Property, OneSidedBoundsLieBetweenTheShareAndTheTwoSidedBound) {
  for (Count m = 1; m <= 40; ++m) {
    for (Count k = 0; k <= m; ++k) expect_ordered(m, k, 0.05);
  }
  EXPECT_TRUE(rc::check([] {
    const double m = any_scale(1e9);
    expect_ordered(static_cast<Count>(m), static_cast<Count>(any_count(m)), any_beta());
  }));
}

TEST(Property, AnyFocusCostsAtMostAFactorOfTwentyInBeta) {
  EXPECT_TRUE(rc::check([] {
    const double m = any_scale(1e9);
    const auto samples = static_cast<Count>(m);
    const auto k = static_cast<Count>(any_count(m));
    const double beta = any_beta();
    const double tuned =
        scenario_tuned(samples, k, static_cast<Count>(any_count(m - 1)), beta).upper;
    RC_ASSERT(tuned <= scenario_compression(samples, k, beta / 20).upper * (1 + 1e-9));
    RC_ASSERT(tuned >= hold_out(samples, k, beta).upper * (1 - 1e-9));
    RC_ASSERT(scenario_budget(samples, k, beta).upper == hold_out(samples, k, beta).upper);
  }));
  EXPECT_LT(scenario_tuned(1000, 150, 773, 0.01).upper,
            scenario_compression(1000, 150, 0.01).upper - 0.005);
}

TEST(Property, AnyBetaBetweenZeroAndOneIsTaken) {
  for (const double beta : {5e-324, 0.5, 0.999, 1 - 0x1p-53}) {
    // With no errors the equation is (1 - e)^m = beta.
    const double exact = -std::expm1(std::log(beta) / 1000);
    EXPECT_GE(hold_out(1000, 0, beta).upper, exact);
    EXPECT_NEAR(hold_out(1000, 0, beta).upper, exact, 1e-13);
    // With one row and no support it is 1 - e = beta.
    EXPECT_GE(scenario_compression(1, 0, beta).upper, 1 - beta);
    EXPECT_NEAR(scenario_compression(1, 0, beta).upper, 1 - beta, 1e-12);
  }
}

TEST(Plan, InvertsEveryBound) {
  for (const Description& bound : bounds_on_numbers()) {
    EXPECT_TRUE(rc::check([&] {
      const double m = any_scale(1e6);
      const double beta = any_beta();
      Values values = any_inputs(bound, m);
      const Bound target = evaluate(bound.name, values, beta);
      // Within rounding of 0 or 1, neighbouring sizes give the same bound.
      if (target.status != Status::ok || target.upper == 0 || std::abs(target.upper - 1) < 1e-9) {
        return;
      }
      values.erase("samples");
      RC_ASSERT(plan(bound.name, target.upper, values, beta).samples.value_or(0) ==
                static_cast<Count>(m));
    })) << bound.name;
  }
}

/// The least count that a binomial stays within at this chance, by adding up its terms.
Count quantile(Count rows, double share, double chance) {
  double term = std::pow(1 - share, rows);
  Count count = 0;
  double sum = term;
  while (sum < chance) {
    term *=
        static_cast<double>(rows - count) / static_cast<double>(count + 1) * share / (1 - share);
    sum += term;
    ++count;
  }
  return count;
}

TEST(Plan, WithAShareFindsTheFirstAndLastOfSeveralCrossings) {
  int recrossings = 0;
  for (const std::string name : {"hold-out", "scenario-compression", "scenario-wait-and-judge",
                                 "scenario-two-sided", "compression-realizable"}) {
    const std::string input = name == "hold-out" ? "errors" : "support";
    const std::string share = name == "hold-out" ? "error-rate" : "support-share";
    for (const auto& [rate, power] :
         {std::pair{0.0, 0.9}, {0.002, 0.9}, {0.01, 0.9}, {0.07, 0.5}, {0.13, 0.99}, {0.2, 0.9}}) {
      std::vector<double> uppers;
      for (Count m = 1; m <= 1000; ++m) {
        const Count k = quantile(m, rate, power);
        uppers.push_back(evaluate(name, {{"samples", m}, {input, k}}, 0.05).upper);
      }
      for (std::size_t i = 99; i < 400; i += 23) {
        if (uppers[i] >= 1) continue;
        const auto is_enough = [&](double upper) { return upper <= uppers[i]; };
        const auto first = std::ranges::find_if(uppers, is_enough);
        const auto last = std::find_if_not(uppers.rbegin(), uppers.rend(), is_enough).base();
        recrossings += static_cast<int>(first != last);
        const SamplePlan found = plan_with_power(name, uppers[i], {{share, rate}}, 0.05, power);
        EXPECT_EQ(found.fewest.samples, first - uppers.begin() + 1) << name << " at " << rate;
        EXPECT_EQ(found.steady_from, last - uppers.begin() + 1) << name << " at " << rate;
      }
    }
  }
  EXPECT_GT(recrossings, 100);
}

TEST(Plan, WithAShareTriesNoSizeBelowTheFocus) {
  for (const double risk : {0.5, 0.1, 0.05}) {
    Count first = 101;
    while (scenario_tuned(first, quantile(first, 0.02, 0.9), 100, 0.01).upper > risk) ++first;
    EXPECT_EQ(plan("scenario-tuned", risk, {{"support-share", 0.02}, {"focus", 100}}, 0.01).samples,
              first);
  }
}

TEST(Plan, SaysWhenARiskIsUnreachable) {
  EXPECT_FALSE(plan("hold-out", 0.05, {{"error-rate", 0.05}}, 0.01).samples);
  EXPECT_FALSE(plan("scenario-compression", 0.5, {{"support-share", 1}}, 0.01).samples);
  EXPECT_FALSE(plan("hold-out", 1e-13, {{"errors", 0}}, 0.01).samples);
  const Plan stuck = plan("vc-agnostic", 0.1, {{"dimension", 3}, {"empirical", 0.2}}, 0.01);
  EXPECT_FALSE(stuck.samples);
  EXPECT_NEAR(stuck.bound.upper, 0.2, 1e-4);
}

TEST(Inputs, EachBadValueIsNamed) {
  const Values good{{"samples", 100},  {"support", 1},   {"errors", 1}, {"discarded", 1},
                    {"dimension", 1},  {"empirical", 0}, {"radius", 1}, {"norm", 1},
                    {"hypotheses", 1}, {"loss-max", 1},  {"moment", 3}, {"tau", 1},
                    {"focus", 1}};
  for (const Description& bound : bounds_on_numbers()) {
    Values values;
    for (const std::string_view input : bound.inputs) values.insert(*good.find(input));
    for (const double bad : {-1.0, std::nan(""), HUGE_VAL}) {
      EXPECT_TRUE(fails_with("--beta is", [&] { return evaluate(bound.name, values, bad); }));
      for (const std::string_view input : bound.inputs) {
        Values changed = values;
        changed.find(input)->second = bad;
        const std::string option = std::string("--").append(input);
        const auto call = [&] { return evaluate(bound.name, changed, 0.01); };
        EXPECT_TRUE(fails_with(option + " is", call)) << bound.name << option << " " << bad;
        changed.erase(changed.find(input));
        EXPECT_TRUE(fails_with("needs " + option, call));
      }
    }
    values["other"] = 1;
    EXPECT_TRUE(fails_with("not use --other", [&] { return evaluate(bound.name, values, 0.01); }));
  }
}

TEST(Inputs, InconsistentValuesAreRefused) {
  EXPECT_TRUE(fails_with("--samples is 0", [] { return hold_out(0, 0, 0.1); }));
  EXPECT_TRUE(fails_with("--samples is", [] { return hold_out(kMaxSamples + 1, 0, 0.1); }));
  EXPECT_TRUE(fails_with("--errors is 6", [] { return hold_out(5, 6, 0.1); }));
  EXPECT_TRUE(fails_with("--support is 6", [] { return scenario_two_sided(5, 6, 0.1); }));
  EXPECT_TRUE(fails_with("--focus is 5", [] { return scenario_tuned(5, 1, 5, 0.1); }));
  EXPECT_TRUE(fails_with("--support is 6", [] { return scenario_budget(5, 6, 0.1); }));
  EXPECT_TRUE(fails_with("--dimension is 0", [] { return vc_consistent(5, 0, 0.1); }));
  EXPECT_TRUE(fails_with("--empirical is 3", [] { return vc_bounded_loss(5, 1, 3, 2, 0.1); }));
  EXPECT_TRUE(fails_with("--moment is 2", [] { return vc_unbounded_loss(5, 1, 0, 2, 1, 0.1); }));
  EXPECT_TRUE(fails_with("whole number", [] { return finite_additive(5, 1.5, 0, 0.1); }));
  EXPECT_TRUE(fails_with("--errors is 0.5", [] {
    return plan("hold-out", 0.1, {{"errors", 0.5}}, 0.1);
  }));
  EXPECT_TRUE(fails_with("no --samples", [] {
    return plan("hold-out", 0.1, {{"samples", 5}}, 0.1);
  }));
}

TEST(Inputs, AFailedConditionOnTheSamplesIsVacuousAndSaysWhy) {
  for (const Bound& bound : {vc_hard_margin(10, 5, 0.1), vc_agnostic(10, 1000, 0, 0.1),
                             vc_consistent(10, 1000, 0.1), vc_relative(10, 1000, 0, 0.1),
                             scenario_a_priori(10, 11, 0.1), scenario_discarding(10, 5, 6, 0.1)}) {
    EXPECT_EQ(bound.status, Status::vacuous);
    EXPECT_EQ(bound.upper, 1);
    EXPECT_NE(bound.reason.find("it needs"), std::string::npos);
  }
}

}  // namespace
}  // namespace riskcert::bounds
