#include "programs/decide.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "claims/protocol.hpp"
#include "core/options.hpp"
#include "core/row_hash.hpp"
#include "data/cells.hpp"
#include "programs/learner.hpp"
#include "programs/scenarios.hpp"

namespace riskcert::programs {
namespace {

/// One pick a round wastes the fewest; batches begin where that would mean very many rounds.
constexpr double kPickGrowth = 1.0 / 32;
/// How many of the dearest scenarios are tried for each discard.
constexpr std::size_t kDiscardTrials = 8;

/// The stages of one run, which share their picks.
class Run {
 public:
  Run(const Problem& problem, double penalty, Context& context)
      : problem_(problem),
        context_(context),
        learner_(problem.form, problem.cells, problem.options, penalty, context),
        rounds_(problem.options.protocol, problem.pilot, {.growth = kPickGrowth}, context) {}

  void optimise() {
    stage([&](Procedure::Rows rows) {
      learner_.solve(rows);
      if (rows.size() == problem_.pilot.rows().size()) pilot_support_ = learner_.binding().size();
    });
  }

  /// A guess from the pilot at the share of the other scenarios that will count. With soft
  /// constraints a share binds, and otherwise about as many as before each time the scenarios grow
  /// e-fold.
  [[nodiscard]] double expected_share(bool is_soft) const {
    const auto pilot = static_cast<double>(std::max<std::size_t>(problem_.pilot.rows().size(), 1));
    const auto others = static_cast<double>(problem_.pilot.certified_rows().size());
    const auto support = static_cast<double>(pilot_support_);
    if (is_soft) return support / pilot;
    return (support * std::log1p(others / pilot) + static_cast<double>(problem_.options.discard)) /
           others;
  }

  /// Gives up the scenario whose loss improves the cost most. False when none is in the way.
  bool discard_one() {
    const Learner before = learner_;
    std::vector<std::size_t> places = before.binding();
    if (places.empty()) return false;
    places.resize(std::min(places.size(), kDiscardTrials));
    // More scenarios can only raise a trial's cost, so only the best is brought up to date.
    std::vector<Learner> trials(places.size(), before);
    std::vector<double> costs(places.size(), -kInfinity);
    std::vector<std::size_t> seen(places.size(), 0);
    for (std::size_t i = 0; i < places.size(); ++i) trials[i].discard(places[i]);
    const double noise = 1e-12 * std::abs(cost_at(problem_.form, before.values()));
    stage([&](Procedure::Rows rows) {
      for (;;) {
        const double least = *std::min_element(costs.begin(), costs.end());
        std::size_t best = 0;
        while (costs[best] > least + noise) ++best;
        if (std::exchange(seen[best], rows.size()) == rows.size()) {
          learner_ = trials[best];
          return;
        }
        trials[best].solve(rows);
        costs[best] = cost_at(problem_.form, trials[best].values());
      }
    });
    return true;
  }

  [[nodiscard]] const Learner& learner() const { return learner_; }
  [[nodiscard]] const Rounds& rounds() const { return rounds_; }

  /// The ascending rows of the table at these places of the learner's list.
  [[nodiscard]] std::vector<std::size_t> rows_at(std::vector<std::size_t> places) const {
    for (std::size_t& place : places) place = rounds_.training()[place];
    std::sort(places.begin(), places.end());
    return places;
  }

 private:
  void stage(std::function<void(Procedure::Rows)> solve) {
    const Matrix& cells = problem_.cells;
    const Procedure procedure{
        .solve = std::move(solve),
        .violations = [&](Procedure::Rows rows) { return excesses(rows); },
        .precedes = [&](std::size_t i,
                        std::size_t j) { return compare_rows(cells.row(i), cells.row(j)) < 0; }};
    rounds_.run_stage(procedure);
  }

