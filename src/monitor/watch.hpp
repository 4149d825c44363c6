#pragma once

#include "riskcert/monitor.hpp"

namespace riskcert {

/// Sets the details from the other members.
void describe(Watch& watch);

}  // namespace riskcert
