// The one way from prepared rows and a learner to a certified model, for every learner and method.
#pragma once

#include <memory>
#include <optional>

#include "engine/model_state.hpp"
#include "engine/prepared.hpp"
#include "learners/learner.hpp"
#include "methods/rounds.hpp"
#include "riskcert/assess.hpp"

namespace riskcert {

/// All that is fixed before a certified row is read.
struct TrainingPlan {
  std::shared_ptr<const Prepared> prepared;
  /// With the method and the pilot's share set.
  ClaimOptions claims;
  /// The bound on failures that the method gives. Only hold-out can do without.
  std::optional<Question> question{};
  /// Whether the claims go beyond that, and so come from the model's answers.
  bool needs_answers = false;
  bool is_tuned = false;
  /// Whether the requirements fix a budget of picks, which then gives the bound.
  bool has_pick_budget = false;
  bool is_timed = false;
  /// See `IntervalTarget`.
  std::optional<double> risk{};

  [[nodiscard]] Method method() const { return claims.protocol.method.value(); }
};

struct Outcome : Result {
  std::shared_ptr<Learner> learner{};
  Trained trained{};
  Picks picks{};
  /// For each row, whether it counts against the question's claim.
  std::vector<bool> counted{};

  [[nodiscard]] bool is_cut_short() const {
    return trained.status == SolveStatus::time_limit || (picks.rounds > 0 && !picks.is_complete);
  }
};

/// Trains by the plan's method, and answers its question. With `stored`, it repeats that model's
/// run, and throws `Error` unless that gives the same model. The outcome is then about the stored
/// one.
Outcome train(const TrainingPlan& plan, std::shared_ptr<Learner> learner, const Deadline& deadline,
              Context& context, const Model::State* stored = nullptr);

/// Makes the plan's claims and judges its requirements, and withholds them if the rows contradict
/// them. Of a search's outcomes, only the chosen one comes here.
void make_claims(const TrainingPlan& plan, Outcome& outcome, Context& context);

/// The model of an outcome whose claims are made. `details` has at least the result's "command",
/// "options" and "solver", to which this adds what every learner has.
Model model_of(const TrainingPlan& plan, Outcome outcome, std::string_view learner,
               json::object details, const Stopwatch& clock, Context& context);

/// Warns of an error bound that guessing would match, and of a rare class, each with its remedy.
void advise_on_classes(const Prepared& prepared, const Message& if_loose, const Message& if_rare,
                       Result& result);

}  // namespace riskcert
