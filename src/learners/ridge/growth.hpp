// Training the chosen recipes on more rows than the search could afford.
#pragma once

#include <optional>
#include <vector>

#include "learners/ridge/candidates.hpp"

namespace riskcert::ridge {

/// A member that was trained on a whole sample, and the scores that it gave the sample's last
/// examples without having seen their units.
struct Checked {
  Member member;
  Grid scores;
};

/// Trains with the first `centres` examples as centres, and checks on the last `checked`. Nothing
/// if the steps ran out.
std::optional<Checked> train_and_check(const MemberSettings& recipe, const Sample& sample,
                                       std::size_t centres, std::size_t checked, Steps& steps,
                                       Context& context);

}  // namespace riskcert::ridge
