#pragma once

#include <optional>
#include <vector>

namespace riskcert {

/// For ascending `dials` with outcomes from 0 to 1, some of them unknown: a guess at each one's
/// mean outcome. It is a logistic curve where the rows are few, and nears the outcomes themselves
/// where they are many.
std::vector<double> smooth(const std::vector<double>& dials,
                           const std::vector<std::optional<double>>& outcomes);

}  // namespace riskcert
