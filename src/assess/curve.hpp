// Figures that help a reader, and promise nothing.
#pragma once

#include "assess/choice.hpp"

namespace riskcert {

/// The usual metrics that the answers give, other than those that are `claimed`.
std::vector<std::pair<std::string, double>> estimate_others(const ClaimMaker& maker,
                                                            const Rule& rule,
                                                            const std::vector<Metric>& claimed);

/// Values of the parameter, and then at each the metrics that it trades against each other.
std::vector<std::pair<std::string, std::vector<double>>> trace_curve(
    const ClaimMaker& maker, const Rule& rule, RuleParameter parameter,
    const std::vector<Demand>& demands);

}  // namespace riskcert
