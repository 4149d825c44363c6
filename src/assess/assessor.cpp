// From the options to the list of claims, and the division of beta among them.
#include <algorithm>
#include <cmath>
#include <map>

#include "assess/assess.hpp"
#include "assess/choice.hpp"
#include "assess/curve.hpp"
#include "assess/options.hpp"
#include "assess/sequence.hpp"
#include "claims/unit_doubts.hpp"
#include "claims/wording.hpp"
#include "data/roles.hpp"
#include "data/split.hpp"

namespace riskcert {
namespace {

constexpr double kSequencePilot = 0.2;
// A longer pilot would list the values no better.
constexpr double kLongestSequencePilot = 20'000;

bool is_about_classes(const Metric& metric) {
  return metric.needs == Needs::classes || metric.needs == Needs::positives;
}

/// What is to be claimed, and which part of the rule the requirements choose. It reads no row.
struct Plan {
  Plan(const Answers& answers, const AssessOptions& options, bool has_units) {
    for (const std::string& text : options.require) demands.push_back(parse_demand(text));
    const auto is_demanded = [&](const auto& test) {
      return std::ranges::any_of(demands, test, &Demand::metric);
    };
    const bool has_scores_alone =
        answers.kind != Needs::classes && !answers.scores.empty() && !answers.rule.threshold;
    if (options.abstain) {
      knob = &Rule::sureness;
      needs_centre = has_scores_alone;
    } else if (has_scores_alone ? is_demanded(is_about_classes)
                                : answers.may_take_threshold && is_demanded([](const Metric& m) {
                                    return m.needs == Needs::positives;
                                  })) {
      knob = &Rule::threshold;
    } else if (answers.kind != Needs::intervals &&
               is_demanded([](const Metric& m) { return m.needs == Needs::intervals; })) {
      knob = &Rule::half_width;
    }
    for (const Demand& demand : demands) add_choosing(demand);
    is_by_rank = choosing.size() == 1 && choosing[0].metric.key != nullptr && !has_units &&
                 !answers.rule.sureness &&
                 (knob != &Rule::sureness || choosing[0].metric.needs == Needs::abstention);

    for (const Demand& demand : demands) add(demand.metric);
    for (const std::string& name : options.metrics) add(metric_typed(name));
    if (options.prevalence && std::ranges::none_of(claimed, [](const Metric& m) {
          return is_about_classes(m) && m.key == nullptr;
        })) {
      add(metric_named("precision"));
      add(metric_named("npv"));
    }
    if (claimed.empty()) add(main_metric(answers, options));
  }

  void add(const Metric& metric) {
    if (std::ranges::count(claimed, metric.name, &Metric::name) == 0) claimed.push_back(metric);
  }

  /// Of two demands on one metric, only the stricter chooses.
  void add_choosing(const Demand& demand) {
    if (!depends_on_knob(demand.metric)) return;
    const auto same = std::ranges::find(choosing, demand.metric.name,
                                        [](const Demand& d) { return d.metric.name; });
    if (same == choosing.end()) {
      choosing.push_back(demand);
    } else if (!demand.allows(same->value)) {
      *same = demand;
    }
  }

  [[nodiscard]] bool depends_on_knob(const Metric& metric) const {
    if (knob == &Rule::threshold) return is_about_classes(metric);
    return knob == &Rule::sureness ||
           (knob == &Rule::half_width && metric.needs == Needs::intervals);
  }

  [[nodiscard]] bool chooses(const Metric& metric) const {
    return std::ranges::any_of(choosing,
                               [&](const Demand& d) { return d.metric.name == metric.name; });
  }

  /// A rank among one class's scores leaves the other class's rows untouched.
  [[nodiscard]] bool is_untouched(const Metric& metric) const {
    return !depends_on_knob(metric) ||
           (is_by_rank && knob == &Rule::threshold && metric.key != nullptr);
  }

