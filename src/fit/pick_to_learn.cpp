#include <algorithm>
#include <limits>

#include "assess/subgroups.hpp"
#include "claims/pick_budget.hpp"
#include "core/row_hash.hpp"
#include "fit/methods.hpp"
#include "learners/ridge/ridge_predictor.hpp"

namespace riskcert {
namespace {

/// For a wrong answer, how much likelier it was thought than the label.
std::vector<double> violations_of(const ridge::Ensemble& predictor, const Lesson& lesson,
                                  Procedure::Rows rows, Context& context) {
  const std::vector<double> all = predictor.predict(lesson.table, rows, context).probabilities;
  const std::size_t classes = predictor.classes();
  std::vector<double> violations(rows.size());
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const auto chances = std::span(all).subspan(k * classes, classes);
    const auto label = static_cast<std::size_t>(lesson.labels.codes[rows[k]]);
    const std::size_t answer = likeliest(chances);
    if (answer != label)
      violations[k] = chances[answer] - chances[label] + std::numeric_limits<double>::min();
  }
  return violations;
}

/// Rows that still fail count as picks that changed nothing.
Certificate conclude_within_budget(const Lesson& lesson, const Question& question,
                                   const Rounds& rounds, const std::vector<Demand>& demands) {
  const std::vector<Tally> tallies = tally_failures(question, lesson.pilot, rounds.counted());
  const std::size_t subgroups = question.values.size();
  std::vector<Claim> claims;
  for (std::size_t k = 0; k < tallies.size(); ++k) {
    Claim subject = drawn_as(question.subject, lesson.pilot);
    if (k > 0) subject.subgroup = {question.column, question.values[k - 1]};
    const Budget whole(lesson.protocol());
    const Budget share = subgroups > 0 ? whole.for_subgroup(k, subgroups) : whole;
    const PickBudget used{tallies[k].samples, tallies[k].failures};
    claims.push_back(claim_within(subject, used,
                                  picks_allowed(subject, used.samples, share, demands),
                                  rounds.picks().is_complete, share));
  }
  return summarise(lesson.protocol(), std::move(claims));
}

Assessment conclude_picks(const Lesson& lesson, const ridge::Ensemble& start,
                          const Rounds& rounds) {
  const ClaimOptions& options = lesson.options.claims;
  const std::vector<Metric> asked = metrics_asked(options);
  const std::string_view metric = asked.empty() ? "error" : asked.front().name;
  Question question{subject_of(metric)};
  std::vector<Demand> demands;
  for (const std::string& text : options.require) {
    demands.push_back(demand_on(metric, parse_demand(text)));
    question.subject.digits = std::max(question.subject.digits, demands.back().digits);
  }

  const Subgroups subgroups(lesson.table, options.subgroups, nullptr);
  std::vector<double> codes(lesson.table.cells.rows());
  for (std::size_t i = 0; i < codes.size(); ++i)
    codes[i] = static_cast<double>(subgroups.of(i)) - 1;
  question.column = subgroups.column();
  question.values = subgroups.values();
  question.codes = codes;
  question.is_also_overall = !question.values.empty();

  const std::size_t certified = lesson.pilot.certified_rows().size();
  if (options.protocol.bound.value_or(CompressionBound::tuned) == CompressionBound::tuned)
    question.expected_share =
        static_cast<double>(start.expected_picks(certified)) / static_cast<double>(certified);
  Certificate certificate = demands.empty() || options.protocol.bound
                                ? rounds.conclude(question)
                                : conclude_within_budget(lesson, question, rounds, demands);
  std::vector<Requirement> requirements = check_requirements(certificate, options.require);
  return {.certificate = std::move(certificate),
          .requirements = std::move(requirements),
          .rows = certified};
}

}  // namespace

Judged pick_to_learn(const Lesson& lesson, const ridge::Ensemble& start, const Deadline& deadline,
                     std::size_t max_rounds, Context& context) {
  ridge::Ensemble latest = start;
  ridge::Refitter refitter(start, context);
  std::size_t known = lesson.pilot.rows().size();
  const Matrix points = start.preprocessor().apply(lesson.table, context);

  Procedure procedure;
  procedure.solve = [&](Procedure::Rows rows) {
    if (rows.size() == known) return;
    if (deadline.has_passed()) throw OutOfTime();
    const Context::Stage quiet(context);
    latest = refitter.add(lesson.examples(), rows.subspan(known), context);
    known = rows.size();
  };
  procedure.violations = [&](Procedure::Rows rows) {
    return violations_of(latest, lesson, rows, context);
  };
  procedure.precedes = [&](std::size_t i, std::size_t j) {
    const int order = compare_rows(points.row(i), points.row(j));
    return order != 0 ? order < 0 : lesson.labels.codes[i] < lesson.labels.codes[j];
  };
  Rounds rounds(lesson.protocol(), lesson.pilot,
                {.first_batch = 1 + lesson.pilot.certified_rows().size() / 250,
                 .is_timed = lesson.options.time_limit.has_value(),
                 .max_rounds = max_rounds},
                context);
  rounds.run_stage(procedure);
  return {latest, conclude_picks(lesson, start, rounds), rounds.picks()};
}

}  // namespace riskcert
