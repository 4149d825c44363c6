#include "riskcert/monitor.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <gtest/gtest.h>

#include "core/random.hpp"
#include "expect.hpp"
#include "monitor/evidence_process.hpp"
#include "riskcert/sample.hpp"

namespace riskcert {
namespace {

std::vector<double> failures_at(double rate, std::size_t count, Random& random) {
  std::vector<double> losses(count);
  for (double& loss : losses) loss = random.uniform() < rate ? 1 : 0;
  return losses;
}

Table log_of(const std::vector<double>& losses) {
  return {.cells = Matrix::dense(losses.size(), 0, {}),
          .roles = {{Role::loss, {{.name = "loss"}, losses}}}};
}

// Over all 2^12 histories at exactly the promised risk, the bets are fair: their mean is the weight
// that has been staked.
TEST(Evidence, HasTheMeanThatVillesInequalityNeeds) {
  constexpr unsigned kSteps = 12;
  for (const double risk : {0.001, 0.1, 0.5, 0.95}) {
    double mean = 0;
    for (unsigned history = 0; history < 1U << kSteps; ++history) {
      EvidenceProcess process(risk);
      double chance = 1;
      for (unsigned t = 0; t < kSteps; ++t) {
        const bool fails = (history >> t & 1U) != 0;
        chance *= fails ? risk : 1 - risk;
        process.add(fails ? 1 : 0, t);
      }
      EXPECT_GE(process.evidence(), 0);
      mean += chance * process.evidence();
    }
    EXPECT_NEAR(mean, 1 - 1 / std::log(kSteps + std::numbers::e), 1e-9) << risk;
  }
}

TEST(Monitor, SeesALateDoublingWithinAMedianOf350Rows) {
  std::vector<std::uint64_t> delays;
  for (std::uint64_t seed = 0; seed < 301; ++seed) {
    Random random(seed);
    Monitor monitor({.risk = 0.1});
    monitor.add(log_of(failures_at(0.1, 5000, random)));
    if (monitor.result().alarm_row) continue;
    monitor.add(log_of(failures_at(0.2, 1000, random)));
    delays.push_back(monitor.result().alarm_row.value_or(6000) - 5000);
  }
  std::ranges::sort(delays);
  ASSERT_GE(delays.size(), 292);
  EXPECT_LE(delays[delays.size() / 2], 350);
}

TEST(Monitor, GivesOneAnswerHoweverTheLogIsCutAndKeepsFewPoints) {
  Random random(1);
  std::vector<double> losses = failures_at(0.05, 9000, random);
  std::fill(losses.begin() + 8000, losses.end(), 1);
  for (const std::size_t block : {1, 7}) {
    const MonitorOptions options{.losses = {.protocol = {.block = block}}, .risk = 0.1};
    Monitor whole(options);
    whole.add(log_of(losses));
    Monitor parts(options);
    for (auto first = losses.begin(); first != losses.end(); first += 90)
      parts.add(log_of({first, first + 90}));
    const Watch watch = whole.result();
    EXPECT_EQ(parts.result().json(), watch.json());
    EXPECT_LE(watch.history.size(), 512);
    EXPECT_EQ(watch.average.samples, 9000 / block);
    EXPECT_NEAR(static_cast<double>(watch.since_row.value_or(0)), 8000, 30);
  }
}

TEST(Monitor, TakesItsRiskFromTheModelAndSeesFlippedLabels) {
  const Model model =
      certify(sample("gaussians", 600, 1), {.claims = {{.method = Method::hold_out}}});
  Monitor monitor(model);
  monitor.add(sample("gaussians", 1000, 2));
  EXPECT_EQ(monitor.result().risk, model.certificate().upper);
  EXPECT_FALSE(monitor.result().alarm_row);
  Table flipped = sample("gaussians", 50, 3);
  for (double& label : flipped.target.value().cells) label = -label;
  monitor.add(flipped);
  EXPECT_GT(monitor.result().alarm_row.value_or(0), 1000);
}

TEST(Monitor, RefusesWhatWouldVoidItsPromise) {
  const auto refuses = [](std::string_view words, const MonitorOptions& options, Role role) {
    Table table = log_of({0, 0, 0});
    table.roles[role] = {{.name = "unit"}, {1, 2, 1}};
    EXPECT_TRUE(fails_with(words, [&] { Monitor(options).add(table); })) << words;
  };
  refuses("give the --risk", {}, Role::group);
  refuses("--risk is 5", {.risk = 5}, Role::group);
  refuses("has come before", {.risk = 0.1}, Role::group);
  refuses("sort the log", {.risk = 0.1}, Role::time);
  EXPECT_TRUE(fails_with("no rows", [] { return Monitor({.risk = 0.1}).result(); }));
}

TEST(AssessModel, RefusesItsTrainingRowsAndKeepsTheChosenThreshold) {
  const Table training = sample("gaussians", 200, 1);
  const Model model = certify(training);
  EXPECT_THROW(assess(model, training), Error);
  const Table fresh = sample("gaussians", 500, 2);
  const AssessedModel made = assess(model, fresh, {.require = {"recall>=0.95"}, .tune = true});
  ASSERT_TRUE(made.assessment.passed());
  const Predictions said = Model::deserialize(made.model.serialize()).predict(fresh);
  std::uint64_t missed = 0;
  for (std::size_t i = 0; i < said.values.size(); ++i)
    missed += fresh.target.value().cells[i] == 1 && said.values[i] == 0 ? 1 : 0;
  EXPECT_EQ(missed, made.assessment.certificate.claims.at(0).counted);
}

}  // namespace
}  // namespace riskcert
