// The three methods, for a model that poses hinge programs.
#pragma once

#include <optional>
#include <vector>

#include "claims/protocol.hpp"
#include "engine/prepared.hpp"
#include "learners/svm/compression.hpp"

namespace riskcert {

struct Outcome {
  Training training;
  Certificate certificate;
  /// What the certificate rests on: the first for the scenario method, and else the second.
  Compression compression{};
  Picks picks{};
  std::vector<Message> doubts{};
  /// For each row, whether it counts against the claim.
  std::vector<bool> counted{};
};

struct Run {
  Deadline deadline{};
  /// For the scenario method only, since Pick-to-Learn may use only its own earlier rounds.
  const Training* start = nullptr;

  /// Repeats a run that a time limit ended after this many rounds, or at this much of the pilot.
  std::size_t max_rounds = kUnlimited;
  std::size_t max_pilot_rows = kUnlimited;
};

/// Withholds the outcome's certificate if the table or the rows that count contradict it.
void check_assumptions(const Table& table, const Pilot& pilot, const Protocol& protocol,
                       Outcome& outcome);

/// The effort that `options` allow, at the given tolerance.
Effort effort_of(const Options& options, double tolerance, const Deadline& deadline);

/// Trains and certifies by `options.protocol.method`.
Outcome run_method(const HingeModel& svm, const Prepared& prepared, const Options& options,
                   const Run& run, Context& context);

/// The scenario certificate of any training on all rows, however rough. It widens a tube or region
/// as far as the certificate needs.
Outcome certify_by_scenario(const HingeModel& svm, const Prepared& prepared, const Options& options,
                            Training training, const Refinement& refinement, Context& context,
                            const Deadline& deadline = {});

/// A program in kernel features is itself a little different on a processor that rounds them
/// otherwise. Its model is widened by this much more than the drift, so as to verify there too.
double slack_of(const HingeModel& svm, double drift);

/// What is claimed of this fit.
Question question_about(const HingeModel& svm, const Fit& fit, const Prepared& prepared,
                        const Options& options, Context& context);

/// The pilot and then these picks, with the weights that they are trained at.
Examples with_picks(const Prepared& prepared, std::span<const std::size_t> picks);

}  // namespace riskcert
