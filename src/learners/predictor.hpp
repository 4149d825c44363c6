#pragma once

#include <optional>
#include <string>
#include <vector>

#include "features/preprocessor.hpp"
#include "learners/svm/family.hpp"
#include "riskcert/assess.hpp"

namespace riskcert {

/// What is asked of a classifier beyond its answers.
struct Wanted {
  /// With more than two classes: the score of each pair, or the probability of each class.
  bool all_scores = false;
  bool sureness = false;
  std::optional<std::size_t> probability_of{};
};

struct Findings {
  /// Classes are given as positions in the model's.
  Predictions predictions{};
  /// How sure the classifier is of each answer, on any scale.
  std::vector<double> sureness{};
  /// Of the class that was asked about, if the classifier gives probabilities.
  std::vector<double> probability{};
};

/// Anything that answers, however it was trained.
class Predictor {
 public:
  virtual ~Predictor() = default;

  [[nodiscard]] virtual Job job() const = 0;
  [[nodiscard]] virtual const Preprocessor& preprocessor() const = 0;
  /// Warnings that a later table may not mean what the training table did.
  [[nodiscard]] virtual std::vector<std::string> review(const Table& table) const {
    return preprocessor().review(table);
  }
  /// Beyond the findings, the memory that it needs does not grow with the rows.
  [[nodiscard]] virtual Findings predict(const Table& table, const Wanted& wanted,
                                         Context& context) const = 0;

  /// What it is, in a few words and as a result's "model".
  [[nodiscard]] virtual std::string title() const = 0;
  [[nodiscard]] virtual json::object describe(const std::vector<std::string>& classes) const = 0;
  /// Adds what `predict` needs to a model file's "predictor".
  virtual void store(json::object& stored) const = 0;

  /// Computes the certificate again from the table, and notes what it checked on the way. Throws
  /// `Error` if this is not the predictor that the table and the options give. Until the table is
  /// known to be the training table, `is_other_data` is set.
  virtual Assessment recertify(const Model::State& state, const Table& table,
                               Verification& verification, Context& context) const = 0;
};

}  // namespace riskcert
