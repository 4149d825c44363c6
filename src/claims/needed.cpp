#include "claims/needed.hpp"

#include <algorithm>
#include <cmath>

#include "claims/metrics.hpp"

namespace riskcert {
namespace {

/// The share of the draws that counted against a claim.
std::optional<double> counted_share(const Claim& claim) {
  if (claim.estimate) return share_at(claim, *claim.estimate);
  if (claim.samples == 0) return std::nullopt;
  return static_cast<double>(claim.counted) / static_cast<double>(claim.samples);
}

}  // namespace

std::optional<std::uint64_t> samples_needed(const Claim& claim, double value) {
  const double allowed = share_at(claim, value);
  const double share = counted_share(claim).value_or(0);
  if (!(share < allowed && allowed < 1)) return std::nullopt;
  const bool is_compression = claim.bound.starts_with("scenario");
  const std::optional<bounds::Count> by_counts =
      bounds::plan(is_compression ? "scenario-compression" : "hold-out", allowed,
                   {{is_compression ? "support-share" : "error-rate", share}}, claim.beta)
          .samples;
  if (is_compression || (claim.bound == "hold-out" && !claim.prevalence) || claim.samples == 0)
    return by_counts;
  // Other bounds approach the mean as one over the root of the samples, or faster.
  const double factor = std::pow((share_at(claim, claim.limit) - share) / (allowed - share), 2);
  const auto by_width = static_cast<std::uint64_t>(
      std::min(1e15, std::ceil(factor * static_cast<double>(claim.samples))));
  return claim.bound == "bounded-mean" && by_counts && claim.samples < 30 ? *by_counts : by_width;
}

}  // namespace riskcert
