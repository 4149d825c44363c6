#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "assess/answers.hpp"
#include "claims/recipe.hpp"
#include "claims/refutation.hpp"
#include "engine/sketch.hpp"
#include "learners/predictor.hpp"
#include "svm_certify/summary.hpp"

namespace riskcert {

/// What `verify` needs in order to repeat a run.
struct Replay {
  std::string data_digest;
  SolveStatus status = SolveStatus::optimal;
  std::size_t rounds = 0;
  bool is_complete = true;
  /// Of the search of `fit`.
  std::size_t steps = 0;
};

/// Version 1 drew its pilot by position, and could not replay a fit that a time limit cut.
/// Version 3 names its recipe, and its claims may be withheld.
inline constexpr std::uint64_t kModelVersion = 3;

struct Model::State {
  std::uint64_t version = kModelVersion;
  Options options{};
  /// All of the table's labels. The predictor may have met only some.
  std::vector<std::string> classes;
  std::shared_ptr<const Predictor> predictor{};
  Certificate certificate{};
  Rule rule{};
  std::vector<Requirement> requirements{};
  Replay replay{};
  /// The rows that the certificate came from.
  Sketch seen{};
  /// For a model that was assessed: what it was before, and the columns that were read.
  std::shared_ptr<const State> base{};
  std::map<Role, std::string> roles{};
  /// Whether the training rows were sparse, and none had index 0.
  bool counts_from_one = false;

  /// A model that was just trained has its summary, and one from a file the result stored there.
  std::optional<Summary> summary{};
  json::object stored_result{};
  bool is_edited = false;
  Recipe recipe{};
  /// On other rows, after training.
  std::optional<TestResult> test{};
};

inline Model model_of(Model::State state) {
  return Model(std::make_shared<const Model::State>(std::move(state)));
}

/// Refuses sparse rows that may count their indices from 0, when the training rows did not.
void check_indices(const Model::State& state, const Table& table);

/// What the model says of each row, under its own rule unless the options set another.
Answers answers_of(const Model::State& state, const Table& table, const ClaimOptions& options,
                   Context& context);

/// A two-class model's scores, higher for the rule's positive class.
std::vector<double> positive_scores(const std::vector<std::string>& classes, const Rule& rule,
                                    const Predictions& predictions);

/// Gathers the evidence, the comparison and the warnings around an outcome.
Model::State assemble(const Table& table, const Prepared& prepared, const Options& options,
                      std::shared_ptr<const HingeModel> svm, Outcome outcome,
                      const Deadline& deadline, Context& context);

/// `certify`, with the pilot drawn in a given order.
Model certify(const Table& table, const Split& split, const Options& options, Context& context);

/// Whether its claims stand, and meet its requirements.
bool has_passed(const Model::State& state);

/// The JSON result without its "schema_version". It is also the first part of the model file.
json::object result_to_json(const Model::State& state);

}  // namespace riskcert
