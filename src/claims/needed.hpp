#pragma once

#include "riskcert/claim.hpp"

namespace riskcert {

/// About how many new units would show, 9 times in 10, that the claim's metric is no worse than
/// `value`, if its true value is the estimate.
std::optional<std::uint64_t> samples_needed(const Claim& claim, double value);

}  // namespace riskcert
