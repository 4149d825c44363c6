#include "claims/unit_doubts.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "claims/rounding.hpp"
#include "core/options.hpp"

namespace riskcert {
namespace {

// A bound is loose when it is this far above the mean.
constexpr double kUsefulMargin = 0.1;
// Each of the two tests doubts honest blocks about once in 40 times. A missed doubt costs more.
constexpr double kAlikeBeyondChance = 1.96;
constexpr double kTrendBeyondChance = 2.24;
constexpr std::size_t kFewestTestedBlocks = 6;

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

/// Under a random order, the lag-one correlation has mean -1/n and a variance of about 1/n, and the
/// correlation with time has mean 0 and variance 1/(n - 1).
std::optional<Message> doubt_order(std::vector<double> losses) {
  const auto n = static_cast<double>(losses.size());
  const double mean = std::accumulate(losses.begin(), losses.end(), 0.0) / n;
  double squares = 0;
  double neighbours = 0;
  double trend = 0;
  for (std::size_t t = 0; t < losses.size(); ++t) {
    losses[t] -= mean;
    squares += losses[t] * losses[t];
    neighbours += t > 0 ? losses[t] * losses[t - 1] : 0;
    trend += losses[t] * (static_cast<double>(t) - (n - 1) / 2);
  }
  if (losses.size() < kFewestTestedBlocks || squares < 1e-24) return std::nullopt;
  const double deviation = (n - 2) / (n * std::sqrt(n - 1));
  const bool are_alike = neighbours / squares + 1 / n > kAlikeBeyondChance * deviation;
  const bool has_trend =
      std::abs(trend) > kTrendBeyondChance * std::sqrt(squares * n * (n + 1) / 12);
  if (!are_alike && !has_trend) return std::nullopt;
  const Message cause = has_trend ? Message("the blocks' losses ", trend > 0 ? "rise" : "fall",
                                            " over time, so later rows may differ again")
                                  : Message("neighbouring blocks' losses are alike (correlation ",
                                            figure(neighbours / squares, 2), "); a longer ",
                                            option::block, " may help");
  return Message(
      "the blocks contradict the assumption independent-blocks, so do not rely on the "
      "certificate: ",
      cause);
}

}  // namespace

std::vector<Message> doubt_units(const Pilot& pilot, const Tally& tally, double beta) {
  std::vector<Message> doubts;
  const Units* units = pilot.units();
  if (units == nullptr || tally.samples == 0) return doubts;
  if (units->overlap) {
    doubts.emplace_back(
        "the groups overlap in time, so they are not the consecutive blocks that the claim "
        "assumes; if they are independent, leave out ",
        option::time);
  }
  const bool are_blocks = units->kind == Unit::block;
  for (const std::optional<Message>& doubt :
       {are_blocks ? doubt_order(tally.losses) : std::nullopt,
        doubt_number(tally, are_blocks ? "block" : "group", beta)}) {
    if (doubt) doubts.push_back(*doubt);
  }
  return doubts;
}

}  // namespace riskcert
