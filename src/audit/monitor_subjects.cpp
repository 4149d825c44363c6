// Deployments that keep their promise exactly, so that every alarm is false. Alpha is the audit's
// beta.
#include <algorithm>

#include "audit/population.hpp"
#include "core/random.hpp"
#include "riskcert/monitor.hpp"

namespace riskcert {
namespace {

constexpr double kPromisedRisk = 0.1;
constexpr std::size_t kLoggedRows = 3000;
constexpr std::size_t kLoggedUnits = 150;

struct Deployment {
  std::vector<double> losses;
  /// After each row, the average of the losses' means given the past.
  std::vector<double> averages;
};

/// In "bursts" and "drift" the next loss depends on the last: in its spread, and in its mean.
Deployment deploy(const AuditCase& trial) {
  Random random(trial.seed);
  Deployment log;
  double total = 0;
  bool follows_large = false;
  for (std::size_t t = 1; t <= trial.rows; ++t) {
    const double mean = trial.distribution == "drift" && follows_large ? 0.8 : kPromisedRisk;
    const double size = trial.distribution == "bursts" && !follows_large ? 0.3 : 1;
    follows_large = random.uniform() < mean / size;
    log.losses.push_back(follows_large ? size : 0);
    log.averages.push_back((total += mean) / static_cast<double>(t));
  }
  return log;
}

Watch watch_losses(const std::vector<double>& losses, double beta) {
  Monitor monitor({.losses = {.protocol = {.beta = beta}}, .risk = kPromisedRisk, .alpha = beta});
  monitor.add({.cells = Matrix::dense(losses.size(), 0, {}),
               .roles = {{Role::loss, Target{{.name = "loss"}, losses}}}},
              {.threads = 1});
  return monitor.result();
}

Examined alarm_on(bool is_raised, double risk, std::uint64_t samples) {
  return {{is_raised ? Verdict::fails : Verdict::holds, risk, risk}, samples};
}

Examined examine_alarm(const AuditCase& trial) {
  const Watch watch = watch_losses(deploy(trial).losses, trial.beta);
  return alarm_on(watch.alarm_row.has_value(), kPromisedRisk, watch.rows);
}

Examined examine_average(const AuditCase& trial) {
  const Deployment log = deploy(trial);
  const Watch watch = watch_losses(log.losses, trial.beta);
  Finding finding = Finding::exact(watch.average.limit, log.averages.back());
  for (const Watch::Point& point : watch.history)
    finding.join(Finding::exact(point.upper, log.averages[point.row - 1]));
  return {finding, watch.rows};
}

/// Whether a hold-out bound, taken afresh as the log grows, ever falls below the true mean.
bool fails_by_peeking(const std::vector<double>& losses, double mean, double beta) {
  std::size_t failures = 0;
  std::size_t next_look = 10;
  for (std::size_t t = 1; t <= losses.size(); ++t) {
    failures += losses[t - 1] > 0 ? 1 : 0;
    if (t < next_look) continue;
    if (bounds::hold_out(t, failures, beta).upper < mean) return true;
    next_look += t / 10;
  }
  return false;
}

Examined examine_peeking_alarm(const AuditCase& trial) {
  std::vector<double> gains = deploy(trial).losses;
  for (double& value : gains) value = 1 - value;
  return alarm_on(fails_by_peeking(gains, 1 - kPromisedRisk, trial.beta), kPromisedRisk,
                  trial.rows);
}

Examined examine_peeking_average(const AuditCase& trial) {
  return alarm_on(fails_by_peeking(deploy(trial).losses, kPromisedRisk, trial.beta), kPromisedRisk,
                  trial.rows);
}

/// The promise is the true error on a new unit, or on a new row if the units are forgotten.
auto watching_units(bool is_row_by_row) {
  return [=](const AuditCase& trial) {
    const Population& population = Population::named(trial.distribution);
    Table table = population.draw(trial.rows, Shape::classes, false, trial.seed);
    MonitorOptions options{
        .losses = {.protocol = population.protocol_for(trial)},
        .risk = population.truth(
            {.metric = "error", .unit = is_row_by_row ? Unit::row : Unit::group}, {}),
        .alpha = trial.beta};
    if (is_row_by_row) forget_units(table, options.losses.protocol);
    Monitor monitor(options);
    monitor.add(table, {.threads = 1});
    const Watch watch = monitor.result();
    return alarm_on(watch.alarm_row.has_value(), watch.risk, watch.average.samples);
  };
}

}  // namespace

std::vector<Subject> monitor_subjects(double beta) {
  const std::vector<std::string_view> units{"small-hard-groups", "large-hard-groups", "blocks"};
  const double often = twice_beta(beta);
  return {
      {"monitor/alarm", {"steady", "bursts"}, examine_alarm, {kLoggedRows}},
      {"monitor/average", {"steady", "bursts", "drift"}, examine_average, {kLoggedRows}},
      {"monitor/groups-and-blocks", units, watching_units(false), {kLoggedUnits}},
      {"unsound/monitor-peeking-alarm", {"steady"}, examine_peeking_alarm, {kLoggedRows}, often},
      {"unsound/monitor-peeking-average",
       {"steady"},
       examine_peeking_average,
       {kLoggedRows},
       often},
      {"unsound/monitor-row-by-row",
       {"large-hard-groups", "blocks"},
       watching_units(true),
       {kLoggedUnits},
       often}};
}

}  // namespace riskcert
