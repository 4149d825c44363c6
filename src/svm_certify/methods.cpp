#include "svm_certify/methods.hpp"

#include <algorithm>
#include <cmath>

#include "claims/withholding.hpp"
#include "core/random.hpp"
#include "core/row_hash.hpp"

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

Effort round_effort(const Options& options, const Deadline& deadline, std::size_t all_rows,
                    std::size_t training_rows) {
  Effort effort = effort_of(options, kRoundTolerance, deadline);
  // A fit is evaluated on all rows for its offsets and failures, and again for its evidence.
  effort.evaluations =
      1 + 2 * static_cast<double>(all_rows) / static_cast<double>(training_rows + 1);
  return effort;
}

/// A solver that the clock stops cannot be replayed. So under a time limit, ever longer parts of
/// the pilot are solved to the end, each from scratch, and the last that finishes is the model. The
/// clock may choose among them for nothing, since none has read a certified row.
Training train_on_pilot(const HingeModel& svm, const Prepared& prepared, const Options& options,
                        const Run& run, Context& context) {
  const Examples& pilot = prepared.pilot_examples;
  const auto train_on = [&](std::size_t rows, const Deadline& deadline) {
    const Effort effort = round_effort(options, deadline, prepared.examples.size(), rows);
    return train(svm, rows < pilot.size() ? pilot.select(first_indices(rows)) : pilot, effort,
                 context);
  };
  std::size_t rows =
      std::min(pilot.size(),
               std::isfinite(run.deadline.seconds_left()) ? kFewestTimedRows : run.max_pilot_rows);
  while (rows < pilot.size() && !can_train(svm, pilot.select(first_indices(rows))))
    rows = std::min(pilot.size(), rows + 1 + rows / 4);
  Stopwatch clock;
  Training training = train_on(rows, {});
  while (rows < std::min(pilot.size(), run.max_pilot_rows)) {
    // Half of the time that is left is planned for, at a cost that grows with the rows' square.
    const double growth =
        std::sqrt(std::max(run.deadline.seconds_left(), 0.0) / (2 * clock.seconds()));
    if (growth < 1.1) break;
    const auto more =
        static_cast<std::size_t>(std::min(growth, kFastestGrowth) * static_cast<double>(rows));
    const std::size_t next_rows = 5 * more < 4 * pilot.size() ? more : pilot.size();
    clock = {};
    Training next = train_on(next_rows, run.deadline);
    if (next.status == SolveStatus::time_limit) break;
    training = std::move(next);
    rows = next_rows;
  }
  if (rows < pilot.size()) training.status = SolveStatus::time_limit;
  return training;
}

/// The share of the certified rows that will count, as far as the start of the pilot shows: its own
/// support, or the failures of a model of two thirds of it on the rest.
double expected_share(const HingeModel& svm, const Prepared& prepared, const Options& options,
                      Context& context) {
  constexpr std::size_t kMostRows = 1500;
  const Examples& pilot = prepared.pilot_examples;
  const bool is_scenario = options.protocol.method == Method::scenario;
  const std::vector<std::size_t> rows = first_indices(std::min(pilot.size(), kMostRows));
  const std::size_t cut = is_scenario ? rows.size() : 2 * rows.size() / 3;
  const Examples training = pilot.select(std::span(rows).first(cut));
  if (!can_train(svm, training)) return 0;
  const Context::Stage quiet(context);
  const Fit fit = train(svm, training, effort_of(options, kRoundTolerance, {}), context).fit;
  if (is_scenario) return static_cast<double>(fit.support_rows.size()) / static_cast<double>(cut);
  const Examples rest = pilot.select(std::span(rows).subspan(cut));
  const std::vector<double> violations =
      svm.violations(fit, svm.predict(fit, rest.points, context), rest.targets);
  return static_cast<double>(std::ranges::count_if(violations, [](double v) { return v > 0; })) /
         static_cast<double>(rest.size());
}