  /// By how much each scenario's violation exceeds the tolerance.
  std::vector<double> excesses(Procedure::Rows rows) {
    const Residuals residuals(problem_.form, learner_.values());
    std::vector<double> amounts(rows.size());
    context_.for_ranges(rows.size(), 16384, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        amounts[i] =
            residuals.worst(problem_.cells.row(rows[i]).values) - problem_.options.tolerance;
      }
    });
    return amounts;
  }

  const Problem& problem_;
  Context& context_;
  Learner learner_;
  Rounds rounds_;
  std::size_t pilot_support_ = 0;
};

[[noreturn]] void fail_as_infeasible(const Problem& problem, const Infeasible& infeasible) {
  constexpr std::size_t kListed = 10;
  const Message box(" If a variable must go beyond ", problem.options.box, ", raise ", option::box);
  if (infeasible.rows.empty()) {
    fail("the program is infeasible without any scenario: its \"constraints\" and the variables' ",
         "bounds contradict each other. Loosen one of them.", box);
  }
  std::string lines;
  std::size_t count = 0;
  for (const std::size_t row : std::set(infeasible.rows.begin(), infeasible.rows.end())) {
    if (count <= kListed) {
      lines += concat(", ", count < kListed ? line_name(problem.table, row) : "and more");
    }
    ++count;
  }
  fail("the program is infeasible: no decision meets ", problem.table.source, lines,
       count > 1 ? " together" : "", ". Try soft constraints (", option::penalty, "), ",
       problem.options.discard > 0 ? "a larger " : "", option::discard, ", or looser bounds.", box);
}

/// Fills in how the decision fares on every scenario.
void review(const Problem& problem, Decided& decided) {
  ProgramDecision& decision = decided.decision;
  const Residuals residuals(problem.form, decision.values);
  double slack = 0;
  for (std::size_t row = 0; row < problem.cells.rows(); ++row) {
    const double residual = residuals.worst(problem.cells.row(row).values);
    if (residual > problem.options.tolerance) {
      decision.violated.push_back(row);
      slack += residual;
    } else if (residual >= -problem.options.tolerance) {
      ++decided.touching;
    }
  }
  const double cost = cost_at(problem.form, decision.values);
  decision.cost = problem.form.sense * cost;
  decision.objective = problem.form.sense * (cost + decision.penalty.value_or(0) * slack);
  if (decision.penalty) {
    std::set<std::size_t> rows(decision.supporting.begin(), decision.supporting.end());
    rows.insert(decision.violated.begin(), decision.violated.end());
    decision.supporting.assign(rows.begin(), rows.end());
  }
}

}  // namespace

Decided decide(const Problem& problem, std::optional<double> penalty, Context& context) {
  Run run(problem, penalty.value_or(kInfinity), context);
  const Learner& learner = run.learner();
  try {
    run.optimise();
    if (const std::size_t wanted = problem.options.discard; learner.discarded().size() < wanted) {
      Context::Stage stage(context, "discarding", wanted - learner.discarded().size());
      while (learner.discarded().size() < wanted && run.discard_one()) stage.finish_step();
    }
  } catch (const Infeasible& infeasible) {
    fail_as_infeasible(problem, infeasible);
  }
  const bool is_complete = run.rounds().picks().failing.empty();
  Question question{subject_of("violation", problem.options.tolerance)};
  if (problem.options.protocol.bound == CompressionBound::tuned)
    question.expected_share = run.expected_share(penalty.has_value());
  Decided decided{.decision = {.penalty = penalty,
                               .values = learner.values(),
                               .is_optimal = learner.has_converged() && is_complete,
                               .certificate = run.rounds().conclude(question),
                               .tolerance = problem.options.tolerance,
                               .supporting = run.rows_at(learner.binding()),
                               .discarded = run.rows_at(learner.discarded())},
                  .variable_on_box = learner.variable_on_box(),
                  .has_converged = learner.has_converged(),
                  .is_complete = is_complete};
  review(problem, decided);
  return decided;
}

}  // namespace riskcert::programs
