#pragma once

#include "engine/train.hpp"
#include "riskcert/fit.hpp"

namespace riskcert {

/// Draws the pilot. It sets the task, the method and the pilot's share in `options`.
TrainingPlan plan_training(const Table& table, FitOptions& options, Context& context);

}  // namespace riskcert
