#include "engine/prepared.hpp"

#include <algorithm>
#include <cmath>

#include "core/digest.hpp"
#include "core/options.hpp"
#include "core/random.hpp"
#include "features/column_checks.hpp"
#include "svm_certify/options.hpp"
#include "table/cells.hpp"
#include "table/labels.hpp"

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
  if (options.protocol.method != Method::scenario) return kLearningPilot;
  const std::size_t rows = table.cells.rows();
  const double share =
      std::clamp(kSmallestUsefulPilot / static_cast<double>(rows), kScenarioPilot, 0.25);
  const bool is_needed = fitted_option(options.model) ||
                         options.protocol.bound == CompressionBound::tuned ||
                         needs_encoding(table, split.draw(share).rows());
  return is_needed ? share : 0;
}

Labels checked_labels(const Table& table, ModelKind kind) {
  Labels labels = class_labels(table);
  if (labels.classes.size() < 2) {
    fail(table.source, " has only one class, ", in_quotes(labels.classes.front()),
         ", in its target ", column_name(table.target->column), "; check ", option::target,
         ", or try ", option::model("one-class"));
  }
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
  return Split::by_values(table, job_of(options.model.kind) != Job::detect, options.protocol,
                          context);
}

Options resolve(Options options, const Table& table, const Split& split) {
  Protocol& protocol = options.protocol;
  protocol.method = method_for(protocol, table, default_method(options.model.kind));
  options.model.scale =
      options.model.scale.value_or(table.cells.is_sparse() ? Scale::none : Scale::standard);
  if (options.time_limit == kInfinity) options.time_limit.reset();
  check_options(options);
  check_shape(table);
  if (table.cells.rows() == 0) fail(table.source, " has no rows");
  if (table.cells.columns() == 0) fail(table.source, " has no features");

  if (!protocol.pilot) protocol.pilot = default_pilot(options, table, split);
  const std::optional<Message> fitted = fitted_option(options.model);
  if (protocol.pilot == 0 && fitted)
    fail(option::pilot("0"), " leaves no rows on which to fit ", *fitted);
  if (protocol.pilot == 0 && protocol.bound == CompressionBound::tuned)
    fail(option::pilot("0"), " leaves no rows from which to tune ",
         option::bound("scenario-tuned"));
  if (table.roles.contains(Role::subgroup))
    fail(option::by, " belongs to fit and assess; here ", option::per_class, " divides the claim");
  return options;
}

Prepared prepare(const Table& table, const Split& split, const Options& options, Context& context) {
  const std::size_t rows = table.cells.rows();
  const bool is_classifier = job_of(options.model.kind) == Job::classify;
  Labels labels = is_classifier ? checked_labels(table, options.model.kind)
                                : Labels{{}, targets_for(job_of(options.model.kind), table, {})};
  // The other methods start from a model of the pilot alone.
  const auto can_train = [&](std::span<const std::size_t> chosen) {
    return std::any_of(chosen.begin(), chosen.end(), [&](std::size_t i) {
      return !is_classifier || labels.codes[i] != labels.codes[chosen.front()];
    });
  };
  Pilot pilot =
      split.draw(options.protocol.pilot.value(),
                 options.protocol.method == Method::scenario ? Pilot::IsEnough() : can_train);
  check_certified_rows(pilot);

  Preprocessor preprocessor = Preprocessor::fit(table, pilot, options.model.scale.value());
  check_features(table, preprocessor, labels.codes, is_classifier);
  Examples examples{preprocessor.apply(table, context), std::move(labels.codes),
                    first_indices(rows)};
  PilotExamples pilot_examples(examples, pilot);
  return {std::move(pilot), std::move(preprocessor), std::move(labels.classes), std::move(examples),
          std::move(pilot_examples)};
}

std::vector<double> targets_for(Job job, const Table& table,
                                const std::vector<std::string>& classes) {
  if (job == Job::classify) return class_codes(table, classes);
  if (job == Job::detect) return std::vector<double>(table.cells.rows());
  std::vector<double> targets = numeric_targets(table);
  for (std::size_t i = 0; i < targets.size(); ++i) {
    if (std::abs(targets[i]) > 1e100)
      fail(table.source, ", ", line_name(table, i), ": the target is beyond 1e100");
  }
  return targets;
}

std::string digest_of(const std::vector<std::string>& classes,
                      const std::vector<std::uint64_t>& row_hashes,
                      const std::vector<double>& targets) {
  Digest digest;
  for (const std::string& label : classes) digest.add(label);
  for (std::size_t i = 0; i < row_hashes.size(); ++i) {
    digest.add(row_hashes[i]);
    digest.add(targets[i]);
  }
  return digest.hex();
}

}  // namespace riskcert
