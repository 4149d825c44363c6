// The pilot's share, from the numbers of variables and scenarios alone.
#pragma once

#include "programs/run.hpp"

namespace riskcert::programs {

/// For options with a target risk or for a small sample, whose candidates count any sweep.
double pilot_by_size(const SolveOptions& options, std::size_t variables, std::size_t rows);

/// About how many scenarios would show `risk`, where these took `picked` picks and had `conflicts`
/// to discard. Nothing if no number would.
std::optional<std::size_t> scenarios_needed(const Job& job, double risk, std::size_t picked,
                                            std::size_t conflicts);

}  // namespace riskcert::programs
