// Requirements that choose a rule for an SVM, a user's own model or a series, by hold-out.
#include <algorithm>
#include <cmath>

#include "audit/population.hpp"
#include "riskcert/procedure.hpp"
#include "riskcert/sample.hpp"
#include "riskcert/select.hpp"
#include "riskcert/series.hpp"

namespace riskcert {
namespace {

/// The twin deploys the SVM without the threshold that its claims are about.
Subject requiring_of_svm(std::string name, std::vector<std::string_view> distributions,
                         const std::vector<double>& prices, bool drops_rule = false) {
  const auto examine = [=](const AuditCase& trial) {
    const Population& population = Population::named(trial.distribution);
    const Table table = population.draw(trial.rows, Shape::features, false, trial.seed);
    Options options{{.kernel = KernelKind::linear}, {population.protocol_for(trial)}};
    options.claims.protocol.method = Method::hold_out;
    const Options plain = options;
    options.claims.require = {"recall>=0.93"};
    const Model model =
        prices.empty()
            ? certify(table, options, {.threads = 1})
            : select(table, {.options = options, .c = prices, .criterion = Criterion::certificate},
                     {.threads = 1});
    return examined_by(population.judge(drops_rule ? certify(table, plain, {.threads = 1}) : model,
                                        model.certificate().claims.front()),
                       model.certificate());
  };
  return {std::move(name), std::move(distributions), examine, {600, 2000}};
}

/// The model gives the score that it is shown. The twin is judged at another threshold.
Subject requiring_of_procedure(std::string name, const ClaimOptions& wanted, double slip = 0) {
  const auto examine = [=](const AuditCase& trial) {
    const Population& population = Population::named(trial.distribution);
    const Table table = population.draw(trial.rows, Shape::features, true, trial.seed);
    const auto predict = [&](Procedure::Rows rows) {
      Predictions predictions;
      std::vector<double> chances;
      for (const std::size_t i : rows) {
        const double score = table.cells.row(i).values[0];
        predictions.values.push_back(score >= 0.5 ? 1 : 0);
        chances.insert(chances.end(), {1 - score, score});
      }
      predictions.probabilities = Matrix::dense(rows.size(), 2, std::move(chances));
      return predictions;
    };
    const Procedure procedure{
        .solve = [](Procedure::Rows) {},
        .violations = [](Procedure::Rows rows) { return std::vector<double>(rows.size()); },
        .precedes = std::less(),
        .event = "misclassification",
        .values = table,
        .predict = predict,
        .classes = {"0", "1"},
        .targets = table.target->cells};
    ClaimOptions options = wanted;
    options.protocol = population.protocol_for(trial);
    options.protocol.method = Method::hold_out;
    const ProcedureResult result =
        certify_procedure(table.cells.rows(), procedure, options, {.threads = 1});
    Rule rule = result.rule;
    rule.threshold = rule.threshold.value_or(0.5) + slip;
    return examined_by(population.judge(result.certificate.claims, rule), result.certificate);
  };
  return {std::move(name), {"fine-scores", "tied-scores"}, examine, {1500, 3000}};
}

/// The twin's intervals are narrower than those that were certified.
Subject requiring_of_series(std::string name, double share_of_width = 1) {
  const auto examine = [=](const AuditCase& trial) {
    const series::Options options{
        .max_degree = 5,
        .claims = {.protocol = {.method = Method::hold_out, .beta = trial.beta, .seed = trial.seed},
                   .require = {"coverage>=0.8"}}};
    const series::Selection selection =
        series::select(sample(trial.distribution, trial.rows, trial.seed), options, {.threads = 1});
    const auto misses = [&](const Table& fresh) {
      const std::vector<double> values = series::predict(selection.model, fresh);
      std::vector<bool> failed;
      for (std::size_t i = 0; i < values.size(); ++i)
        failed.push_back(std::abs(fresh.target->cells[i] - values[i]) >
                         share_of_width * selection.rule.half_width.value_or(0));
      return failed;
    };
    return examined_by(
        judge_by_sampling(trial.distribution, misses, {{selection.certificate.upper}}, trial.seed),
        selection.certificate);
  };
  return {std::move(name), {"wave"}, examine, {100, 400}};
}

}  // namespace

std::vector<Subject> hold_out_subjects(double beta) {
  const ClaimOptions recall{.require = {"recall>=0.8"}};
  std::vector<Subject> subjects{
      requiring_of_svm("hold-out/svm-recall", {"fine-scores", "tied-scores"}, {}),
      requiring_of_svm("hold-out/select-recall", {"fine-scores"}, {0.01, 1}),
      requiring_of_procedure("hold-out/procedure-recall-by-site", recall),
      requiring_of_procedure("hold-out/procedure-metrics-by-site",
                             {.metrics = {"error", "precision", "auc"}}),
      requiring_of_series("hold-out/series-coverage")};
  for (Subject twin : {requiring_of_svm("unsound/svm-threshold-dropped", {"fine-scores"}, {}, true),
                       requiring_of_procedure("unsound/procedure-threshold-raised", recall, 0.3),
                       requiring_of_series("unsound/series-narrower-intervals", 0.7)}) {
    twin.fails_at_least = twice_beta(beta);
    subjects.push_back(std::move(twin));
  }
  return subjects;
}

}  // namespace riskcert
