#include "assess/sequence.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "assess/smoothing.hpp"
#include "table/samples.hpp"

namespace riskcert {
namespace {

constexpr std::size_t kMostGuidingRows = 20'000;
constexpr std::size_t kMostValues = 256;
constexpr std::size_t kFewestTests = 12;
// Each test is a pass over the certified rows, and together they are to read about so many.
constexpr std::size_t kRowsInAllTests = 100'000'000;
// So many standard errors from the requirement, a test's result is as good as known.
constexpr double kSurePass = 8;
constexpr double kSureFailure = -4;

/// The pilot, sorted by what the parameter is compared with, and with its outcomes smoothed.
class Guide {
 public:
  Guide(const Answers& answers, const Pilot& pilot, Rule rule, RuleParameter parameter)
      : answers_(answers), rule_(std::move(rule)), parameter_(parameter) {
    (rule_.*parameter).reset();
    for (std::size_t k = 0; k < std::min(pilot.rows().size(), kMostGuidingRows); ++k)
      rows_.push_back({dial_of(answers.at(pilot.rows()[k], rule_), parameter), pilot.rows()[k]});
    std::ranges::sort(rows_, {}, &Row::dial);
    growth_ =
        static_cast<double>(pilot.certified_rows().size()) / static_cast<double>(rows_.size());
    if (parameter == &Rule::threshold)
      positive_chances_ = smoothed([](const Case& c) { return c.is_positive ? 1.0 : 0.0; });
  }

  /// Ascending: the pilot's values, and those halfway between.
  [[nodiscard]] std::vector<double> values() const {
    std::vector<double> values;
    for (const std::size_t k : evenly_spaced(rows_.size(), kMostValues)) {
      if (!values.empty() && rows_.size() < kMostValues / 2)
        values.push_back(std::midpoint(values.back(), rows_[k].dial));
      values.push_back(rows_[k].dial);
    }
    values.erase(std::unique(values.begin(), values.end()), values.end());
    if (parameter_ == &Rule::sureness)
      values.insert(values.begin(), rule_.threshold ? 0 : std::numeric_limits<double>::lowest());
    return values;
  }

  /// At each value, by how many standard errors the metric is expected to beat the demand, in the
  /// subgroup where that is least.
  [[nodiscard]] std::vector<double> leads(const std::vector<double>& values, const Metric& metric,
                                          double allowed, const Subgroups* subgroups,
                                          const ClaimOptions& options) const {
    const double loss_max = options.loss_max.value_or(1);
    const bool is_smoothed = parameter_ == &Rule::sureness && metric.needs != Needs::abstention;
    const std::vector<double> losses =
        is_smoothed ? smoothed([&](const Case& c) { return loss_on(metric, c, loss_max); })
                    : std::vector<double>();
    const double odds = prevalence_odds(options);
    std::vector<double> leads;
    Rule rule = rule_;
    for (const double value : values) {
      rule.*parameter_ = value;
      std::map<std::size_t, Sums> sums{{0, {}}};
      for (std::size_t k = 0; k < rows_.size(); ++k) {
        const std::size_t subgroup = subgroups == nullptr ? 0 : subgroups->of(rows_[k].row);
        for_each_outcome(k, rule, odds, [&](const Case& c, double weight) {
          const std::optional<double> loss = loss_on(metric, c, loss_max);
          if (!loss) return;
          sums[0].add(is_smoothed ? losses[k] : *loss, weight);
          if (subgroup > 0) sums[subgroup].add(is_smoothed ? losses[k] : *loss, weight);
        });
      }
      double least = HUGE_VAL;
      for (const auto& [subgroup, sum] : sums) least = std::min(least, lead_of(sum, allowed));
      leads.push_back(least);
    }
    return leads;
  }

 private:
  struct Row {
    double dial;
    std::size_t row;
  };
  struct Sums {
    double loss = 0;
    double rows = 0;
    void add(double more, double weight) {
      loss += weight * more;
      rows += weight;
    }
  };

  template <class Outcome>
  [[nodiscard]] std::vector<double> smoothed(const Outcome& outcome) const {
    std::vector<double> dials;
    std::vector<std::optional<double>> outcomes;
    for (const Row& row : rows_) {
      dials.push_back(row.dial);
      outcomes.emplace_back(outcome(answers_.at(row.row, rule_)));
    }
    return smooth(dials, outcomes);
  }

