#pragma once

#include <functional>

#include "bounds/binomial.hpp"

namespace riskcert::bounds {

enum class End { lower, upper };

/// The logarithm of the ratio of an equation's two sides at a risk: positive beyond the root.
using Excess = std::function<Log(double risk)>;

/// The root on one side of k/m, rounded away from it by at most `precision` of its size.
double outer_root(const Excess& excess, End end, double m, double k, double precision = 1e-14);

}  // namespace riskcert::bounds
