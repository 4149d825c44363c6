// What out-of-fold scores tell a model about its own errors.
#pragma once

#include "learners/ridge/fitted.hpp"
#include "learners/ridge/validation.hpp"

namespace riskcert::ridge {

/// Sets a classifier's calibration and estimated error.
void calibrate(Fitted& fitted, const Grid& scores, std::span<const double> targets,
               Context& context);

/// Sets a regression's spread, by regressing the absolute residuals in its leading member's space.
/// Returns the out-of-fold scores of that regression.
Grid fit_spread(Fitted& fitted, const Sample& sample, const Grid& scores, Context& context);

/// Sets a regression's estimated error and residual quantiles.
void measure_residuals(Fitted& fitted, const Grid& scores, const Grid& spread_scores,
                       std::span<const double> targets);

}  // namespace riskcert::ridge
