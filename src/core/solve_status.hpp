#pragma once

#include <cstdint>

#include "core/names.hpp"

namespace riskcert {

enum class SolveStatus : std::uint8_t { optimal, inaccurate, time_limit };
inline constexpr Names<SolveStatus, 3> kSolveStatusNames{nullptr,
                                                         {"optimal", "inaccurate", "time-limit"}};

}  // namespace riskcert
