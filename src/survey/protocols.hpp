// The survey's steps 3 to 5 for one draw: train, test and bound.
#pragma once

#include "core/context.hpp"
#include "survey/setting.hpp"
#include "trials/draw.hpp"
#include "trials/records.hpp"

namespace riskcert {

/// Everything is fitted on the training rows, and the bounds read the solver's answer as it is.
void follow_paper(const Draw& draw, const StudySetting& setting, const StudyOptions& options,
                  TrialRecord& record, Context& context);

/// Each of the three methods certifies its own model, with its default pilot.
void certify_soundly(const Draw& draw, const StudySetting& setting, const StudyOptions& options,
                     std::uint64_t seed, TrialRecord& record, Context& context);

}  // namespace riskcert
