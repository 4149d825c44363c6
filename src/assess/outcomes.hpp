// What the checks read of a model's answers.
#pragma once

#include "assess/answers.hpp"
#include "doubts/doubts.hpp"

namespace riskcert {

/// Each row's loss by the first few metrics that are claimed.
Outcomes outcomes_of(const Answers& answers, const Assessment& assessment);

/// Says so if the positive rows plainly have the lower scores.
std::optional<std::string> reversal_in(const Answers& answers);

}  // namespace riskcert
