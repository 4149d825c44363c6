// A certificate is a view of one claim or of one for each class.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "claims/tally.hpp"
#include "riskcert/message.hpp"

namespace riskcert {

/// A view of the first claim or, if all are about subgroups, of all as classes. `protocol.method`
/// must be set.
Certificate summarise(const Protocol& protocol, std::vector<Claim> claims);

/// Adds an assumption to the certificate and its claims.
void assume(Certificate& certificate, std::string_view assumption);

}  // namespace riskcert
