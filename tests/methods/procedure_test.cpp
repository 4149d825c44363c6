#include "riskcert/procedure.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "claims/protocol.hpp"
#include "core/random.hpp"
#include "expect.hpp"
#include "methods/rounds.hpp"

namespace riskcert {
namespace {

using Draws = std::vector<double>;

/// Neither an optimum nor monotone: it depends on the order of its scenarios and on their copies.
double erratic_level(const Draws& seen) {
  double level = 0;
  for (const double draw : seen) level = 0.7 * level + 0.35 * draw + 0.1;
  return level;
}

/// Coarse, so that different scenarios tie.
double whole_excess(double level, double draw) { return std::ceil((draw - level) / 4); }

Draws dice(std::size_t count, std::uint64_t seed) {
  Random random(seed);
  Draws draws(count);
  for (double& draw : draws) draw = static_cast<double>(random.below(20));
  return draws;
}

Draws values_at(const Draws& draws, const std::vector<std::size_t>& rows) {
  Draws values;
  for (const std::size_t row : rows) values.push_back(draws[row]);
  return values;
}

/// The values picked with no pilot at all, so that none can differ between two sets of draws.
Draws picks_among(const Draws& draws) {
  double level = 0;
  const Procedure procedure{
      .solve =
          [&](Procedure::Rows rows) {
            level = erratic_level(values_at(draws, {rows.begin(), rows.end()}));
          },
      .violations =
          [&](Procedure::Rows rows) {
            Draws amounts;
            for (const std::size_t row : rows) amounts.push_back(whole_excess(level, draws[row]));
            return amounts;
          },
      .precedes = [&](std::size_t i, std::size_t j) { return draws[i] < draws[j]; }};
  const Protocol protocol{.method = Method::pick_to_learn};
  const Pilot none = Pilot::draw(draws.size(), 0, 0);
  Context context;
  Rounds rounds(protocol, none, {}, context);
  rounds.run_stage(procedure);
  return values_at(draws, rounds.picks().picked);
}

TEST(Rounds, HaveThePreferencePropertyWithRepeatedScenarios) {
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    const Draws all = dice(80, seed);
    const Draws picks = picks_among(all);
    std::multiset<double> needed(picks.begin(), picks.end());
    Random random(seed, 1);
    Draws part;
    for (const std::size_t row : random.permutation(all.size())) {
      if (needed.extract(all[row]) || random.below(2) == 0) part.push_back(all[row]);
    }
    EXPECT_EQ(picks_among(part), picks);
  }
}

TEST(CertifyDecision, EachCopyOfAScenarioCountsAndTheSolverAlwaysGetsOne) {
  const auto stubborn = [](const Draws& seen) { return seen.at(0) - 1; };
  const auto result = certify_decision(Draws(50, 1.0), stubborn, whole_excess, {.pilot = 0});
  EXPECT_EQ(result.pilot.size(), 1);
  EXPECT_EQ(result.certificate.support, 49);
  EXPECT_EQ(result.certificate.status, Status::vacuous);
}

TEST(CertifyDecision, FailsNoMoreOftenThanBeta) {
  constexpr int kRuns = 300;
  for (Protocol protocol :
       {Protocol{}, {.pilot = 0}, {.max_picks = 2}, {.method = Method::hold_out}}) {
    protocol.beta = 0.2;
    int failures = 0;
    double mean_margin = 0;
    for (int run = 0; run < kRuns; ++run) {
      const auto result =
          certify_decision(dice(100, run), erratic_level, whole_excess, protocol, {.threads = 1});
      const double risk = std::max(0.0, 19 - std::floor(result.decision)) / 20;
      failures += static_cast<int>(risk > result.certificate.upper);
      mean_margin += (result.certificate.upper - risk) / kRuns;
    }
    EXPECT_LE(failures, protocol.beta * kRuns);
    EXPECT_LT(mean_margin, 0.25);
  }
}

TEST(CertifyDecision, RefusesWhatItCannotCertify) {
  const auto undefined = [](double, double) { return std::nan(""); };
  EXPECT_TRUE(
      fails_with("NaN", [&] { return certify_decision(dice(9, 0), erratic_level, undefined); }));
  EXPECT_TRUE(fails_with("no scenarios",
                         [] { return certify_decision(Draws{}, erratic_level, whole_excess); }));
  EXPECT_TRUE(fails_with("needs a convex program", [] {
    return certify_decision(dice(9, 0), erratic_level, whole_excess, {.method = Method::scenario});
  }));
}

}  // namespace
}  // namespace riskcert
