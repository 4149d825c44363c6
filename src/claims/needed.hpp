#pragma once

#include "riskcert/claim.hpp"

namespace riskcert {

/// About how many units like the claim's would show that its metric is no worse than `value`.
std::optional<std::uint64_t> samples_needed(const Claim& claim, double value);

}  // namespace riskcert
