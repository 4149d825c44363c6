// A target risk: one run that discards for as long as the budget of picks lasts.
//
// claims/pick_budget.hpp has the conditions. They hold because `Run` alone reads the scenarios
// that were not picked, and tells of them only whether one fails; the solver and `Discarder` get
// the pilot and the picks; and the size of each step follows from the number of picks. Several
// risks stop the same run at different budgets, each at its share of beta.
#include <algorithm>
#include <cmath>

#include "claims/pick_budget.hpp"
#include "programs/decide.hpp"
#include "programs/discarder.hpp"
#include "programs/sizing.hpp"

namespace riskcert::programs {
namespace {

struct Target {
  double risk = 0;
  Demand demand;
  Claim subject;
  std::optional<std::size_t> budget;
  /// The cheapest decision that passed within the budget.
  std::optional<Decided> best{};
};

Target target_for(const Job& job, double risk) {
  Demand demand = demand_on("violation", parse_demand(concat("error<=", risk)));
  demand.text = concat("risk<=", risk);
  Claim subject = drawn_as(subject_of("violation", job.options.tolerance), job.pilot);
  subject.digits = demand.digits;
  const std::optional<std::size_t> budget = picks_allowed(
      subject, job.pilot.certified_rows().size(), Budget(job.options.protocol), {&demand, 1});
  return {risk, demand, subject, budget};
}

/// The picks left of the smallest budget that has any.
std::size_t picks_left(const std::vector<Target>& targets, std::size_t picked) {
  std::size_t left = 0;
  for (const Target& target : targets) {
    if (target.budget > picked && (left == 0 || *target.budget - picked < left))
      left = *target.budget - picked;
  }
  return left;
}

void keep_if_cheapest(Run& run, std::vector<Target>& targets) {
  if (!run.has_passed()) return;
  for (Target& target : targets) {
    if (target.budget >= run.picked() &&
        (!target.best || run.solver().solution().cost < target.best->solution.cost))
      target.best = run.decided();
  }
}

/// A step spends a share of the picks that are left, so the last ones, which waste least, are
/// small.
void spend(Run& run, std::vector<Target>& targets) {
  const Job& job = run.job();
  const std::size_t slowness = job.instance.facts().is_dear ? 5 : 32;
  const std::size_t most = std::ranges::max(targets, {}, &Target::budget).budget.value_or(0);
  Discarder discarder;
  while (run.has_passed() && run.picked() <= most && !run.solver().solution().variable_on_box &&
         run.solver().discarded().size() < job.options.discard && run.has_time()) {
    job.context.report("discarding",
                       static_cast<double>(run.picked()) / static_cast<double>(most + 1));
    const std::size_t support = run.solver().binding().size();
    const std::size_t count = 1 + picks_left(targets, run.picked()) / slowness;
    if (!discarder.discard(run, count, job.options.discard)) return;
    const Context::Stage quiet(job.context);
    run.settle([&](std::size_t picked) {
      const std::size_t left = picks_left(targets, picked);
      const std::size_t least = std::min(left, 1 + left / (slowness + support));
      return Batch{least, std::max(least, left / slowness)};
    });
    keep_if_cheapest(run, targets);
  }
}

/// Why the first decision, with no discards but those that its conflicts forced, did not pass.
Requirement shortfall(const Job& job, const Target& target, const Decided& first,
                      std::size_t picked) {
  const std::string& asked = target.demand.text;
  const std::size_t rows = job.instance.facts().cells.rows();
  const std::size_t conflicts = first.decision.discarded.size();
  if (!first.is_complete && target.budget >= picked) {
    return {
        asked, Requirement::Verdict::not_shown, std::nullopt,
        concat("Requirement not met: the time limit came before any decision was shown to have ",
               asked, ".")};
  }
  const std::optional<std::size_t> needed = scenarios_needed(job, target.risk, picked, conflicts);
  if (!needed) {
    return {asked, Requirement::Verdict::not_shown, std::nullopt,
            concat("Requirement not met: no number of scenarios is likely to show ", asked,
                   conflicts > 0 ? concat(", since ", conflicts, " of these ", rows,
                                          " conflict with the others")
                                 : "",
                   ".")};
  }
  return {asked, Requirement::Verdict::too_few_rows, needed,
          concat("Requirement not met: too few scenarios to show ", asked, "; there are ", rows,
                 ", and about ", *needed, " would do.")};
}

}  // namespace

std::vector<Decided> decide_within_risks(const Job& job, Deadline deadline) {
  std::vector<Target> targets;
  targets.reserve(job.options.risks.size());
  for (const double risk : job.options.risks) targets.push_back(target_for(job, risk));
  // Beyond twice the pilot's share of the risk, discards no longer lead to a decision that passes.
  SolveOptions options = job.options;
  const Target widest = std::ranges::max(targets, {}, &Target::risk);
  options.discard =
      widest.budget.value_or(0) + 10 +
      static_cast<std::size_t>(2 * widest.risk * static_cast<double>(job.pilot.rows().size()));
  const Job discarding{job.instance, job.pilot, options, job.context};

  // The first stage goes on beyond the budgets, to learn how many picks it takes.
  Run run(discarding, std::nullopt, deadline);
  run.settle([&, usual = run.usual_batches()](std::size_t picked) {
    const Batch batch = usual(picked);
    const std::size_t left = picks_left(targets, picked);
    return left == 0 ? batch : Batch{batch.least, std::min(batch.most, 1 + left / 8)};
  });
  const Decided first = run.decided();
  const std::size_t first_picks = run.picked();
  const std::size_t first_count = first_picks + run.rounds().picks().failing.size();
  keep_if_cheapest(run, targets);
  spend(run, targets);

  std::vector<Decided> list;
  for (const Target& target : targets) {
    Decided& decided = list.emplace_back(target.best.value_or(first));
    decided.is_cut_short = !run.rounds().picks().is_complete;
    decided.decision.risk = target.risk;
    const PickBudget used{job.pilot.certified_rows().size(), target.best ? 0 : first_count};
    decided.decision.certificate =
        summarise(options.protocol, {claim_within(target.subject, used, target.budget,
                                                  decided.is_complete, Budget(options.protocol))});
    decided.requirement =
        target.best ? judge(target.demand, {}) : shortfall(job, target, first, first_picks);
  }
  return list;
}

}  // namespace riskcert::programs
