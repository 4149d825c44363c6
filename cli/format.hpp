#pragma once

#include <cstddef>
#include <string>

#include "claims/layout.hpp"
#include "claims/rounding.hpp"

namespace riskcert::cli {

inline constexpr std::size_t kBarWidth = 25;

/// Blocks that fill `share` of `kBarWidth` columns, rounded up to an eighth of one.
std::string bar(double share);

}  // namespace riskcert::cli