  std::vector<Demand> demands;
  /// Those that the knob decides.
  std::vector<Demand> choosing;
  std::vector<Metric> claimed;
  Knob knob = nullptr;
  bool is_by_rank = false;
  /// Whether the pilot must first find the threshold from which sureness is measured.
  bool needs_centre = false;
};

void check_plan(const Plan& plan, const Answers& answers, const Table& table,
                const AssessOptions& options) {
  Rule rule = answers.rule;
  if (plan.knob != nullptr) rule.*plan.knob = 0;
  if (plan.needs_centre) rule.threshold = 0;
  for (const Metric& metric : plan.claimed) {
    check_known(metric, answers, rule, table, options);
    if (metric.kind == Loss::pairwise && (has_units(table) || plan.chooses(metric)))
      fail("auc is about pairs of independent rows, so it takes no ",
           has_units(table) ? Message(option::group, " or ", option::time)
                            : Message("requirement under ", option::abstain));
    if (options.prevalence && !is_about_classes(metric))
      fail(option::prevalence, " does not apply to ", metric.name);
  }
  const double loss_max = options.loss_max.value_or(1);
  for (const Demand& demand : plan.demands) {
    if (demand.value >= loss_max && demand.metric.kind == Loss::up_to_max)
      fail(option::require, " is ", in_quotes(demand.text), ", which every model meets when ",
           option::loss_max, " is ", loss_max, loss_max == 1 ? "; for 5%, write 0.05 or 5%" : "");
  }
  if (!options.prevalence) return;
  check_known(metric_named("recall"), answers, rule, table, options);
  // Recall and specificity do not see one negative class taken for another.
  if (std::ranges::count(plan.claimed, Needs::classes, &Metric::needs) > 0 &&
      (!rule.threshold || std::ranges::count(answers.is_unknown, 1) > 0))
    fail(option::prevalence, " gives an error rate only for two classes and a ", option::threshold,
         "; ask for precision, npv or f1");
  if (rule.sureness || has_units(table))
    fail(option::prevalence,
         " needs each class's error over all of its rows, as independent draws, so it takes no ",
         rule.sureness ? Message(option::abstain) : Message(option::group, " or ", option::time));
}

Pilot draw_pilot(const Plan& plan, const Table& table, const AssessOptions& options,
                 Context& context) {
  const bool is_needed = plan.needs_centre || (plan.knob != nullptr && !plan.is_by_rank);
  const auto rows = static_cast<double>(table.cells.rows());
  const double share =
      options.protocol.pilot.value_or(std::min(kSequencePilot, kLongestSequencePilot / rows));
  if (is_needed && share == 0)
    fail(option::pilot("0"), " leaves no rows on which to list the values to test");
  const Split split = is_needed || has_units(table) || options.protocol.block
                          ? Split::by_values(table, true, options.protocol, context)
                          : Split::by_position(table.cells.rows(), 0);
  Pilot pilot = split.draw(is_needed ? share : 0);
  check_certified_rows(pilot);
  return pilot;
}

/// Any recall can be had by calling every row positive, and any specificity by calling none.
std::optional<Message> doubt_threshold(const Assessment& assessment) {
  auto estimates = assessment.estimates;
  for (const Claim& claim : assessment.certificate.claims) {
    if (claim.estimate && !claim.subgroup) estimates.emplace_back(claim.metric, *claim.estimate);
  }
  for (const auto& [metric, value] : estimates) {
    if (value > 0 || (metric != "recall" && metric != "specificity")) continue;
    return Message("this threshold is of no use, as its ", metric,
                   " on these rows is 0; check that a higher score stands for ",
                   in_quotes(assessment.rule.positive));
  }
  return std::nullopt;
}

class Assessor {
 public:
  Assessor(const Plan& plan, const Claimant& claimant)
      : plan_(plan), claimant_(claimant), rule_(claimant.answers.rule) {
    // One share for the choice, and one for each other metric that is counted.
    std::size_t shares = plan.knob != nullptr ? 1 : 0;
    for (const Metric& metric : counted_metrics())
      shares += !plan.chooses(metric) && plan.is_untouched(metric) ? 1 : 0;
    share_ = Budget(claimant.options.protocol).among(shares);
    if (plan.needs_centre) rule_.threshold = likeliest_threshold(claimant.answers, claimant.pilot);
    if (plan.knob != nullptr) choose();
  }

  [[nodiscard]] const Rule& rule() const { return rule_; }
  [[nodiscard]] bool has_rule() const { return has_rule_; }

  std::vector<Claim> claims() {
    std::vector<Claim> claims;
    for (const Metric& metric : plan_.claimed) {
      for (const Shown& one : shown(metric)) {
        Claim& claim = claims.emplace_back(one.claim);
        for (const Demand& demand : plan_.demands)
          claim.digits =
              std::max(claim.digits, demand.metric.name == metric.name ? demand.digits : 0);
        if (has_rule_ || !plan_.depends_on_knob(metric)) continue;
        withdraw(claim, Status::vacuous,
                 concat("no ", knob_name(plan_.knob), " was shown to meet the requirements"));
        claim.estimate.reset();
      }
    }
    return claims;
  }

  std::vector<Requirement> requirements() {
    std::vector<Requirement> requirements;
    for (const Demand& demand : plan_.demands) {
      Requirement& requirement = requirements.emplace_back(judge(demand, shown(demand.metric)));
      if (has_rule_ || !plan_.chooses(demand.metric)) continue;
      if (requirement.is_met()) {
        requirement.verdict = Requirement::Verdict::not_shown;
        requirement.text = concat("Requirement not met: ", demand.text,
                                  " was tested together with another, which failed.");
      } else if (!plan_.is_by_rank) {
        requirement.text += concat(" That is at the ", knob_name(plan_.knob),
                                   " that the pilot found likeliest to pass.");
      }
    }
    return requirements;
  }

