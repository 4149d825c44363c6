#include "riskcert/fit.hpp"

#include <algorithm>

#include "assess/assess.hpp"
#include "claims/withholding.hpp"
#include "core/row_hash.hpp"
#include "features/column_checks.hpp"
#include "fit/methods.hpp"
#include "learners/ridge/ridge_predictor.hpp"
#include "sampling/split.hpp"
#include "svm_certify/advice.hpp"
#include "table/cells.hpp"
#include "table/roles.hpp"

namespace riskcert {
namespace {

std::vector<Message> warnings_of(const Lesson& lesson, const Judged& judged, bool is_cut) {
  const Table& table = lesson.table;
  std::vector<Message> warnings(table.warnings.begin(), table.warnings.end());
  std::ranges::move(column_warnings(table, judged.predictor.preprocessor()),
                    std::back_inserter(warnings));
  if (judged.assessment.certificate.is_withheld()) return warnings;
  std::ranges::copy(judged.warnings, std::back_inserter(warnings));
  if (is_cut)
    warnings.emplace_back(
        "the time limit cut the fit short, so the certificate is true but may be looser");
  const Assessment& assessment = judged.assessment;
  const std::string& metric = assessment.certificate.claims.front().metric;
  if ((metric == "error" || metric == "accuracy") && assessment.requirements.empty())
    advise_on_classes(lesson.labels.classes, lesson.labels.codes, assessment.certificate, "",
                      Message(option::metric, " recall and precision, with ", option::positive,
                              ", are about one class"),
                      warnings);
  return warnings;
}

}  // namespace

void check_assumptions(const Lesson& lesson, const Protocol& protocol, Judged& judged) {
  const std::size_t rows = lesson.table.cells.rows();
  const std::vector<std::size_t>& certified = lesson.pilot.certified_rows();
  std::vector<bool> counted(rows);
  for (const std::size_t row : judged.picks.picked) counted[row] = true;
  for (const std::size_t row : judged.picks.failing) counted[row] = true;
  Outcomes outcomes =
      protocol.method == Method::hold_out ? Outcomes() : outcomes_of(lesson.pilot, counted);
  for (const std::vector<double>& measure : judged.outcomes.measures) {
    std::vector<double>& placed = outcomes.measures.emplace_back(rows, NAN);
    for (std::size_t k = 0; k < certified.size(); ++k) placed[certified[k]] = measure[k];
  }
  Assessment& assessment = judged.assessment;
  heed(doubts_under(protocol, observations_of(lesson.table, outcomes), lesson.pilot.units()),
       protocol, assessment.certificate, assessment.requirements);
}

Model fit(const Table& table, const FitOptions& options, const Control& control) {
  const Stopwatch clock;
  Context context(control);
  const Deadline deadline(options.time_limit.value_or(kInfinity));
  FitOptions seeded = options;
  seeded.claims.protocol = with_safe_seed(options.claims.protocol, table, true, context);
  const Lesson lesson = prepare_lesson(table, std::move(seeded), context);
  const ridge::SearchResult found =
      ridge::search(lesson.examples(), lesson.pilot, {deadline}, context);
  Judged judged = lesson.protocol().method == Method::hold_out
                      ? hold_out(lesson, found.predictor, context)
                      : pick_to_learn(lesson, found.predictor, deadline, kUnlimited, context);

  check_assumptions(lesson, lesson.protocol(), judged);
  const Matrix points = judged.predictor.preprocessor().apply(table, context);
  const std::vector<std::uint64_t> hashes = row_hashes(points, context);
  const bool is_cut = !found.is_complete || !judged.picks.is_complete;
  Model::State state = state_of(judged.predictor, lesson.options, lesson.labels.classes);
  state.recipe = {std::string(kRidgeLearner), table.reading_rules};
  state.certificate = judged.assessment.certificate;
  state.rule = judged.assessment.rule;
  state.requirements = judged.assessment.requirements;
  state.replay = {digest_of(state.classes, hashes, lesson.labels.codes),
                  found.is_complete ? SolveStatus::optimal : SolveStatus::time_limit,
                  judged.picks.rounds, judged.picks.is_complete, found.steps};
  state.seen = Sketch(points, hashes, table, true);
  state.counts_from_one = table.cells.is_sparse() && !uses_first_column(table.cells);
  Summary& summary = state.summary.emplace(
      Summary{.rows = points.rows(),
              .features = table.cells.columns() - (state.counts_from_one ? 1 : 0),
              .pilot_rows = lesson.pilot.rows().size(),
              .repeated_rows = count_repeats(points, hashes),
              .status = is_cut ? SolveStatus::time_limit : SolveStatus::optimal,
              .training_rows = lesson.pilot.rows().size() + judged.picks.picked.size(),
              .picks = judged.picks.picked.size(),
              .options = options_to_json(lesson.options)});
  summary.evidence.mean_half_width = judged.mean_half_width;
  summary.warnings = warnings_of(lesson, judged, is_cut);
  summary.assessment = std::move(judged.assessment);
  summary.seconds = clock.seconds();
  return model_of(std::move(state));
}

}  // namespace riskcert
