#include "svm_certify/plan.hpp"

#include <algorithm>

#include "core/random.hpp"
#include "methods/hold_out.hpp"
#include "methods/refutation.hpp"
#include "results/details.hpp"
#include "table/cells.hpp"
#include "table/samples.hpp"

namespace riskcert {
namespace {

constexpr double kScenarioPilot = 0.1;
constexpr double kLearningPilot = 0.5;
// Fewer rows than this say little about a column's scale.
constexpr double kSmallestUsefulPilot = 8;

// A target with so many values is more likely a quantity, and would take very long.
constexpr std::size_t kMaxPairScores = 500'000'000;

// Choosing by all rows would make the pilot depend on the certified ones. A text or missing cell
// beyond the would-be pilot is therefore refused later, with a request for --pilot.
double default_pilot(const Options& options, const Table& table, const Split& split) {
  if (options.claims.protocol.method != Method::scenario) return kLearningPilot;
  const std::size_t rows = table.cells.rows();
  const double share =
      std::clamp(kSmallestUsefulPilot / static_cast<double>(rows), kScenarioPilot, 0.25);
  const bool is_needed = fitted_option(options.model) ||
                         options.claims.protocol.bound == CompressionBound::tuned ||
                         needs_encoding(table, split.draw(share).rows());
  return is_needed ? share : 0;
}

Labels checked_labels(const Table& table, ModelKind kind) {
  Labels labels = two_or_more_classes(table, option::model("svr"),
                                      Message(", or try ", option::model("one-class")));
  if (kind == ModelKind::twin && labels.classes.size() > 2) {
    fail(option::model("twin"), " takes two classes, and ", table.source, " has ",
         labels.classes.size());
  }
  const std::size_t pairs = labels.classes.size() * (labels.classes.size() - 1) / 2;
  if (pairs > 1 && pairs * labels.codes.size() > kMaxPairScores) {
    fail(table.source, " has ", labels.classes.size(), " classes, whose ", pairs,
         " pairs times the rows are over the limit of ", kMaxPairScores,
         "; if the target is a quantity, use ", option::model("svr"));
  }
  return labels;
}

}  // namespace

Method default_method(ModelKind kind) {
  return family_of(kind).compresses ? Method::scenario : Method::pick_to_learn;
}

Split split_for(const Table& table, const Options& options, Context& context) {
  return Split::by_values(table, job_of(options.model.kind) != Job::detect, options.claims.protocol,
                          context);
}

Options resolve(Options options, const Table& table, const Split& split) {
  Protocol& protocol = options.claims.protocol;
  protocol.method = method_for(protocol, table, default_method(options.model.kind));
  options.model.scale =
      options.model.scale.value_or(table.cells.is_sparse() ? Scale::none : Scale::standard);
  if (options.time_limit == kInfinity) options.time_limit.reset();
  check_options(options);
  check_trainable(table);
  if (!protocol.pilot) protocol.pilot = default_pilot(options, table, split);
  const std::optional<Message> fitted = fitted_option(options.model);
  if (protocol.pilot == 0 && fitted)
    fail(option::pilot("0"), " leaves no rows on which to fit ", *fitted);
  if (protocol.pilot == 0 && protocol.bound == CompressionBound::tuned)
    fail(option::pilot("0"), " leaves no rows from which to tune ",
         option::bound("scenario-tuned"));
  const std::string_view metric = family_of(options.model.kind).metric;
  if (options.per_class &&
      (beyond_failures(options.claims, metric) || table.roles.contains(Role::subgroup)))
    fail(option::per_class, " bounds the error within each class, so it takes no ",
         beyond_failures(options.claims, metric).value_or(option::by));
  check_method_suffices(options.claims, metric, table);
  return options;
}

std::shared_ptr<const Prepared> prepare(const Table& table, const Split& split,
                                        const Options& options, Context& context) {
  const Job job = job_of(options.model.kind);
  const bool is_classifier = job == Job::classify;
  Labels labels = is_classifier ? checked_labels(table, options.model.kind)
                                : Labels{{}, targets_for(job, table, {})};
  // The other methods start from a model of the pilot alone.
  const auto can_train = [&](std::span<const std::size_t> chosen) {
    return std::any_of(chosen.begin(), chosen.end(), [&](std::size_t i) {
      return !is_classifier || labels.codes[i] != labels.codes[chosen.front()];
    });
  };
  Pilot pilot = split.draw(
      options.claims.protocol.pilot.value(),
      options.claims.protocol.method == Method::scenario ? Pilot::IsEnough() : can_train);
  if (beyond_failures(options.claims, family_of(options.model.kind).metric)) {
    if (job == Job::detect)
      fail("a detector knows only its false alarms, so it takes no ",
           *beyond_failures(options.claims, "false-alarm"));
    check_metrics(options.claims, table, labels.classes);
    check_pilot_classes(options.claims, table, labels.classes, labels.codes, pilot);
  }
  return std::make_shared<const Prepared>(prepare(table, job, std::move(labels), std::move(pilot),
                                                  options.model.scale.value(), context));
}

TrainingPlan plan_training(std::shared_ptr<const Prepared> prepared, const Options& options) {
  const std::string metric(family_of(options.model.kind).metric);
  const Table& table = *prepared->table;
  Subgroups subgroups =
      options.per_class
          ? Subgroups::of_classes(table.target.value().column.name, prepared->view.classes(),
                                  prepared->examples.targets)
          : Subgroups(table, options.claims.subgroups, prepared->pilot.units());
  return {.prepared = std::move(prepared),
          .claims = options.claims,
          .question = Question{metric, {}, std::move(subgroups)},
          .needs_answers = beyond_failures(options.claims, metric).has_value(),
          .is_tuned = options.claims.protocol.bound == CompressionBound::tuned,
          .is_timed = options.time_limit.has_value()};
}

Outcome train_svm(std::shared_ptr<const Prepared> prepared, const Options& options,
                  const Deadline& deadline, Context& context, const Training* start) {
  auto learner = std::make_shared<SvmLearner>(options, prepared->view, context, start);
  return train(plan_training(std::move(prepared), options), std::move(learner), deadline, context);
}

Options svm_options_of(const Model::State& state) {
  svm_of(*state.predictor);
  return state.base ? svm_options_of(*state.base)
                    : options_from_json<Options>(details_of(state.result)["options"]);
}

void check_svm_test(const Table& table, const Table& test, const Options& options,
                    const std::function<bool(const Split&)>& may_have_pilot, Context& context) {
  // A fault in the training table's own target is named first.
  const Job job = job_of(options.model.kind);
  const std::vector<std::string> classes =
      job == Job::classify ? class_labels(table).classes : std::vector<std::string>();
  targets_for(job, table, classes);
  check_test_table(table, test, job, classes, options.claims.protocol, context);
  if (!needs_encoding(test, first_indices(test.cells.rows()))) return;
  const Split split = split_for(table, options, context);
  if (may_have_pilot(split)) return;
  const Preprocessor unfitted = Preprocessor::fit(table, split.draw(0), Scale::none);
  static_cast<void>(unfitted.apply(table, context));
  static_cast<void>(unfitted.apply(test, context));
}

}  // namespace riskcert
