// The fewest rows at which a bound reaches a risk. With its other inputs fixed, every bound falls
// as rows are added, so bisection finds them. A count that is a share of the rows makes a sawtooth
// instead: the bound jumps up whenever the count does.
#include <algorithm>
#include <cmath>

#include "bounds/common.hpp"
#include "core/options.hpp"

namespace riskcert::bounds {
namespace {

/// Visiting the teeth near the crossing takes time in proportion to the rows.
constexpr Count kMostRowsToVisitTeeth = 2'000'000;

/// A count that grows with the rows.
struct Share {
  std::string input;
  double value = 0;

  /// The least count whose share of the rows is at least `value`: 7% of 100 is 7, although
  /// 0.07 * 100 rounds to more.
  [[nodiscard]] Count count_at(Count rows) const {
    const auto m = static_cast<double>(rows);
    const double nearest = std::round(value * m);
    return static_cast<Count>(nearest / m >= value ? nearest : nearest + 1);
  }

  /// The most rows whose count is at most `count`.
  [[nodiscard]] Count last_rows_at(Count count) const {
    const auto nearest = static_cast<Count>(std::round(static_cast<double>(count) / value));
    return count_at(nearest) <= count ? nearest : nearest - 1;
  }
};

class Planner {
 public:
  Planner(const Description& bound, double risk, Values fixed, double beta)
      : name_(bound.name), risk_(risk), fixed_(std::move(fixed)), beta_(beta) {
    for (const Input& input : inputs()) {
      const bool is_read = std::count(bound.inputs.begin(), bound.inputs.end(), input.name) > 0;
      if (is_read && !input.share_name.empty()) take_share(input);
    }
  }

  [[nodiscard]] Plan solve() const {
    Count too_few = least_rows() - 1;
    Count enough = too_few + 1;
    while (!is_enough_at(enough)) {
      if (enough == kMaxSamples) return {std::nullopt, values_at(enough), bound_at(enough)};
      too_few = enough;
      enough = std::min(2 * enough, kMaxSamples);
    }
    Count rows = crossing(too_few, enough);
    if (share_ && share_->value > 0 && rows <= kMostRowsToVisitTeeth) {
      rows = crossing(least_rows() - 1, end_of_first_tooth(rows));
    }
    return {rows, values_at(rows), bound_at(rows)};
  }

 private:
  void take_share(const Input& input) {
    const auto share = fixed_.find(input.share_name);
    if ((share != fixed_.end()) == fixed_.contains(input.name)) {
      fail("a plan for ", name_, " needs either ", OptionSpec{input.name}, " or ",
           OptionSpec{input.share_name}, share != fixed_.end() ? ", not both" : "");
    }
    if (share == fixed_.end()) return;
    check_range(input.share_name, share->second, 0, 1);
    share_ = Share{std::string(input.name), share->second};
    fixed_.erase(share);
  }

  /// No count of rows can exceed the samples.
  [[nodiscard]] Count least_rows() const {
    double least = 1;
    for (const char* input : {"support", "errors", "discarded"}) {
      if (fixed_.contains(input)) least = std::max(least, fixed_.at(input));
    }
    if (fixed_.contains("focus")) least = std::max(least, fixed_.at("focus") + 1);
    return static_cast<Count>(std::min(least, static_cast<double>(kMaxSamples)));
  }

  /// The count is that of `rows`, even when `extra` rows are added.
  [[nodiscard]] Values values_at(Count rows, Count extra = 0) const {
    Values values = fixed_;
    values["samples"] = static_cast<double>(rows + extra);
    if (share_) values[share_->input] = static_cast<double>(share_->count_at(rows));
    return values;
  }

  [[nodiscard]] Bound bound_at(Count rows, Count extra = 0) const {
    return evaluate(name_, values_at(rows, extra), beta_);
  }

  [[nodiscard]] bool is_enough_at(Count rows, Count extra = 0) const {
    const Bound bound = bound_at(rows, extra);
    return bound.status == Status::ok && bound.upper <= risk_;
  }

  /// Rows in (too_few, enough] that are enough, while one fewer is not.
  [[nodiscard]] Count crossing(Count too_few, Count enough) const {
    while (enough - too_few > 1) {
      const Count middle = too_few + (enough - too_few) / 2;
      (is_enough_at(middle) ? enough : too_few) = middle;
    }
    return enough;
  }

  /// Walks down the teeth from a crossing, to the first whose last row is enough. Without the
  /// rounding to whole rows the teeth's ends would fall steadily, so once an end is not enough
  /// even with one more row, no earlier one is.
  [[nodiscard]] Count end_of_first_tooth(Count rows) const {
    for (Count count = share_->count_at(rows) - 1; count > 0; --count) {
      const Count end = share_->last_rows_at(count);
      if (end < least_rows() || !is_enough_at(end, 1)) break;
      if (is_enough_at(end)) rows = end;
    }
    return rows;
  }

  std::string_view name_;
  double risk_;
  Values fixed_;
  double beta_;
  std::optional<Share> share_;
};

}  // namespace

Plan plan(std::string_view name, double risk, const Values& fixed, double beta) {
  const Description& bound = describe(name);
  check_beta(beta);
  if (bound.reads_losses) {
    fail(name,
         " reads every loss, so it has no plan. It needs the most rows when each loss is 0 or 1: "
         "plan hold-out");
  }
  if (bound.is_probability && !(risk > 0 && risk < 1)) {
    fail(option::risk, " is ", risk, ", but must be above 0 and below 1: for 5%, give ",
         option::risk("0.05"));
  }
  if (!(risk > 0 && std::isfinite(risk))) {
    fail(option::risk, " is ", risk, ", but must be finite and above 0");
  }
  if (fixed.contains("samples"))
    fail("a plan finds the number of rows, so takes no ", option::samples);
  return Planner(bound, risk, fixed, beta).solve();
}

}  // namespace riskcert::bounds
