#include <algorithm>

#include "certify/model_state.hpp"
#include "data/cells.hpp"
#include "data/labels.hpp"

namespace riskcert {

const Certificate& Model::certificate() const { return state_->certificate; }

const Options& Model::options() const { return state_->options; }

std::vector<std::string> Model::classes() const { return state_->classes; }

Schema Model::schema() const { return state_->predictor->preprocessor().schema(); }

std::string Model::report_json() const { return to_document(result_to_json(*state_)); }

Predictions Model::predict(const Table& table, const Control& control) const {
  Context context(control);
  return state_->predictor->predict(table, context);
}

std::vector<bool> Model::failures(const Table& table, const Control& control) const {
  const Job job = state_->predictor->job();
  const std::vector<double> targets = targets_for(job, table, state_->classes);
  const Predictions found = predict(table, control);
  std::vector<bool> failed(targets.size());
  for (std::size_t i = 0; i < failed.size(); ++i) {
    failed[i] = job == Job::enclose ? targets[i] < found.lower[i] || targets[i] > found.upper[i]
                                    : found.values[i] != (job == Job::detect ? 1 : targets[i]);
  }
  return failed;
}

std::vector<std::string> Model::review(const Table& table) const {
  std::vector<std::string> warnings = state_->predictor->preprocessor().review(table);
  if (state_->counts_from_one && table.cells.is_sparse() && uses_first_column(table.cells)) {
    warnings.push_back(concat(table.source,
                              " has index 0, which the training file had not; if it counts from 0, "
                              "every feature is shifted"));
  }
  if (!table.target || state_->classes.empty()) return warnings;
  const std::vector<double> codes = class_codes(table, state_->classes);
  if (const auto unknown = std::ranges::find(codes, -1); unknown != codes.end()) {
    warnings.push_back(concat(table.source, ", ", line_name(table, unknown - codes.begin()),
                              ": the label is none of the model's classes, such as ",
                              in_quotes(state_->classes[0]), "; the ",
                              std::ranges::count(codes, -1), " such rows count as failures"));
  }
  return warnings;
}

}  // namespace riskcert
