#include "core/random.hpp"
#include "core/row_hash.hpp"
#include "engine/model_state.hpp"
#include "features/column_checks.hpp"
#include "learners/svm/svm_predictor.hpp"
#include "svm_certify/advice.hpp"

namespace riskcert {

Model::State assemble(const Table& table, const Prepared& prepared, const Options& options,
                      std::shared_ptr<const HingeModel> svm, Outcome outcome,
                      const Deadline& deadline, Context& context) {
  const bool has_rounds = options.protocol.method != Method::scenario;
  if (has_rounds) {  // the certificate does not need the gap and |w|, but the result shows them
    const Examples trained_on = with_picks(prepared, outcome.picks.picked);
    const std::size_t rows = outcome.training.fit.training_rows;
    outcome.compression = compress(
        *svm, rows < trained_on.size() ? trained_on.select(first_indices(rows)) : trained_on,
        outcome.training, {Deadline(0)}, context, deadline);
  }
  const Matrix& points = prepared.examples.points;
  const std::vector<std::uint64_t> hashes = row_hashes(points, context);
  const Evidence evidence = gather_evidence(*svm, prepared, outcome, context);
  const bool counts_from_one = table.cells.is_sparse() && !uses_first_column(table.cells);
  Summary summary{
      .rows = points.rows(),
      .features = table.cells.columns() - (counts_from_one ? 1 : 0),
      .pilot_rows = prepared.pilot.rows().size(),
      .repeated_rows = count_repeats(points, hashes),
      .status = has_rounds && !outcome.picks.is_complete ? SolveStatus::time_limit
                                                         : outcome.training.status,
      .objective = outcome.compression.objective,
      .gap = outcome.compression.gap,
      .training_rows = outcome.training.fit.training_rows,
      .picks = outcome.picks.picked.size(),
      .comparison = compare_bounds(*svm, prepared, options, outcome, evidence, deadline, context),
      .evidence = measure(evidence, prepared.examples.targets),
      .warnings = std::vector<Message>(table.warnings.begin(), table.warnings.end())};
  std::ranges::move(column_warnings(table, prepared.preprocessor),
                    std::back_inserter(summary.warnings));
  check_assumptions(table, prepared.pilot, options.protocol, outcome);
  if (outcome.certificate.is_withheld()) {
    summary.comparison.clear();  // they assume the same
  } else {
    for (const std::vector<Message>& more :
         {outcome.doubts, advise(table, prepared, options, outcome)})
      summary.warnings.insert(summary.warnings.end(), more.begin(), more.end());
  }
  return {.options = options,
          .classes = prepared.classes,
          .predictor = std::make_shared<const SvmPredictor>(prepared.preprocessor, std::move(svm),
                                                            std::move(outcome.training.fit)),
          .certificate = std::move(outcome.certificate),
          .replay = {digest_of(prepared.classes, hashes, prepared.examples.targets),
                     outcome.training.status, outcome.picks.rounds, outcome.picks.is_complete},
          .seen = Sketch(points, hashes, table, job_of(options.model.kind) != Job::detect),
          .counts_from_one = counts_from_one,
          .summary = std::move(summary),
          .recipe = {std::string(kSvmLearner), table.reading_rules}};
}

Model certify(const Table& table, const Options& options, const Control& control) {
  Context context(control);
  Options seeded = options;
  seeded.protocol =
      with_safe_seed(options.protocol, table, job_of(options.model.kind) != Job::detect, context);
  return certify(table, split_for(table, seeded, context), seeded, context);
}

Model certify(const Table& table, const Split& split, const Options& options, Context& context) {
  const Stopwatch clock;
  const Deadline deadline(options.time_limit.value_or(kInfinity));
  const Options resolved = resolve(options, table, split);
  const Prepared prepared = prepare(table, split, resolved, context);
  std::shared_ptr<const HingeModel> svm = prepared.svm(resolved.model, context);
  Outcome outcome = run_method(*svm, prepared, resolved, {deadline}, context);
  Model::State state =
      assemble(table, prepared, resolved, std::move(svm), std::move(outcome), deadline, context);
  state.summary->seconds = clock.seconds();
  return model_of(std::move(state));
}

}  // namespace riskcert
