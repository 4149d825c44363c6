// A model's predictions as answers to be assessed.
#include <algorithm>
#include <cmath>

#include "engine/model_state.hpp"
#include "table/cells.hpp"
#include "table/roles.hpp"

namespace riskcert {
namespace {

void add_classes(const Model::State& state, const Table& table, const std::vector<double>& labels,
                 const ClaimOptions& options, Answers& answers, Context& context) {
  const std::vector<std::string>& classes = state.classes;
  answers.kind = Needs::classes;
  answers.classes = some_of(classes);
  Rule& rule = answers.rule;
  if (options.positive && rule.threshold &&
      find_positive(classes, options.positive) != find_positive(classes, rule.positive))
    fail(option::positive, " is ", in_quotes(*options.positive),
         ", but this model's threshold is for ", in_quotes(rule.positive));
  const std::optional<std::size_t> positive = find_positive(
      classes, options.positive || rule.positive.empty() ? options.positive : rule.positive);
  if (positive == classes.size())
    fail(option::positive, " is ", in_quotes(options.positive.value_or(rule.positive)),
         ", but the model's classes are ", answers.classes);
  if (options.threshold && (!positive || classes.size() > 2))
    fail(option::threshold, " needs a model of two classes, and ", option::positive,
         " to name one of ", answers.classes);
  auto [found, sureness, probability] =
      state.predictor->predict(table, {.sureness = true, .probability_of = positive}, context);
  answers.sureness = std::move(sureness);
  for (std::size_t i = 0; i < labels.size(); ++i) {
    answers.is_right.push_back(found.values[i] == labels[i] ? 1 : 0);
    answers.is_unknown.push_back(labels[i] < 0 ? 1 : 0);
  }
  if (!positive) return;
  rule.positive = classes[*positive];
  for (std::size_t i = 0; i < labels.size(); ++i) {
    answers.is_positive.push_back(labels[i] == static_cast<double>(*positive) ? 1 : 0);
    answers.says_positive.push_back(found.values[i] == static_cast<double>(*positive) ? 1 : 0);
  }
  answers.scores =
      classes.size() == 2 ? positive_scores(classes, rule, found) : std::move(probability);
  answers.may_take_threshold =
      options.tune && classes.size() == 2 && !options.threshold && !rule.sureness;
  if (options.threshold) rule.threshold = options.threshold;
}

}  // namespace

std::vector<double> positive_scores(const std::vector<std::string>& classes, const Rule& rule,
                                    const Predictions& predictions) {
  const std::size_t positive = std::min<std::size_t>(
      std::ranges::find(classes, rule.positive) - classes.begin(), classes.size() - 1);
  std::vector<double> scores(predictions.values.size());
  for (std::size_t i = 0; i < scores.size(); ++i) {
    scores[i] = predictions.probabilities.rows() > 0
                    ? predictions.probabilities.row(i).values[positive]
                    : (positive == 0 ? -1 : 1) * predictions.scores.row(i).values[0];
  }
  return scores;
}

Answers answers_of(const Model::State& state, const Table& table, const ClaimOptions& options,
                   Context& context) {
  check_indices(state, table);
  const Job job = state.predictor->job();
  if (job != Job::classify && (options.threshold || options.abstain || options.positive))
    fail(options.threshold ? option::threshold
                           : (options.abstain ? option::abstain : option::positive),
         " is for classifiers");
  for (const auto& [role, column] : table.roles) {
    if (role > Role::subgroup)
      fail("a saved model gives its own answers, so it takes no ", option_of(role));
  }
  if (job != Job::detect && !table.target) {
    const Column target = state.predictor->preprocessor().schema().target.value_or(Column{});
    if (!target.name.empty())
      fail(table.source,
           " has no target column, so the model's answers cannot be judged; it needs ",
           column_name(target), "; if that has another name here, give ", option::target);
  }
  const std::vector<double> targets = targets_for(job, table, state.classes);
  Answers answers{.rule = state.rule, .are_computed = true};
  if (job == Job::classify) {
    add_classes(state, table, targets, options, answers, context);
    return answers;
  }
  const Predictions found = state.predictor->predict(table, {}, context).predictions;
  if (job == Job::detect) {
    answers.own_event = "false-alarm";
    for (const double value : found.values) answers.is_right.push_back(value == 1 ? 1 : 0);
    return answers;
  }
  answers.kind = found.lower.empty() && !state.rule.half_width ? Needs::numbers : Needs::intervals;
  answers.spreads = found.spreads;
  for (std::size_t i = 0; i < targets.size(); ++i)
    answers.misses.push_back(std::abs(targets[i] - found.values[i]));
  for (std::size_t i = 0; i < found.lower.size(); ++i)
    answers.is_right.push_back(found.lower[i] <= targets[i] && targets[i] <= found.upper[i] ? 1
                                                                                            : 0);
  return answers;
}

}  // namespace riskcert
