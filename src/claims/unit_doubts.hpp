#pragma once

#include <vector>

#include "claims/tally.hpp"
#include "riskcert/message.hpp"

namespace riskcert {

/// A warning if the groups or blocks are too few for a useful bound. `tally` is that of all the
/// certified units.
std::vector<Message> doubt_units(const Pilot& pilot, const Tally& tally, double beta);

}  // namespace riskcert
