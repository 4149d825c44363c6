#include <algorithm>
#include <numeric>

#include "assess/assess.hpp"
#include "assess/outcomes.hpp"
#include "assess/subgroups.hpp"
#include "claims/gate.hpp"
#include "claims/rounding.hpp"
#include "fit/methods.hpp"
#include "learners/ridge/ridge_predictor.hpp"
#include "table/roles.hpp"

namespace riskcert {
namespace {

constexpr double kUsualRisk = 0.1;

bool is_on_coverage(const std::string& requirement) {
  return parse_demand(requirement).metric.needs == Needs::intervals;
}

/// Whether the groups or blocks that were counted could not show this risk even if none missed.
bool are_too_few_units(const Certificate& certificate, double risk) {
  const Claim& claim = *std::ranges::find(certificate.claims, "coverage", &Claim::metric);
  return claim.samples == 0 || bounds::hold_out(claim.samples, 0, certificate.beta).upper > risk;
}

/// The certified rows choose the intervals' width. If they are too few for that, the pilot's width
/// is certified as it stands; only their number decides which, so beta is spent once. With
/// subgroups it is the number in each, which depends on the draw, so each way gets half of beta.
Assessment assess_intervals(const Lesson& lesson, Answers answers, const Table& certified,
                            ClaimOptions options, Judged& judged, Context& context) {
  const bool is_unasked =
      !lesson.options.risk && std::ranges::none_of(options.require, is_on_coverage);
  if (is_unasked || lesson.options.risk)
    options.require.insert(options.require.begin(),
                           "coverage>=" + figure(1 - lesson.options.risk.value_or(kUsualRisk), 15));
  double risk = 1;
  for (const std::string& text : options.require)
    risk = std::min(risk, is_on_coverage(text) ? 1 - parse_demand(text).value : 1);
  if (certified.reading_rules > 1 && certified.roles.contains(Role::subgroup) &&
      lesson.pilot.units() == nullptr)
    options.protocol.candidates *= 2;

  Assessment assessment = assess_answers(answers, certified, options, context, judged.warnings);
  const bool is_found = assessment.rule.half_width.has_value();
  const double pilots_width = judged.predictor.residual_quantile(1 - risk);
  if (!is_found &&
      (lesson.pilot.units() == nullptr || are_too_few_units(assessment.certificate, risk))) {
    std::erase_if(options.require, is_on_coverage);
    options.metrics.insert(options.metrics.begin(), "coverage");
    answers.kind = Needs::intervals;
    answers.rule.half_width = pilots_width;
    std::vector<Requirement> requirements = std::move(assessment.requirements);
    assessment = assess_answers(answers, certified, options, context, judged.warnings);
    assessment.requirements = std::move(requirements);
  }
  if (!is_found) {
    assessment.rule.half_width = pilots_width;
    judged.warnings.emplace_back("the certified rows did not show a coverage of ",
                                 percent(1 - risk), ", so the pilot set the intervals' width");
  }
  if (is_unasked) assessment.requirements.erase(assessment.requirements.begin());
  judged.mean_half_width = assessment.rule.half_width.value_or(0) *
                           std::reduce(answers.spreads.begin(), answers.spreads.end()) /
                           static_cast<double>(answers.spreads.size());
  return assessment;
}

}  // namespace

Judged hold_out(const Lesson& lesson, const ridge::Ensemble& predictor, Context& context) {
  const Table certified = select_rows(lesson.table, lesson.pilot.certified_rows());
  ClaimOptions options = lesson.options.claims;
  options.tune = options.protocol.is_seed_given = true;
  options.protocol.pilot.reset();  // that share was the learner's
  if (options.subgroups.empty())   // one that is wholly in the pilot must not pass unseen
    options.subgroups = Subgroups(lesson.table, {}, lesson.pilot.units()).values();
  const Answers answers = answers_of(state_of(predictor, lesson.options, lesson.labels.classes),
                                     certified, options, context);
  Judged judged{predictor};
  judged.assessment = lesson.options.task == Task::regress
                          ? assess_intervals(lesson, answers, certified, options, judged, context)
                          : assess_answers(answers, certified, options, context, judged.warnings);
  judged.outcomes = outcomes_of(answers, judged.assessment);
  Certificate& certificate = judged.assessment.certificate;
  if (lesson.pilot.needs_random_order() &&
      std::ranges::count(certificate.assumptions, kRandomOrder) == 0)
    assume(certificate, kRandomOrder);
  return judged;
}

}  // namespace riskcert
