#include "claims/tally.hpp"

#include "claims/metrics.hpp"

namespace riskcert {
namespace {

Claim bounded_by(std::string_view bound, Claim claim, std::size_t samples, std::size_t counted,
                 const Budget& budget, Bound (*formula)(bounds::Count, bounds::Count, double)) {
  claim.bound = bound;
  claim.samples = samples;
  claim.counted = counted;
  claim.beta = budget.beta();
  claim.joint_beta = budget.total();
  if (samples == 0) return claim;
  const Bound found = formula(samples, counted, claim.beta);
  claim.status = found.status;
  claim.limit = found.upper;
  return claim;
}

}  // namespace

double least_mean(const Tally& tally, double beta) {
  if (tally.samples == 0) return 0;
  return 1 - bounds::hold_out(tally.samples, tally.samples - tally.failures, beta).upper;
}

Claim make_claim(Claim subject, const Tally& tally, const Budget& budget) {
  if (tally.samples > 0) subject.estimate = tally.mean();
  return bounded_by("hold-out", std::move(subject), tally.samples, tally.failures, budget,
                    bounds::hold_out);
}

Claim make_claim(Claim subject, const CompressionCount& count, const Budget& budget) {
  return bounded_by("scenario-compression", std::move(subject), count.samples, count.support,
                    budget, bounds::scenario_compression);
}

Claim subject_of(std::string_view metric, std::optional<double> tolerance) {
  return {.metric = std::string(metric_named(metric).name),
          .tolerance = tolerance,
          .assumptions = {"independent-draws", "settings-fixed-beforehand"}};
}

}  // namespace riskcert
