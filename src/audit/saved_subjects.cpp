// `assess` and `monitor` on a model that has been through its file.
#include "audit/population.hpp"
#include "riskcert/monitor.hpp"

namespace riskcert {
namespace {

constexpr std::size_t kTrainingRows = 60;

Model saved(const Model& model) { return Model::deserialize(model.serialize()); }

Model trained_for(const AuditCase& trial, const Population& population) {
  const Options options{{.kernel = KernelKind::linear},
                        {{.method = Method::hold_out, .seed = trial.seed, .is_independent = true}}};
  return saved(certify(population.draw(kTrainingRows, Shape::features, false, ~trial.seed), options,
                       {.threads = 1}));
}

/// The twin deploys the model that it was given, on the claims about the one that was tuned.
Subject assessing_saved(std::string name, const ClaimOptions& wanted, bool drops_new_rule = false) {
  const auto examine = [=](const AuditCase& trial) {
    const Population& population = Population::named(trial.distribution);
    const Model given = trained_for(trial, population);
    ClaimOptions options = wanted;
    options.protocol = population.protocol_for(trial);
    const Model assessed =
        saved(assess(given, population.draw(trial.rows, Shape::features, false, trial.seed),
                     options, {.threads = 1})
                  .model);
    const bool is_as_given = drops_new_rule || !options.tune;
    return examined_by(
        population.judge(is_as_given ? given : assessed, assessed.certificate().claims.front()),
        assessed.certificate());
  };
  return {std::move(name), {"fine-scores", "tied-scores"}, examine, {300, 1000}};
}

/// The promise is the model's true error, so every alarm is false. The twin promises less.
Subject watching_saved(std::string name, double share_promised) {
  const auto examine = [=](const AuditCase& trial) {
    const Population& population = Population::named(trial.distribution);
    const Model model = trained_for(trial, population);
    const double risk = population.truth(model, {.metric = "error"}).value();
    Monitor monitor(model, {.risk = share_promised * risk, .alpha = trial.beta});
    monitor.add(population.draw(trial.rows, Shape::features, false, trial.seed), {.threads = 1});
    const Watch watch = monitor.result();
    return Examined{{watch.alarm_row ? Verdict::fails : Verdict::holds, watch.risk, risk},
                    watch.rows};
  };
  return {std::move(name), {"fine-scores", "tied-scores"}, examine, {2000}};
}

}  // namespace

std::vector<Subject> saved_subjects(double beta) {
  const ClaimOptions tuning{.require = {"recall>=0.97"}, .tune = true};
  std::vector<Subject> subjects{
      assessing_saved("saved/assess-error", {}),
      assessing_saved("saved/assess-as-it-is", {.require = {"recall>=0.97"}}),
      assessing_saved("saved/assess-tuned", tuning), watching_saved("saved/monitor", 1)};
  for (Subject twin : {assessing_saved("unsound/saved-new-rule-dropped", tuning, true),
                       watching_saved("unsound/saved-monitor-of-half-the-risk", 0.5)}) {
    twin.fails_at_least = twice_beta(beta);
    subjects.push_back(std::move(twin));
  }
  return subjects;
}

}  // namespace riskcert
