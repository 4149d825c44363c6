// Figures that help a reader, and promise nothing.
#pragma once

#include "assess/choice.hpp"

namespace riskcert {

/// The usual metrics that the answers give, other than those that are `claimed`.
std::vector<std::pair<std::string, double>> estimate_others(const Claimant& claimant,
                                                            const Rule& rule,
                                                            const std::vector<Metric>& claimed);

/// Values of the knob, and then at each the metrics that it trades against each other.
std::vector<std::pair<std::string, std::vector<double>>> trace_curve(
    const Claimant& claimant, const Rule& rule, Knob knob, const std::vector<Demand>& demands);

}  // namespace riskcert
