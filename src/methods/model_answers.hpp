// A model's predictions, under a rule and as answers to be assessed.
#pragma once

#include <functional>
#include <span>

#include "assess/answers.hpp"
#include "learners/predictor.hpp"

namespace riskcert {

/// Any trained model, about to answer some rows.
struct FixedModel {
  Job job;
  const std::vector<std::string>& classes;
  Rule rule;
  std::function<Findings(const Wanted&)> predict;
};

/// What it says of each row, under its own rule unless the options set another.
Answers answers_of(const FixedModel& model, const std::vector<double>& targets,
                   const ClaimOptions& options);

/// Refuses predictions from elsewhere that do not fit so many rows and classes.
void check_predictions(const Predictions& predictions, std::size_t rows, std::size_t classes);
/// From predictions that have a score for every class, or for none.
Findings findings_of(Predictions predictions, const Wanted& wanted);
/// `findings` must have the sureness, if the rule needs it.
Predictions by_rule(const Rule& rule, const std::vector<std::string>& classes, Findings findings);
/// A two-class model's scores, higher for the rule's positive class.
std::vector<double> positive_scores(const std::vector<std::string>& classes, const Rule& rule,
                                    const Predictions& predictions);

}  // namespace riskcert