 private:
  /// The metrics that are claimed, with the classes' own rates in place of those that follow from
  /// them.
  [[nodiscard]] std::vector<Metric> counted_metrics() const {
    Plan counted = plan_;
    const auto follows = [&](const Metric& m) {
      return claimant_.is_derived(m) && !plan_.chooses(m);
    };
    if (std::erase_if(counted.claimed, follows) > 0) {
      counted.add(metric_named("recall"));
      counted.add(metric_named("specificity"));
    }
    return counted.claimed;
  }

  void choose() {
    ChosenRule choice =
        plan_.is_by_rank
            ? choose_by_rank(claimant_, rule_, plan_.knob, plan_.choosing[0], *share_)
            : choose_in_sequence(claimant_, rule_, plan_.knob, plan_.choosing, *share_);
    has_rule_ = choice.is_found;
    rule_ = choice.rule;
    for (std::size_t d = 0; d < plan_.choosing.size(); ++d)
      shown_.emplace(plan_.choosing[d].metric.name, choice.shown[d]);
  }

  const std::vector<Shown>& shown(const Metric& metric) {
    if (const auto known = shown_.find(metric.name); known != shown_.end()) return known->second;
    if (claimant_.is_derived(metric))
      return shown_[metric.name] = claimant_.derive(metric, shown(metric_named("recall")),
                                                    shown(metric_named("specificity")));
    std::vector<Shown>& made = shown_[metric.name] = claimant_.claims(metric, rule_, *share_);
    for (Shown& one : made) {
      if (plan_.is_untouched(metric)) continue;
      withdraw(one.claim, Status::not_applicable,
               concat("these rows chose the ", knob_name(plan_.knob),
                      ", so only what was required of it is certified"));
      one.claim.beta = 0;
    }
    return made;
  }

  const Plan& plan_;
  const Claimant& claimant_;
  Rule rule_;
  bool has_rule_ = true;
  std::optional<Budget> share_;
  std::map<std::string_view, std::vector<Shown>> shown_;
};

/// A claim weighs each unit the same, and a reader may take it for one about all rows together.
void doubt_weights(const Claimant& claimant, const Assessment& assessment,
                   std::vector<Message>& warnings) {
  const Pilot& pilot = claimant.pilot;
  for (const Claim& claim : assessment.certificate.claims) {
    if (claim.subgroup || claim.status != Status::ok) continue;
    const Metric metric = metric_named(claim.metric);
    const Claim pooled = subject_for(metric, claimant.answers, claimant.options);
    Tally tally;
    for (const std::size_t row : pilot.certified_rows()) {
      if (const std::optional<double> loss = loss_on(
              metric, claimant.answers.at(row, assessment.rule), claim.loss_max.value_or(1)))
        tally.add_loss(*loss);
    }
    const double value = value_at(pooled, tally.mean());
    if (claim.side == Side::upper ? value > claim.limit : value < claim.limit)
      warnings.emplace_back("over all these rows together, ", claim.metric, " is ",
                            value_words(claim, value),
                            ", which is worse than the claim: that is about the average ",
                            claim.unit_name, ", and those with many such rows fare worse");
  }
}

}  // namespace

void check_assess_options(const AssessOptions& options) {
  check_protocol(options.protocol);
  check_limits(options);
  std::ranges::for_each(options.metrics, metric_typed);
  std::ranges::for_each(options.require, parse_demand);
  if (options.abstain && options.require.empty())
    fail(option::abstain, " needs a ", option::require,
         " for the answered rows to meet, such as 'error<=0.05'");
}

Assessment assess_answers(const Answers& answers, const Table& table, const AssessOptions& options,
                          Context& context, std::vector<Message>& warnings) {
  const Plan plan(answers, options, has_units(table));
  check_plan(plan, answers, table, options);
  const Pilot pilot = draw_pilot(plan, table, options, context);
  const Subgroups subgroups(table, options.subgroups, pilot.units());
  const Claimant claimant{answers, options, pilot, subgroups};
  Assessor assessor(plan, claimant);
  Protocol protocol = options.protocol;
  protocol.method = Method::hold_out;
  Assessment assessment{.certificate = summarise(protocol, assessor.claims()),
                        .requirements = assessor.requirements(),
                        .rule = assessor.rule(),
                        .options = options,
                        .rows = table.cells.rows(),
                        .pilot_rows = pilot.rows().size()};
  if (plan.knob != nullptr)
    assessment.curve = trace_curve(claimant, assessor.rule(), plan.knob, plan.choosing);
  if (assessor.has_rule())
    assessment.estimates = estimate_others(claimant, assessor.rule(), plan.claimed);
  if (plan.knob == &Rule::threshold) {
    if (std::optional<Message> doubt = doubt_threshold(assessment))
      warnings.push_back(*std::move(doubt));
  }
  if (pilot.units() != nullptr && assessor.has_rule()) {
    for (Message& doubt :
         doubt_units(pilot, claimant.tally(plan.claimed[0], assessor.rule())[0], protocol.beta))
      warnings.push_back(std::move(doubt));
    doubt_weights(claimant, assessment, warnings);
  }
  return assessment;
}

}  // namespace riskcert
