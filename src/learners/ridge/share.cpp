#include <algorithm>
#include <array>

#include "learners/ridge/ensemble.hpp"

namespace riskcert::ridge {
namespace {

constexpr double kMostPilotRows = 100'000;

/// The shares for tables of at least so many rows. A bound's margin falls as the root of the
/// certified rows, and a model's error more slowly, so a larger table certifies a smaller share.
/// Pick-to-Learn learns from the certified rows too, and an interval's quantile needs many.
struct Shares {
  std::size_t rows;
  double hold_out;
  double pick_to_learn;
  double regression;
};
constexpr std::array kShares{Shares{20'000, 0.75, 0.75, 0.8}, Shares{5000, 0.7, 0.65, 0.75},
                             Shares{1000, 0.65, 0.6, 0.65}, Shares{400, 0.55, 0.5, 0.55},
                             Shares{0, 0.5, 0.5, 0.5}};

}  // namespace

double pilot_share(std::size_t rows, Purpose purpose) {
  const Shares& shares =
      *std::ranges::find_if(kShares, [&](const Shares& s) { return rows >= s.rows; });
  double share = shares.hold_out;
  if (purpose == Purpose::pick_to_learn) share = shares.pick_to_learn;
  if (purpose == Purpose::regression) share = shares.regression;
  return std::min(share, kMostPilotRows / static_cast<double>(rows + 1));
}

}  // namespace riskcert::ridge
