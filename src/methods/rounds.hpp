// The one driver of hold-out and Pick-to-Learn (Paccagnan, Campi and Garatti, NeurIPS 2023): solve
// on the pilot, move failing rows into the training set, and solve again until none fails. The
// picks, with any rows that still fail, are a compression with the preference property of Campi and
// Garatti (JMLR 24, 2023), because nothing here depends on the rows that never fail. Hold-out is
// the case of no picks.
#pragma once

#include <functional>
#include <vector>

#include "claims/protocol.hpp"
#include "core/context.hpp"
#include "methods/question.hpp"
#include "riskcert/procedure.hpp"

namespace riskcert {

/// All of it must be fixed before the certified rows are read.
struct PickRule {
  /// A round picks `first_batch` rows, plus `growth` times the picks of its stage so far.
  std::size_t first_batch = 1;
  double growth = 0.125;
  /// Whether a time limit may end the rounds.
  bool is_timed = false;
  /// For replaying a run that one did end.
  std::size_t max_rounds = kUnlimited;
};

struct Picks {
  /// In the order picked.
  std::vector<std::size_t> picked;
  /// The other certified rows on which the last decision fails.
  std::vector<std::size_t> failing;
  /// How many decisions were made.
  std::size_t rounds = 0;
  /// False when the rounds were cut short.
  bool is_complete = false;
};

/// After the first round, `Procedure::solve` may throw this, keeping its previous decision.
struct OutOfTime {};

/// Chooses at most `allowed` picks among the failing rows, which come worst first. Rows that it
/// does not choose must have no effect on it. Choosing none ends the stage.
using Chooser =
    std::function<std::vector<std::size_t>(Procedure::Rows failing, std::size_t allowed)>;

class Rounds {
 public:
  /// `protocol.method` must be set. The references must outlive the rounds.
  Rounds(const Protocol& protocol, const Pilot& pilot, const PickRule& rule, Context& context);

  /// Picks until no other row fails, or no more picks are allowed. Called again, with a procedure
  /// that pursues another goal, it goes on from the same picks. `choose` replaces the rule's
  /// batches.
  void run_stage(const Procedure& procedure, const Chooser& choose = {});
  /// The clock has ended the run between two stages.
  void cut_short() { picks_.is_complete = false; }

  [[nodiscard]] const Picks& picks() const { return picks_; }
  /// The pilot, then the picks.
  [[nodiscard]] const std::vector<std::size_t>& training() const { return training_; }
  /// The rows that were picked or still fail.
  [[nodiscard]] std::vector<bool> counted() const;
  /// Warnings about groups or blocks.
  [[nodiscard]] std::vector<Message> doubts() const;
  /// The certificate of the latest decision.
  [[nodiscard]] Certificate conclude(const Question& question) const;

 private:
  const Protocol& protocol_;
  const Pilot& pilot_;
  PickRule rule_;
  Context& context_;
  std::vector<std::size_t> training_;
  std::vector<std::size_t> others_;
  Picks picks_;
};

}  // namespace riskcert
