#include "engine/learners.hpp"
#include "svm_certify/advice.hpp"
#include "svm_certify/comparison.hpp"
#include "svm_certify/evidence.hpp"
#include "svm_certify/plan.hpp"

namespace riskcert {

json::object conclude_svm(const TrainingPlan& plan, const Options& options, Outcome& outcome,
                          const Deadline& deadline, Context& context) {
  const Prepared& prepared = *plan.prepared;
  SvmLearner& learner = svm_learner_of(outcome);
  if (plan.method() != Method::scenario)
    learner.measure_gap(prepared.view, prepared.examples.select(outcome.picks.picked), deadline,
                        context);
  const Evidence evidence = gather_evidence(prepared, outcome, context);
  // The other bounds are about the error of the SVM as it was trained, and assume the same.
  std::vector<Compared> comparison;
  if (!plan.needs_answers && !prepared.table->roles.contains(Role::subgroup))
    comparison = compare_bounds(prepared, options, outcome, evidence, deadline, context);
  make_claims(plan, outcome, context);
  if (outcome.certificate.is_withheld()) comparison.clear();
  advise(prepared, options, outcome);

  const bool has_new_rule = outcome.rule.threshold || outcome.rule.sureness;
  return {
      {"command", "certify"},
      {"solver",
       {{"objective", learner.compression().objective},
        {"gap", learner.compression().gap},
        {"training_rows", learner.training().fit.training_rows}}},
      {"comparison", to_json(comparison)},
      {"evidence", has_new_rule ? json::object() : to_json(evidence, prepared.examples.targets)},
      {"options", options_to_json(options)}};
}

Model certify(const Table& table, const Options& options, const Control& control) {
  Context context(control);
  Options seeded = options;
  seeded.claims.protocol = with_safe_seed(options.claims.protocol, table,
                                          job_of(options.model.kind) != Job::detect, context);
  return certify(table, split_for(table, seeded, context), seeded, context);
}

Model certify(const Table& table, const Split& split, const Options& options, Context& context) {
  const Stopwatch clock;
  const Deadline deadline(options.time_limit.value_or(kInfinity));
  const Options resolved = resolve(options, table, split);
  const TrainingPlan plan = plan_training(prepare(table, split, resolved, context), resolved);
  Outcome outcome =
      train(plan, std::make_shared<SvmLearner>(resolved, plan.prepared->view, context), deadline,
            context);
  json::object details = conclude_svm(plan, resolved, outcome, deadline, context);
  return model_of(plan, std::move(outcome), kSvmLearner, std::move(details), clock, context);
}

void check_test(const Table& table, const Table& test, const Options& options,
                const Control& control) {
  Context context(control);
  check_svm_test(
      table, test, options,
      [&](const Split& split) { return resolve(options, table, split).claims.protocol.pilot != 0; },
      context);
}

}  // namespace riskcert
