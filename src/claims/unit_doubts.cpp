#include "claims/unit_doubts.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "riskcert/option_records.hpp"
#include "riskcert/rounding.hpp"

namespace riskcert {
namespace {

// A bound is loose when it is this far above the mean.
constexpr double kUsefulMargin = 0.1;

std::optional<Message> doubt_number(const Tally& tally, std::string_view units, double beta) {
  const double mean = tally.mean();
  if (mean + kUsefulMargin >= 1 ||
      bounds::bounded_mean(tally.losses, beta).upper <= mean + kUsefulMargin)
    return std::nullopt;
  const bounds::Plan plan =
      bounds::plan("hold-out", mean + kUsefulMargin, {{"error-rate", mean}}, beta);
  return Message("the bound is loose because it rests on only ", count_of(tally.samples, units),
                 ", however many rows each has; with the same mean, ", plan.samples.value(),
                 " certified ", units, "s would bring it within ", figure(100 * kUsefulMargin, 2),
                 " percentage points of that mean");
}

}  // namespace

std::vector<Message> doubt_units(const Pilot& pilot, const Tally& tally, double beta) {
  const Units* units = pilot.units();
  if (units == nullptr || tally.samples == 0) return {};
  const std::optional<Message> doubt =
      doubt_number(tally, units->kind == Unit::block ? "block" : "group", beta);
  return doubt ? std::vector{*doubt} : std::vector<Message>();
}

}  // namespace riskcert
