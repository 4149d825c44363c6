#include <algorithm>
#include <cmath>

#include "claims/json.hpp"
#include "engine/model_state.hpp"
#include "table/cells.hpp"
#include "table/labels.hpp"
#include "table/roles.hpp"

namespace riskcert {
namespace {

Predictions predict_by_rule(const Model::State& state, const Table& table, bool has_all_scores,
                            const Control& control) {
  check_indices(state, table);
  Context context(control);
  const Rule& rule = state.rule;
  Findings findings = state.predictor->predict(
      table, {.all_scores = has_all_scores, .sureness = rule.sureness.has_value()}, context);
  Predictions found = std::move(findings.predictions);
  std::vector<double>& sureness = findings.sureness;
  if (rule.threshold) {
    const bool is_later_positive = state.classes[1] == rule.positive;
    const std::vector<double> scores = positive_scores(state.classes, rule, found);
    for (std::size_t i = 0; i < scores.size(); ++i) {
      found.values[i] = (scores[i] >= *rule.threshold) == is_later_positive ? 1 : 0;
      if (rule.sureness) sureness[i] = std::abs(scores[i] - *rule.threshold);
    }
  }
  for (const double amount : sureness) found.is_answered.push_back(amount >= *rule.sureness);
  for (std::size_t i = 0; rule.half_width && i < found.spreads.size(); ++i) {
    // Rounded outward.
    const double reach =
        *rule.half_width * found.spreads[i] * (1 + 1e-15) + 4e-16 * std::abs(found.values[i]);
    found.lower.push_back(found.values[i] - reach);
    found.upper.push_back(found.values[i] + reach);
  }
  return found;
}

}  // namespace

void check_indices(const Model::State& state, const Table& table) {
  if (state.counts_from_one && table.cells.is_sparse() && uses_first_column(table.cells))
    fail(
        table.source,
        " has index 0, which the training file had not; if it counts from 0, add 1 to every index; "
        "if it counts alike, delete the entries of index 0, which the model cannot use");
}

const Certificate& Model::certificate() const { return state_->certificate; }

const Options& Model::options() const { return state_->options; }

std::vector<std::string> Model::classes() const { return state_->classes; }

const Rule& Model::rule() const { return state_->rule; }

const std::vector<Requirement>& Model::requirements() const { return state_->requirements; }

Schema Model::schema() const {
  Schema schema = state_->predictor->preprocessor().schema();
  if (state_->base) schema.roles = state_->roles;
  if (schema.target && schema.target->is_text && schema.target->declared == Declared::kind)
    schema.target->words = state_->classes;
  return schema;
}

std::string Model::report_json() const {
  json::object result = result_to_json(*state_);
  if (state_->summary) return to_document(result);
  if (result.contains("model")) result["model"] = state_->predictor->describe(state_->classes);
  if (state_->test) result["test"] = to_json(*state_->test);
  return to_document(restated(std::move(result)));
}

Predictions Model::predict(const Table& table, const Control& control) const {
  return predict_by_rule(*state_, table, true, control);
}

Predictions Model::predict_briefly(const Table& table, const Control& control) const {
  return predict_by_rule(*state_, table, false, control);
}

std::vector<bool> Model::failures(const Table& table, const Control& control) const {
  const Job job = state_->predictor->job();
  const std::vector<double> targets = targets_for(job, table, state_->classes);
  const Predictions found = predict_briefly(table, control);
  std::vector<bool> failed(targets.size());
  for (std::size_t i = 0; i < failed.size(); ++i) {
    failed[i] = job == Job::enclose ? targets[i] < found.lower[i] || targets[i] > found.upper[i]
                                    : found.values[i] != (job == Job::detect ? 1 : targets[i]);
    failed[i] = failed[i] && (found.is_answered.empty() || found.is_answered[i]);
  }
  return failed;
}

std::vector<std::string> Model::review(const Table& table) const {
  std::vector<std::string> warnings = state_->predictor->review(table);
  if (!table.target || state_->classes.empty()) return warnings;
  const std::vector<double> codes = class_codes(table, state_->classes);
  Target unknown{table.target->column};
  for (std::size_t i = 0; i < codes.size(); ++i) {
    if (codes[i] < 0) unknown.cells.push_back(table.target->cells[i]);
  }
  if (unknown.cells.empty()) return warnings;
  const std::vector<std::string> labels = levels_of(table, unknown, "label").names;
  warnings.push_back(concat(
      table.source, ", ", line_name(table, std::ranges::find(codes, -1) - codes.begin()),
      labels.size() == 1 ? ": the label " : ": the labels ", some_of(labels),
      labels.size() == 1 ? " is" : " are", " none of the model's classes (",
      some_of(state_->classes), "); the ", unknown.cells.size(), " such rows count as failures"));
  return warnings;
}

}  // namespace riskcert
