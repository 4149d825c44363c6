// The fewest rows at which a bound reaches a risk. With its other inputs fixed, every bound falls
// as rows are added, so bisection finds them. A count that is a share of the rows is binomial, and
// the bound rises with it, so a size has a given power if the bound passes at that quantile of the
// count. This makes a sawtooth: the bound jumps up whenever the quantile does.
#include "bounds/plan.hpp"

#include <algorithm>
#include <cmath>

#include "bounds/binomial.hpp"
#include "bounds/common.hpp"
#include "riskcert/option_records.hpp"

namespace riskcert::bounds {
namespace {

/// Visiting the teeth near the crossing takes time in proportion to the rows.
constexpr Count kMostRowsToVisitTeeth = 2'000'000;

/// A number in (fails, holds] at which `test` holds, while it fails at one less.
template <class Test>
Count crossing(Count fails, Count holds, const Test& test) {
  while (holds - fails > 1) {
    const Count middle = fails + (holds - fails) / 2;
    (test(middle) ? holds : fails) = middle;
  }
  return holds;
}

/// A count to which each row adds with the chance `value`.
struct Share {
  std::string input;
  double value = 0;
  double power = kDefaultPower;

  /// Whether the count stays within `count` with the chance `power`.
  [[nodiscard]] bool is_within(Count count, Count rows) const {
    if (count >= rows || value == 0) return true;
    const Binomial binomial{static_cast<double>(rows), value};
    return value < 1 && binomial.log_at_most(static_cast<double>(count)).value >= std::log(power);
  }

  /// The least such count.
  [[nodiscard]] Count count_at(Count rows) const {
    if (is_within(0, rows)) return 0;
    return crossing(0, rows, [&](Count count) { return is_within(count, rows); });
  }

  /// The most rows whose count is at most `count`.
  [[nodiscard]] Count last_rows_at(Count count) const {
    return crossing(count, kMaxSamples + 1, [&](Count rows) { return !is_within(count, rows); }) -
           1;
  }
};

class Planner {
 public:
  Planner(const Description& bound, double risk, Values fixed, double beta,
          std::optional<double> power)
      : name_(bound.name), risk_(risk), fixed_(std::move(fixed)), beta_(beta) {
    for (const Input& input : inputs()) {
      const bool is_read = std::count(bound.inputs.begin(), bound.inputs.end(), input.name) > 0;
      if (is_read && !input.share_name.empty()) take_share(input);
    }
    if (!power) return;
    option::power.check(*power);
    if (!share_) {
      fail(option::power, " needs a count that is random, as ", option::expect, ", ",
           OptionSpec{"error-rate"}, " or ", OptionSpec{"support-share"}, " gives");
    }
    share_->power = *power;
  }

  [[nodiscard]] SamplePlan solve() const {
    SamplePlan plan;
    plan.bound = name_;
    plan.risk = risk_;
    if (share_) plan.power = share_->power;
    std::optional<Count> rows = any_crossing();
    if (rows && share_ && share_->value == 0) plan.steady_from = rows;
    if (rows && share_ && share_->value > 0 && *rows <= kMostRowsToVisitTeeth) {
      plan.steady_from = last_crossing(*rows);
      rows = first_crossing(*rows);
    }
    plan.fewest = {rows, values_at(rows.value_or(kMaxSamples)),
                   bound_at(rows.value_or(kMaxSamples))};
    return plan;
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

  /// The count is that of `rows`, unless it is given.
  [[nodiscard]] Values values_at(Count rows, std::optional<Count> count = {}) const {
    Values values = fixed_;
    values["samples"] = static_cast<double>(rows);
    if (share_)
      values[share_->input] = static_cast<double>(count ? *count : share_->count_at(rows));
    return values;
  }

  [[nodiscard]] Bound bound_at(Count rows, std::optional<Count> count = {}) const {
    return evaluate(name_, values_at(rows, count), beta_);
  }

  [[nodiscard]] bool is_enough_at(Count rows, std::optional<Count> count = {}) const {
    if (rows < least_rows() || rows < count.value_or(0)) return false;
    const Bound bound = bound_at(rows, count);
    return bound.status == Status::ok && bound.upper <= risk_;
  }

  [[nodiscard]] Count crossing_between(Count too_few, Count enough) const {
    return crossing(too_few, enough, [&](Count rows) { return is_enough_at(rows); });
  }

  [[nodiscard]] std::optional<Count> any_crossing() const {
    Count too_few = least_rows() - 1;
    Count enough = too_few + 1;
    while (!is_enough_at(enough)) {
      if (enough == kMaxSamples) return std::nullopt;
      too_few = enough;
      enough = std::min(2 * enough, kMaxSamples);
    }
    return crossing_between(too_few, enough);
  }

  /// Walks down the teeth from a crossing, to the first whose last row is enough. Without the
  /// rounding to whole rows the teeth's ends would fall steadily, so once an end is not enough
  /// even with one more row, no earlier one is.
  [[nodiscard]] Count first_crossing(Count rows) const {
    for (Count count = share_->count_at(rows); count-- > 0;) {
      const Count end = share_->last_rows_at(count);
      if (!is_enough_at(end + 1, count)) break;
      if (is_enough_at(end, count)) rows = end;
    }
    return crossing_between(least_rows() - 1, rows);
  }

  /// Likewise walks up, past the last tooth whose first row is too few.
  [[nodiscard]] Count last_crossing(Count rows) const {
    Count too_few = rows - 1;
    for (Count count = share_->count_at(rows) + 1;; ++count) {
      const Count start = share_->last_rows_at(count - 1) + 1;
      if (start > kMaxSamples) return rows;
      if (!is_enough_at(start, count)) too_few = start;
      if (is_enough_at(start - 1, count)) return crossing_between(too_few, start);
    }
  }

  std::string_view name_;
  double risk_;
  Values fixed_;
  double beta_;
  std::optional<Share> share_;
};

}  // namespace

SamplePlan plan_with_power(std::string_view name, double risk, const Values& fixed, double beta,
                           std::optional<double> power) {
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
  return Planner(bound, risk, fixed, beta, power).solve();
}

Plan plan(std::string_view name, double risk, const Values& fixed, double beta) {
  return plan_with_power(name, risk, fixed, beta, std::nullopt).fewest;
}

}  // namespace riskcert::bounds
