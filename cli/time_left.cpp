#include "cli/time_left.hpp"

#include <algorithm>
#include <cmath>

namespace riskcert::cli {
namespace {

// The beginning, and three advances.
constexpr std::size_t kFewestPoints = 4;
// Forecasts from the later half of the time so far must agree within this share of the duration.
constexpr double kSteadiness = 0.12;
// A forecast may exceed the figure last told by this share before the figure is withdrawn.
constexpr double kSlack = 0.2;
constexpr double kSecondsOfSilence = 120;

}  // namespace

std::optional<double> TimeLeft::update(double share, double now) {
  if (points_.empty() || share < points_.front().share || share < points_.back().share / 2) {
    points_ = {{now, share}};
  } else if (share > points_.back().share) {
    const double start = points_.front().time;
    if (points_.size() > 2 && now - start < 1.02 * (points_[points_.size() - 2].time - start))
      points_.pop_back();
    points_.push_back({now, share});
  }
  if (now - told_at_ >= kSecondsOfSilence) told_ = std::numeric_limits<double>::infinity();
  const std::optional<double> left = forecast(now);
  if (!left || *left > (1 + kSlack) * told_) return std::nullopt;
  told_ = std::min(told_, *left);
  told_at_ = now;
  return told_;
}

std::optional<double> TimeLeft::forecast(double now) const {
  if (points_.size() < kFewestPoints) return std::nullopt;
  const double start = points_.front().time;
  const Point& last = points_.back();
  const double duration = duration_at(last);
  const double left = start + duration - now;
  if (left <= 0) return std::nullopt;

  double longest_wait = 0;
  for (std::size_t k = points_.size() - 1; k > 0; --k) {
    if (std::abs(duration_at(points_[k]) - duration) > kSteadiness * duration) return std::nullopt;
    longest_wait = std::max(longest_wait, points_[k].time - points_[k - 1].time);
    if (points_[k].time - start <= (last.time - start) / 2) break;
  }
  const bool has_stalled = now - last.time > 3 * longest_wait;
  return has_stalled ? std::nullopt : std::optional(left);
}

double TimeLeft::duration_at(const Point& point) const {
  const Point& first = points_.front();
  return (point.time - first.time) * (1 - first.share) / (point.share - first.share);
}

}  // namespace riskcert::cli
