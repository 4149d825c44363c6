#include "learners/svm/svm_learner.hpp"

#include <algorithm>
#include <cmath>

#include "core/random.hpp"
#include "table/samples.hpp"

namespace riskcert {
namespace {

// A classifier's picks are its errors, mostly noise. At full weight they drag the boundary into new
// errors, which are then picked too. docs/methods.md has the trade between bound and error.
constexpr double kPickWeight = 0.4;

// So close to the optimum that another processor or solver replays the same picks.
constexpr double kRoundTolerance = 1e-9;

// Under a time limit, so many rows are always trained on, and each next fit takes this many times
// more at most.
constexpr std::size_t kFewestTimedRows = 32;
constexpr double kFastestGrowth = 8;

/// The pilot and then the picks, with the weights that they are trained at.
Examples with_picks(const Examples& pilot, const Examples& picks) {
  Examples both{stacked(pilot.points, picks.points), pilot.targets, pilot.origins, pilot.size(),
                kPickWeight};
  both.targets.insert(both.targets.end(), picks.targets.begin(), picks.targets.end());
  both.origins.insert(both.origins.end(), picks.origins.begin(), picks.origins.end());
  return both;
}

}  // namespace

Effort effort_of(const Options& options, double tolerance, const Deadline& deadline) {
  return {tolerance, deadline, static_cast<std::size_t>(options.cache_mb * 1024 * 1024)};
}

SvmLearner::SvmLearner(const Options& options, const PilotView& pilot, Context& context,
                       const Training* start)
    : options_(options),
      svm_(make_hinge_model(fit_setup(options.model, pilot, context))),
      start_(start) {}

Effort SvmLearner::round_effort(const PilotView& pilot, std::size_t rows,
                                const Deadline& deadline) const {
  Effort effort = effort_of(options_, kRoundTolerance, deadline);
  // A fit is evaluated on all rows for its offsets and failures, and again for its evidence.
  const std::size_t all_rows = pilot.examples().size() + pilot.certified_rows();
  effort.evaluations = 1 + 2 * static_cast<double>(all_rows) / static_cast<double>(rows + 1);
  return effort;
}

Trained SvmLearner::trained(const PilotView& pilot) const {
  return {std::make_shared<const SvmPredictor>(pilot.preprocessor(), svm_, training_.fit),
          training_.status,
          training_.status == SolveStatus::time_limit ? training_.fit.training_rows : 0};
}

// A solver that the clock stops cannot be replayed. So under a time limit, ever longer parts of
// the pilot are solved to the end, each from scratch, and the last that finishes is the model. The
// clock may choose among them for nothing, since none has read a certified row.
Trained SvmLearner::train(const PilotView& view, const TrainingLimits& limits, Context& context) {
  const Examples& pilot = view.examples();
  const auto train_on = [&](std::size_t rows, const Deadline& deadline) {
    return riskcert::train(*svm_, rows < pilot.size() ? pilot.select(first_indices(rows)) : pilot,
                           round_effort(view, rows, deadline), context);
  };
  std::size_t rows =
      std::min(pilot.size(),
               std::isfinite(limits.deadline.seconds_left()) ? kFewestTimedRows : limits.steps);
  while (rows < pilot.size() && !can_train(*svm_, pilot.select(first_indices(rows))))
    rows = std::min(pilot.size(), rows + 1 + rows / 4);
  Stopwatch clock;
  training_ = train_on(rows, {});
  while (rows < std::min(pilot.size(), limits.steps)) {
    // Half of the time that is left is planned for, at a cost that grows with the rows' square.
    const double growth =
        std::sqrt(std::max(limits.deadline.seconds_left(), 0.0) / (2 * clock.seconds()));
    if (growth < 1.1) break;
    const auto more =
        static_cast<std::size_t>(std::min(growth, kFastestGrowth) * static_cast<double>(rows));
    const std::size_t next_rows = 5 * more < 4 * pilot.size() ? more : pilot.size();
    clock = {};
    Training next = train_on(next_rows, limits.deadline);
    if (next.status == SolveStatus::time_limit) break;
    training_ = std::move(next);
    rows = next_rows;
  }
  if (rows < pilot.size()) training_.status = SolveStatus::time_limit;
  return trained(view);
}

std::optional<Trained> SvmLearner::refit(const PilotView& pilot, const Examples& picks,
                                         const Deadline& deadline, Context& context) {
  if (training_.status == SolveStatus::time_limit) return std::nullopt;
  const Examples both = with_picks(pilot.examples(), picks);
  Training next =
      riskcert::train(*svm_, both, round_effort(pilot, both.size(), deadline), context, &training_);
  if (next.status == SolveStatus::time_limit) return std::nullopt;
  training_ = std::move(next);
  return trained(pilot);
}

// As far as the start of the pilot shows: its own support, or the failures of a model of two thirds
// of it on the rest.
double SvmLearner::expected_share(const PilotView& view, Method method, Context& context) {
  constexpr std::size_t kMostRows = 1500;
  const Examples& pilot = view.examples();
  const HingeModel& svm = *svm_;
  const bool is_scenario = method == Method::scenario;
  const std::vector<std::size_t> rows = first_indices(std::min(pilot.size(), kMostRows));
  const std::size_t cut = is_scenario ? rows.size() : 2 * rows.size() / 3;
  const Examples training = pilot.select(std::span(rows).first(cut));
  if (!can_train(svm, training)) return 0;
  const Context::Stage quiet(context);
  const Fit fit =
      riskcert::train(svm, training, effort_of(options_, kRoundTolerance, {}), context).fit;
  if (is_scenario) return static_cast<double>(fit.support_rows.size()) / static_cast<double>(cut);
  const Examples rest = pilot.select(std::span(rows).subspan(cut));
  const std::vector<double> violations =
      svm.violations(fit, svm.predict(fit, rest.points, context), rest.targets);
  return static_cast<double>(std::ranges::count_if(violations, [](double v) { return v > 0; })) /
         static_cast<double>(rest.size());
}

Trained SvmLearner::prove(const PilotView& pilot, const Examples& all, const Conclude& conclude,
                          const Deadline& deadline, Context& context) {
  if (stored_) {
    prove_stored(*stored_, all, conclude, context);
  } else {
    Effort effort = effort_of(options_, 0, deadline);
    effort.leaves_offsets = true;
    prove_training(riskcert::train(*svm_, all, effort, context, start_), all, conclude, {deadline},
                   deadline, context);
  }
  return trained(pilot);
}

void SvmLearner::measure_gap(const PilotView& pilot, const Examples& picks,
                             const Deadline& deadline, Context& context) {
  const Examples all = with_picks(pilot.examples(), picks);
  const std::size_t rows = training_.fit.training_rows;
  compression_ = compress(*svm_, rows < all.size() ? all.select(first_indices(rows)) : all,
                          training_, {Deadline(0)}, context, deadline);
}

}  // namespace riskcert
