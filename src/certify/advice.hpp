#pragma once

#include <string>
#include <vector>

#include "certify/methods.hpp"

namespace riskcert {

/// Warnings about a certificate that is true but may disappoint or mislead, with what to try.
std::vector<Message> advise(const Prepared& prepared, const Options& options,
                            const Outcome& outcome);

}  // namespace riskcert
