#pragma once

#include <vector>

#include "programs/quadratic.hpp"

namespace riskcert::programs {

/// A power of two for each variable, in units of which the cost and each constraint have
/// coefficients of like size (by geometric means), and the constraints typically pass at distance 1
/// from the origin.
VectorXd balanced_units(const std::vector<Halfspace>& rows, const Quadratic& cost);

}  // namespace riskcert::programs
