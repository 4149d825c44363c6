#include "engine/train.hpp"

#include <algorithm>

#include "claims/gate.hpp"
#include "claims/pick_budget.hpp"
#include "claims/withholding.hpp"
#include "core/row_hash.hpp"
#include "methods/hold_out.hpp"
#include "numerics/linear.hpp"
#include "results/details.hpp"

namespace riskcert {
namespace {

class Trainer {
 public:
  Trainer(const TrainingPlan& plan, const Deadline& deadline, const Model::State* stored,
          Context& context)
      : plan_(plan),
        prepared_(*plan.prepared),
        deadline_(deadline),
        stored_(stored),
        context_(context) {}

  Outcome run(std::shared_ptr<Learner> learner) && {
    outcome_.learner = std::move(learner);
    if (plan_.method() == Method::scenario) {
      prove();
    } else {
      train_on_pilot();
      if (plan_.question) run_rounds();
    }
    for (Claim& claim : outcome_.certificate.claims)
      claim.tolerance = outcome_.trained.predictor->tolerance();
    return std::move(outcome_);
  }

 private:
  [[nodiscard]] Question question() const {
    Question question = plan_.question.value();
    if (plan_.is_tuned)
      question.expected_share =
          outcome_.learner->expected_share(prepared_.view, plan_.method(), context_);
    return question;
  }

  void prove() {
    const Question asked = question();
    const Protocol& protocol = plan_.claims.protocol;
    const auto conclude_from = [&](const std::vector<bool>& may_count, std::size_t extra_rows) {
      outcome_.counted = may_count;
      return outcome_.certificate = conclude(asked, protocol, prepared_.pilot, may_count,
                                             Budget(protocol), extra_rows);
    };
    outcome_.trained = outcome_.learner->prove(prepared_.view, prepared_.examples, conclude_from,
                                               deadline_, context_);
  }

  void train_on_pilot() {
    outcome_.picks.is_complete = true;
    const bool was_cut = stored_ != nullptr && stored_->replay.status == SolveStatus::time_limit;
    outcome_.trained =
        was_cut && stored_->replay.is_cut_at_unknown_step
            ? Trained{stored_->predictor}
            : outcome_.learner->train(prepared_.view,
                                      {deadline_, was_cut ? stored_->replay.steps : kUnlimited},
                                      context_);
    if (plan_.method() == Method::hold_out) adopt_stored();
  }

  void run_rounds() {
    const Examples& all = prepared_.examples;
    const std::size_t pilot_rows = prepared_.pilot.rows().size();
    Procedure procedure;
    procedure.solve = [&](Procedure::Rows rows) {
      if (rows.size() == pilot_rows) return;
      const Context::Stage quiet(context_);
      if (deadline_.has_passed()) throw OutOfTime();
      std::optional<Trained> next = outcome_.learner->refit(
          prepared_.view, all.select(rows.subspan(pilot_rows)), deadline_, context_);
      if (!next) throw OutOfTime();
      outcome_.trained = *std::move(next);
    };
    procedure.violations = [&](Procedure::Rows rows) {
      return outcome_.trained.predictor->violations(all.select(rows), context_);
    };
    procedure.precedes = [&](std::size_t i, std::size_t j) {
      const int order = compare_rows(all.points.row(i), all.points.row(j));
      return order != 0 ? order < 0 : all.targets[i] < all.targets[j];
    };
    PickRule rule{.first_batch =
                      1 + prepared_.view.certified_rows() / outcome_.learner->rows_per_first_pick(),
                  .is_timed = plan_.is_timed};
    if (stored_ != nullptr && !stored_->replay.is_complete)
      rule.max_rounds = stored_->replay.rounds;
    if (stored_ != nullptr && stored_->replay.is_cut_at_unknown_step) rule.max_rounds = 1;

    Rounds rounds(plan_.claims.protocol, prepared_.pilot, rule, context_);
    rounds.run_stage(procedure);
    outcome_.picks = rounds.picks();
    outcome_.counted = rounds.counted();
    outcome_.warnings = rounds.doubts();
    outcome_.certificate =
        plan_.has_pick_budget ? conclude_within_budget() : rounds.conclude(question());
    if (plan_.method() == Method::pick_to_learn) adopt_stored();
  }

  /// Rows that still fail count as picks that changed nothing.
  [[nodiscard]] Certificate conclude_within_budget() const {
    const Question& question = plan_.question.value();
    std::vector<Demand> demands;
    for (const std::string& text : plan_.claims.require)
      demands.push_back(demand_on(question.metric, parse_demand(text)));
    std::vector<Claim> claims;
    for (const Tally& tally : tally_failures(question, prepared_.pilot, outcome_.counted)) {
      const Claim subject = question.subject(prepared_.pilot, claims.size());
      const Budget share = question.subgroups.share(Budget(plan_.claims.protocol), claims.size());
      claims.push_back(claim_within(subject, {tally.samples, tally.failures},
                                    picks_allowed(subject, tally.samples, share, demands),
                                    outcome_.picks.is_complete, share));
    }
    return summarise(plan_.claims.protocol, std::move(claims));
  }

  /// The stored predictor may differ by rounding, so it too must fail only on rows that count.
  void adopt_stored() {
    if (stored_ == nullptr) return;
    std::vector<std::size_t> rows = prepared_.pilot.rows();
    rows.insert(rows.end(), outcome_.picks.picked.begin(), outcome_.picks.picked.end());
    stored_->predictor->check_same_as(*outcome_.trained.predictor, prepared_.examples.select(rows),
                                      context_);
    outcome_.trained.predictor = stored_->predictor;
    if (outcome_.counted.empty()) return;
    const Examples others = prepared_.examples.select(prepared_.pilot.certified_rows());
    const std::vector<double> violations = stored_->predictor->violations(others, context_);
    for (std::size_t k = 0; k < others.size(); ++k) {
      if (violations[k] > 0 && !outcome_.counted[others.origins[k]])
        fail("replaying the training gives another model");
    }
  }

  const TrainingPlan& plan_;
  const Prepared& prepared_;
  Deadline deadline_;
  const Model::State* stored_;
  Context& context_;
  Outcome outcome_;
};

}  // namespace

Outcome train(const TrainingPlan& plan, std::shared_ptr<Learner> learner, const Deadline& deadline,
              Context& context, const Model::State* stored) {
  return Trainer(plan, deadline, stored, context).run(std::move(learner));
}

void make_claims(const TrainingPlan& plan, Outcome& outcome, Context& context) {
  const Prepared& prepared = *plan.prepared;
  Outcomes outcomes;
  if (plan.needs_answers) {
    Model::State model;
    model.classes = prepared.view.classes();
    model.predictor = outcome.trained.predictor;
    std::optional<IntervalTarget> intervals;
    if (model.predictor->pilot_width(0))
      intervals = {plan.risk,
                   [&](double coverage) { return model.predictor->pilot_width(coverage).value(); }};
    const auto answers_on = [&](const Table& rows, const ClaimOptions& options) {
      return answers_of(model, rows, options, context);
    };
    HeldOut held =
        hold_out(*prepared.table, prepared.pilot, plan.claims, answers_on, context, intervals);
    static_cast<Result&>(outcome) = held.assessment;
    outcomes = std::move(held.outcomes);
  } else {
    outcome.requirements = check_requirements(outcome.certificate, plan.claims.require);
    outcomes = outcomes_of(prepared.pilot, outcome.counted);
  }
  check_assumptions(*prepared.table, outcomes, prepared.pilot.units(), plan.claims.protocol,
                    outcome);
}

}  // namespace riskcert