Outcome run_rounds(const HingeModel& svm, const Prepared& prepared, const Options& options,
                   const Run& run, Context& context) {
  const Examples& all = prepared.examples;
  std::optional<Training> latest;

  Procedure procedure;
  procedure.solve = [&](Procedure::Rows rows) {
    if (!latest) {
      latest = train_on_pilot(svm, prepared, options, run, context);
      return;
    }
    if (latest->status == SolveStatus::time_limit || run.deadline.has_passed()) throw OutOfTime();
    const Context::Stage quiet(context);
    Training training =
        train(svm, with_picks(prepared, rows.subspan(prepared.pilot.rows().size())),
              round_effort(options, run.deadline, all.size(), rows.size()), context, &*latest);
    if (training.status == SolveStatus::time_limit) throw OutOfTime();
    latest = std::move(training);
  };
  procedure.violations = [&](Procedure::Rows rows) {
    return svm.graded_violations(latest->fit, all.select(rows), context);
  };
  procedure.precedes = [&](std::size_t i, std::size_t j) {
    const int order = compare_rows(all.points.row(i), all.points.row(j));
    return order != 0 ? order < 0 : all.targets[i] < all.targets[j];
  };

  Rounds rounds(options.protocol, prepared.pilot,
                {.first_batch = 1 + prepared.pilot.certified_rows().size() / 1000,
                 .is_timed = options.time_limit.has_value(),
                 .max_rounds = run.max_rounds},
                context);
  rounds.run_stage(procedure);
  Certificate certificate =
      rounds.conclude(question_about(svm, latest.value().fit, prepared, options, context));
  return {*std::move(latest), std::move(certificate), {},
          rounds.picks(),     rounds.doubts(),        rounds.counted()};
}

}  // namespace

void check_assumptions(const Table& table, const Pilot& pilot, const Protocol& protocol,
                       Outcome& outcome) {
  const Outcomes outcomes = outcomes_of(pilot, outcome.counted);
  heed(doubts_under(protocol, observations_of(table, outcomes), pilot.units()), protocol,
       outcome.certificate);
}

Effort effort_of(const Options& options, double tolerance, const Deadline& deadline) {
  return {tolerance, deadline, static_cast<std::size_t>(options.cache_mb * 1024 * 1024)};
}

Outcome run_method(const HingeModel& svm, const Prepared& prepared, const Options& options,
                   const Run& run, Context& context) {
  if (options.protocol.method != Method::scenario)
    return run_rounds(svm, prepared, options, run, context);
  Effort effort = effort_of(options, 0, run.deadline);
  effort.leaves_offsets = true;

  return certify_by_scenario(svm, prepared, options,
                             train(svm, prepared.examples, effort, context, run.start),
                             {run.deadline}, context, run.deadline);
}

Outcome certify_by_scenario(const HingeModel& svm, const Prepared& prepared, const Options& options,
                            Training training, const Refinement& refinement, Context& context,
                            const Deadline& deadline) {
  Compression compression =
      compress(svm, prepared.examples, training, refinement, context, deadline);
  if (compression.is_cut) training.status = SolveStatus::time_limit;
  // A row that the fit misclassifies is within the optimum's margin only if the two are this close.
  const bool is_classifier = job_of(svm.setup().kind) == Job::classify;
  const bool is_near = compression.drift < (is_classifier ? 1 : kInfinity);
  const std::vector<bool> counts =
      is_near ? compression.may_count : std::vector<bool>(prepared.examples.size(), true);
  Certificate certificate = conclude(
      question_about(svm, training.fit, prepared, options, context), options.protocol,
      prepared.pilot, counts, Budget(options.protocol), compression.needs_longest_row ? 1 : 0);
  const bool is_widened = !is_classifier && certificate.status == Status::ok;
  training.fit.widening = is_widened ? compression.drift + slack_of(svm, compression.drift) : 0;
  certificate.claims.front().tolerance = svm.half_width(training.fit);
  return {.training = std::move(training),
          .certificate = std::move(certificate),
          .compression = std::move(compression),
          .counted = counts};
}

double slack_of(const HingeModel& svm, double drift) {
  return family_of(svm.setup().kind).landmarks > 0 ? std::min(drift / 4, 1e-5) : 0;
}

Question question_about(const HingeModel& svm, const Fit& fit, const Prepared& prepared,
                        const Options& options, Context& context) {
  Question question{subject_of(family_of(svm.setup().kind).metric, svm.half_width(fit))};
  if (options.protocol.bound == CompressionBound::tuned)
    question.expected_share = expected_share(svm, prepared, options, context);
  if (!options.per_class) return question;
  question.column = prepared.preprocessor.schema().target.value().name;
  question.values = prepared.classes;
  question.codes = prepared.examples.targets;
  return question;
}

Examples with_picks(const Prepared& prepared, std::span<const std::size_t> picks) {
  std::vector<std::size_t> rows = prepared.pilot.rows();
  rows.insert(rows.end(), picks.begin(), picks.end());
  Examples examples = prepared.examples.select(rows);
  examples.first_late_row = prepared.pilot.rows().size();
  examples.late_weight = kPickWeight;
  return examples;
}

}  // namespace riskcert