  /// The weight of a positive row that gives the stated prevalence.
  [[nodiscard]] double prevalence_odds(const ClaimOptions& options) const {
    if (!options.prevalence || positive_chances_.empty()) return 1;
    const double found = std::accumulate(positive_chances_.begin(), positive_chances_.end(), 0.0) /
                         static_cast<double>(rows_.size());
    return *options.prevalence / (1 - *options.prevalence) * (1 - found) / found;
  }

  /// For a threshold, the row counts with either label, weighted by its smoothed chance.
  template <class Add>
  void for_each_outcome(std::size_t k, const Rule& rule, double odds, const Add& add) const {
    Case c = answers_.at(rows_[k].row, rule);
    if (positive_chances_.empty()) return add(c, 1);
    for (const bool is_positive : {false, true}) {
      c.is_positive = is_positive;
      c.is_right = c.says_positive == is_positive;
      add(c, is_positive ? odds * positive_chances_[k] : 1 - positive_chances_[k]);
    }
  }

  /// The pilot's own error counts, as well as that of the test.
  [[nodiscard]] double lead_of(const Sums& sum, double allowed) const {
    if (sum.rows < 1e-9) return -HUGE_VAL;
    return (allowed - sum.loss / sum.rows) *
           std::sqrt(sum.rows / (allowed * (1 - allowed) * (1 + 1 / growth_)));
  }

  const Answers& answers_;
  Rule rule_;
  RuleParameter parameter_;
  std::vector<Row> rows_;
  std::vector<double> positive_chances_;
  /// Certified rows for each of these.
  double growth_ = 1;
};

/// Where the more useful values lie: above (1) or below (-1), or 0 if the demands disagree.
int useful_way(RuleParameter parameter, const std::vector<Demand>& demands) {
  int way = 0;
  for (const Demand& demand : demands) {
    int own = demand.metric.useful_way;
    if (parameter == &Rule::sureness)
      own = demand.metric.needs == Needs::abstention && demands.size() == 1 ? 1 : -1;
    if (parameter == &Rule::half_width) own = -1;
    if (own * way < 0) return 0;
    way = own != 0 ? own : way;
  }
  return way;
}

}  // namespace

double dial_of(const Case& c, RuleParameter parameter) {
  if (parameter == &Rule::threshold) return c.score;
  return parameter == &Rule::sureness ? c.sureness : c.stretch;
}

double likeliest_threshold(const Answers& answers, const Pilot& pilot) {
  const Guide guide(answers, pilot, {}, &Rule::threshold);
  const std::vector<double> values = guide.values();
  const std::vector<double> leads = guide.leads(values, metric_named("error"), 0.5, nullptr, {});
  return values[std::ranges::max_element(leads) - leads.begin()];
}

std::vector<double> list_values(const ClaimMaker& maker, const Rule& fixed, RuleParameter parameter,
                                const std::vector<Demand>& demands) {
  const Guide guide(maker.answers, maker.pilot, fixed, parameter);
  std::vector<double> values = guide.values();
  const int way = useful_way(parameter, demands);
  if (way < 0) std::ranges::reverse(values);
  std::vector<double> leads(values.size(), HUGE_VAL);
  for (const Demand& demand : demands) {
    const double allowed =
        std::clamp(share_at(maker.subject(demand.metric, 0), demand.value), 1e-9, 1 - 1e-9);
    const std::vector<double> own =
        guide.leads(values, demand.metric, allowed, &maker.subgroups, maker.options);
    std::ranges::transform(leads, own, leads.begin(),
                           [](double a, double b) { return std::min(a, b); });
  }
  auto first = static_cast<std::size_t>(std::ranges::max_element(leads) - leads.begin());
  std::size_t end = way == 0 ? first + 1 : values.size();
  const std::size_t affordable =
      std::max(kFewestTests, kRowsInAllTests / maker.pilot.certified_rows().size());
  while (end - first > affordable && leads[end - 1] < kSureFailure) --end;
  while (end - first > affordable && leads[first + 1] > kSurePass) ++first;
  std::vector<double> listed;
  for (const std::size_t k : evenly_spaced(end - first, affordable))
    listed.push_back(values[first + k]);
  return listed;
}

}  // namespace riskcert
