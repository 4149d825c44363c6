#pragma once

#include <limits>
#include <optional>
#include <vector>

namespace riskcert::cli {

/// The time that one stage of work has left, told only while its pace is steady enough to trust.
/// The figure never rises. If it proves too low it is withdrawn, and a higher one may follow only
/// after two minutes without any.
class TimeLeft {
 public:
  /// `now` counts seconds. A share that falls back begins another pass of the same stage.
  [[nodiscard]] std::optional<double> update(double share, double now);

 private:
  struct Point {
    double time;
    double share;
  };

  [[nodiscard]] std::optional<double> forecast(double now) const;
  /// How long the whole pass takes, at its mean pace up to `point`.
  [[nodiscard]] double duration_at(const Point& point) const;

  /// Where the pass began, and then where the share rose; they thin out as the pass goes on.
  std::vector<Point> points_;
  double told_ = std::numeric_limits<double>::infinity();
  double told_at_ = 0;
};

}  // namespace riskcert::cli
