#pragma once

#include "core/message.hpp"
#include "riskcert/plan.hpp"

namespace riskcert {

inline constexpr double kDefaultPower = 0.9;

// NOLINTBEGIN(readability-identifier-naming): they are named as users type them
namespace option {
inline constexpr OptionSpec expect{
    "expect", "X", "The true value that you expect of the required metric, such as 0.97"};
inline constexpr OptionSpec power{"power",
                                  "P",
                                  "The chance that the planned rows show it (default 0.9)",
                                  {0.5, 0.9999, "from 0.5 to 0.9999: for 90%, give 0.9"}};
}  // namespace option
// NOLINTEND(readability-identifier-naming)

namespace bounds {

/// `plan` at any power. It fills in all but `counts`.
SamplePlan plan_with_power(std::string_view name, double risk, const Values& fixed, double beta,
                           std::optional<double> power);

}  // namespace bounds
}  // namespace riskcert
