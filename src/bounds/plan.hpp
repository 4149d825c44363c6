#pragma once

#include "riskcert/message.hpp"
#include "riskcert/plan.hpp"

namespace riskcert {

inline constexpr double kDefaultPower = 0.9;

namespace bounds {

/// `plan` at any power. It fills in all but `counts`.
SamplePlan plan_with_power(std::string_view name, double risk, const Values& fixed, double beta,
                           std::optional<double> power);

}  // namespace bounds
}  // namespace riskcert
