#include "assess/curve.hpp"

#include <algorithm>
#include <cmath>

#include "assess/sequence.hpp"
#include "data/samples.hpp"

namespace riskcert {
namespace {

constexpr std::size_t kCurveRows = 20'000;
constexpr std::size_t kCurvePoints = 100;

std::vector<Metric> usual_metrics(const Answers& answers, const Rule& rule) {
  std::vector<Metric> usual;
  if (rule.sureness) usual.push_back(metric_named("answered"));
  if (answers.kind != Needs::classes && !rule.threshold) return usual;
  usual.push_back(metric_named("error"));
  for (const char* name : {"recall", "specificity", "precision"}) {
    if (!answers.is_positive.empty()) usual.push_back(metric_named(name));
  }
  return usual;
}

}  // namespace

std::vector<std::pair<std::string, double>> estimate_others(const Claimant& claimant,
                                                            const Rule& rule,
                                                            const std::vector<Metric>& claimed) {
  std::vector<std::pair<std::string, double>> estimates;
  for (const Metric& metric : usual_metrics(claimant.answers, rule)) {
    if (std::ranges::count(claimed, metric.name, &Metric::name) > 0 || claimant.is_derived(metric))
      continue;
    const Tally tally = claimant.tally(metric, rule)[0];
    if (tally.samples > 0)
      estimates.emplace_back(metric.name, value_at(claimant.subject(metric, 0), tally.mean()));
  }
  return estimates;
}

std::vector<std::pair<std::string, std::vector<double>>> trace_curve(
    const Claimant& claimant, const Rule& rule, Knob knob, const std::vector<Demand>& demands) {
  std::vector<std::size_t> rows =
      scattered_sample(claimant.pilot.certified_rows().size(), kCurveRows);
  std::vector<double> dials;
  dials.reserve(rows.size());
  for (std::size_t& row : rows) {
    row = claimant.pilot.certified_rows()[row];
    dials.push_back(dial_of(claimant.answers.at(row, rule), knob));
  }
  std::ranges::sort(dials);
  std::vector<double> values{dials.back()};
  for (const std::size_t k : evenly_spaced(dials.size(), kCurvePoints)) values.push_back(dials[k]);
  if (rule.*knob) values.push_back(std::max(*(rule.*knob), dials.front()));
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());

  std::vector<Metric> drawn;
  if (knob == &Rule::threshold) drawn = {metric_named("recall"), metric_named("specificity")};
  if (knob == &Rule::sureness) drawn = {metric_named("answered")};
  for (const Demand& demand : demands) {
    if (std::ranges::count(drawn, demand.metric.name, &Metric::name) == 0 &&
        !claimant.is_derived(demand.metric))
      drawn.push_back(demand.metric);
  }
  std::vector<std::pair<std::string, std::vector<double>>> curve{
      {std::string(knob_name(knob)), values}};
  Rule tried = rule;
  for (const Metric& metric : drawn) {
    const Claim subject = subject_for(metric, claimant.answers, claimant.options);
    std::vector<double>& line = curve.emplace_back(metric.name, std::vector<double>()).second;
    for (const double value : values) {
      tried.*knob = value;
      double sum = 0;
      double count = 0;
      for (const std::size_t row : rows) {
        const std::optional<double> loss =
            loss_on(metric, claimant.answers.at(row, tried), subject.loss_max.value_or(1));
        sum += loss.value_or(0);
        count += loss ? 1 : 0;
      }
      line.push_back(count > 0 ? value_at(subject, sum / count) : NAN);
    }
  }
  return curve;
}

}  // namespace riskcert
