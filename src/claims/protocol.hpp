// The one driver of hold-out and Pick-to-Learn (Paccagnan, Campi and Garatti, NeurIPS 2023): solve
// on the pilot, move failing rows into the training set, and solve again until none fails. The
// picks, with any rows that still fail, are a compression with the preference property of Campi and
// Garatti (JMLR 24, 2023), because nothing here depends on the rows that never fail. Hold-out is
// the case of no picks.
#pragma once

#include <limits>
#include <vector>

#include "claims/certificate.hpp"
#include "claims/option_table.hpp"
#include "core/context.hpp"
#include "core/names.hpp"
#include "riskcert/procedure.hpp"

namespace riskcert {

inline constexpr Names<Method, 3> kMethodNames{&option::method,
                                               {"scenario", "pick-to-learn", "hold-out"}};
inline std::string_view name_of(Method method) { return kMethodNames(method); }
void parse(std::string_view word, Method& value);
inline constexpr Names<CompressionBound, 2> kBoundNames{&option::bound,
                                                        {"scenario-compression", "scenario-tuned"}};
inline std::string_view name_of(CompressionBound bound) { return kBoundNames(bound); }
void parse(std::string_view word, CompressionBound& value);

template <Either<Protocol> Given, class Visit>
void for_each_option(Given& protocol, const Visit& visit) {
  visit(option::method, protocol.method);
  visit(option::beta, protocol.beta);
  visit(option::seed, protocol.seed);
  visit(option::fresh_seed, protocol.is_seed_fresh);
  visit(option::pilot, protocol.pilot);
  visit(option::candidates, protocol.candidates);
  visit(option::max_picks, protocol.max_picks);
  visit(option::block, protocol.block);
  visit(option::bound, protocol.bound);
  visit(option::independent, protocol.is_independent);
  visit(option::leak, protocol.leak);
}

void check_protocol(const Protocol& protocol);

/// Hold-out for a table with groups or blocks, which no compression of rows survives. Refuses
/// another method there.
Method method_for(const Protocol& protocol, const Table& table, Method usual);

/// Refuses a pilot that has taken every row.
void check_certified_rows(const Pilot& pilot);

inline constexpr std::size_t kUnlimited = std::numeric_limits<std::size_t>::max();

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

/// `certify_procedure`, for a front end that spells options in its own way.
ProcedureResult certify_procedure(std::size_t scenarios, const Procedure& procedure,
                                  const Protocol& protocol, const Control& control,
                                  std::vector<Message>& warnings);

}  // namespace riskcert
