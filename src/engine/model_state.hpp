#pragma once

#include <memory>
#include <optional>

#include "assess/answers.hpp"
#include "core/solve_status.hpp"
#include "engine/sketch.hpp"
#include "learners/predictor.hpp"
#include "results/recipe.hpp"
#include "riskcert/model.hpp"

namespace riskcert {

/// What `verify` needs in order to repeat a run.
struct Replay {
  std::string data_digest{};
  SolveStatus status = SolveStatus::optimal;
  std::size_t rounds = 0;
  bool is_complete = true;
  /// See `Trained`.
  std::size_t steps = 0;

  /// Only `upgrade` sets these. The pilot was drawn from the seed alone; a tube has no room for
  /// another processor's rounding; a time limit stopped the solver at a point that is not recorded.
  bool is_by_position = false;
  bool lacks_slack = false;
  bool is_cut_at_unknown_step = false;
};

struct Model::State {
  Recipe recipe{};
  /// All of the table's labels. The predictor may have met only some.
  std::vector<std::string> classes{};
  std::shared_ptr<const Predictor> predictor{};
  Result result{};
  Protocol protocol{};
  Replay replay{};
  /// The rows that the certificate came from, if the file recorded them.
  std::optional<Sketch> seen{};
  /// Whether the training rows were sparse, and none had index 0.
  bool counts_from_one = false;

  /// For a model that was assessed: what it was before.
  std::shared_ptr<const State> base{};

  /// For a model from a file: its text, which is saved again as it is.
  struct File {
    std::shared_ptr<const std::string> text;
    std::string checksum;
    bool is_edited = false;
  };
  std::optional<File> file{};
};

inline Model model_of(Model::State state) {
  return Model(std::make_shared<const Model::State>(std::move(state)));
}

/// What the model says of each row, under its own rule unless the options set another.
Answers answers_of(const Model::State& state, const Table& table, const ClaimOptions& options,
                   Context& context);

/// The columns with roles that its certificate read.
std::map<Role, std::string> roles_of(const Model::State& state);

}  // namespace riskcert
