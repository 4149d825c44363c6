// No claim is made that the rows contradict.
#pragma once

#include "doubts/doubts.hpp"
#include "riskcert/certificate.hpp"
#include "riskcert/result.hpp"
#include "sampling/pilot.hpp"

namespace riskcert {

inline constexpr std::string_view kIndependenceAsserted = "independence-asserted";

/// What the checks find, or the protocol's leak. Nothing if the user vouches for the rows.
Doubts doubts_under(const Protocol& protocol, const Observations& seen, const Units* units);

/// Withholds the claims or sets their scope, and notes what the user vouched for.
void heed(const Doubts& doubts, const Protocol& protocol, Certificate& certificate,
          std::span<Requirement> requirements = {});

/// Both, for a table and the outcomes on it. A job that `takes_units` could be given groups or
/// times.
void check_assumptions(const Table& table, const Outcomes& outcomes, const Units* units,
                       const Protocol& protocol, Result& result, bool takes_units = true);
/// Leaves a requirement unmet, for want of a claim to rest on.
void withhold(Requirement& requirement);

/// Whether each of the pilot's certified rows is among those that `count` against the claim.
Outcomes outcomes_of(const Pilot& pilot, const std::vector<bool>& count);

}  // namespace riskcert
