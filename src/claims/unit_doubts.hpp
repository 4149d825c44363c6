#pragma once

#include <vector>

#include "claims/tally.hpp"
#include "core/message.hpp"

namespace riskcert {

/// Warnings that the groups or blocks are too few for a useful bound, or that the blocks are not
/// independent draws from one source. `tally` is that of all the certified units.
std::vector<Message> doubt_units(const Pilot& pilot, const Tally& tally, double beta);

}  // namespace riskcert
