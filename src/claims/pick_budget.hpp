// A required risk fixes a budget of picks before any row is read. A decision that no unpicked row
// violates, while the picks are within the budget, has the hold-out bound of that many failures.
//
// Each search for a pick sweeps a region that the pilot and the earlier picks alone determine, and
// such a decision fails only inside what was swept. Until that has mass e, the rows found in it are
// binomial (Tukey, Ann. Math. Statist. 18, 1947). So nothing but the searches may read an unpicked
// row, each row that they find is a pick, and only the pilot and the picks may be discarded. The
// claim is at the budget, never at the picks used. It covers every decision that passed, so
// choosing among them, or stopping by the clock, is free.
#pragma once

#include "claims/gate.hpp"
#include "claims/tally.hpp"

namespace riskcert {

/// The largest budget whose claim meets the demands; nothing if even one of no picks does not.
std::optional<std::size_t> picks_allowed(const Claim& subject, std::size_t samples,
                                         const Budget& budget, std::span<const Demand> demands);

/// The claim at `allowed` if the rounds ended having `used` no more, and otherwise a vacuous one.
Claim claim_within(const Claim& subject, const PickBudget& used, std::optional<std::size_t> allowed,
                   bool has_ended, const Budget& budget);

}  // namespace riskcert
