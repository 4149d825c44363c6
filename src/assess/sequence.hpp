// The order in which values of a rule are tested. It reads the pilot alone, so a poor guess here
// costs usefulness and never truth.
#pragma once

#include <vector>

#include "assess/choice.hpp"

namespace riskcert {

/// From the likeliest to meet all the demands towards the most useful. Never empty.
std::vector<double> list_values(const ClaimMaker& maker, const Rule& fixed, RuleParameter parameter,
                                const std::vector<Demand>& demands);

/// The threshold at which the pilot makes fewest errors.
double likeliest_threshold(const Answers& answers, const Pilot& pilot);

/// What the parameter is compared with on this row.
double dial_of(const Case& c, RuleParameter parameter);

}  // namespace riskcert
