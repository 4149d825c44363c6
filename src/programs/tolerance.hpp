// A tolerance is in the constraints' own units, so no one default suits every program.
#pragma once

#include "methods/rounds.hpp"
#include "programs/solver.hpp"

namespace riskcert::programs {

/// The largest absolute value of each column, in these rows.
std::vector<double> column_sizes(const Matrix& cells, Rows rows);

/// Scales a default tolerance that does not suit the pilot's units. It reads no other scenario,
/// since the tolerance is part of the event that is certified.
void scale_tolerance(const Instance& instance, const Pilot& pilot, SolveOptions& options,
                     Context& context);

/// Refuses a decision whose tolerance would hide its violations, or warns if the user gave it.
/// It may read any scenario, since a claim that is not made cannot be false.
void check_tolerance(const Instance& instance, const SolveOptions& options,
                     const ProgramDecision& decision, std::vector<Message>& warnings);

}  // namespace riskcert::programs
