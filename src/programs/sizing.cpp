#include "programs/sizing.hpp"

#include <algorithm>
#include <cmath>

namespace riskcert::programs {

double pilot_by_size(const SolveOptions& /*options*/, std::size_t variables, std::size_t rows) {
  return std::min(0.2, 5.0 * static_cast<double>(variables) / static_cast<double>(rows));
}

std::optional<std::size_t> scenarios_needed(const Job& job, double risk, std::size_t picked,
                                            std::size_t /*conflicts*/) {
  return bounds::plan("scenario-budget", risk, {{"support", static_cast<double>(picked)}},
                      Budget(job.options.protocol).beta())
      .samples;
}

}  // namespace riskcert::programs
