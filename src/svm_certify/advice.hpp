#pragma once

#include <string>
#include <vector>

#include "svm_certify/plan.hpp"

namespace riskcert {

/// Adds warnings about a certificate that is true but may disappoint or mislead, with what to try.
void advise(const Prepared& prepared, const Options& options, Outcome& outcome);

}  // namespace riskcert
