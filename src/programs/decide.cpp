#include "programs/decide.hpp"

#include <algorithm>
#include <cmath>

#include "programs/discarder.hpp"
#include "programs/sizing.hpp"

namespace riskcert::programs {
namespace {

/// Each greedy discard takes several solves, so a dear solver makes no more of them than this.
constexpr std::size_t kMostDearTrials = 20;

void discard(Run& run) {
  const SolveTask& task = run.task();
  const auto left = [&] { return task.options.discard - run.solver().discarded().size(); };
  if (left() == 0) return;
  const bool is_greedy = !task.instance.facts().is_dear || left() <= kMostDearTrials;
  Context::Stage stage(task.context, "discarding", left());
  Discarder discarder;
  while (left() > 0 && !run.solver().binding().empty() && run.has_time()) {
    if (is_greedy) {
      run.settle_without_one(run.usual_batches());
    } else {
      discarder.discard(run, 1 + left() / 4, left());
      run.settle(run.usual_batches());
    }
    stage.finish_step();
  }
}

/// A guess from the pilot at the share of the other scenarios that will count. With soft
/// constraints a share binds, and otherwise about as many as before each time the scenarios grow
/// e-fold.
double expected_share(const Run& run, bool is_soft) {
  const SolveTask& task = run.task();
  const auto pilot = static_cast<double>(std::max<std::size_t>(task.pilot.rows().size(), 1));
  const auto others = static_cast<double>(task.pilot.certified_rows().size());
  const auto support = static_cast<double>(run.pilot_support());
  if (is_soft) return support / pilot;
  return (support * std::log1p(others / pilot) + static_cast<double>(task.options.discard)) /
         others;
}

/// The same for a pilot that is too small to tell. A penalty gives up about as many scenarios as it
/// takes to share the hard program's prices at that much each.
double likely_share(const SolveTask& task, std::optional<double> penalty) {
  double count = likely_support(task.instance.facts()) + static_cast<double>(task.options.discard);
  if (penalty) {
    const std::unique_ptr<Solver> hard =
        task.instance.start(task.options, std::nullopt, task.context);
    try {
      hard->solve(task.pilot.rows());
      for (const Price& price : hard->binding()) count += price.amount / *penalty;
    } catch (const Infeasible&) {
      count *= 2;  // conflicts count too
    }
  }
  return count / static_cast<double>(task.pilot.certified_rows().size());
}

}  // namespace

Decided decide(const SolveTask& task, std::optional<double> penalty, Deadline deadline) {
  Run run(task, penalty, deadline);
  run.settle(run.usual_batches());
  discard(run);
  Question question{"violation", task.options.tolerance};
  if (task.options.protocol.bound == CompressionBound::tuned) {
    question.expected_share = task.options.is_small_sample
                                  ? likely_share(task, penalty)
                                  : expected_share(run, penalty.has_value());
  }
  Decided decided = run.decided();
  decided.decision.certificate = run.rounds().conclude(question);
  return decided;
}

}  // namespace riskcert::programs
