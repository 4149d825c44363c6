#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace riskcert {

/// Only a claim can be `withheld`: its rows contradict an assumption.
enum class Status { ok, vacuous, not_applicable, withheld };

/// "ok", "vacuous", "not-applicable" or "withheld".
std::string_view name_of(Status status);

/// A bound that holds with confidence 1 - beta, rounded outward.
struct Bound {
  Status status = Status::not_applicable;
  /// Infinite when the bound does not apply, or a loss is not bounded at all.
  double upper = std::numeric_limits<double>::infinity();
  std::optional<double> lower{};
  /// Why the bound does not apply, or which condition made it vacuous.
  std::string reason{};
};

/// Throws `Error` unless 0 < beta < 0.5, with a hint if `beta` looks like a confidence. For values
/// that a user typed: the bounds themselves take any beta between 0 and 1.
void check_beta(double beta);

/// docs/bounds.md gives the source and conditions of each. Bad arguments throw `Error`.
namespace bounds {

using Count = std::uint64_t;

/// The most samples that a bound takes, and that `plan` tries.
inline constexpr Count kMaxSamples = 1'000'000'000'000;

Bound scenario_a_priori(Count samples, Count dimension, double beta);
Bound scenario_discarding(Count samples, Count dimension, Count discarded, double beta);
Bound scenario_wait_and_judge(Count samples, Count support, double beta);
Bound scenario_two_sided(Count samples, Count support, double beta);
Bound scenario_compression(Count samples, Count support, double beta);
Bound vc_hard_margin(Count samples, Count dimension, double beta);
Bound margin(Count samples, double empirical, double radius, double norm, double beta);
Bound vc_agnostic(Count samples, Count dimension, double empirical, double beta);
Bound compression_realizable(Count samples, Count support, double beta);
Bound compression_agnostic(Count samples, Count support, double empirical, double beta);
Bound hold_out(Count samples, Count errors, double beta);
Bound finite_additive(Count samples, double hypotheses, double empirical, double beta);
Bound finite_relative(Count samples, double hypotheses, double empirical, double beta);
Bound vc_consistent(Count samples, Count dimension, double beta);
Bound vc_relative(Count samples, Count dimension, double empirical, double beta);
Bound vc_bounded_loss(Count samples, Count dimension, double empirical, double loss_max,
                      double beta);
Bound vc_unbounded_loss(Count samples, Count dimension, double empirical, double moment, double tau,
                        double beta);

/// `focus` is below `samples`, and must be fixed before the rows are read.
Bound scenario_tuned(Count samples, Count support, Count focus, double beta);
/// `support` is the budget of picks that was fixed beforehand, not the number used.
Bound scenario_budget(Count samples, Count support, double beta);
/// The mean of independent losses from 0 to `loss_max`.
Bound bounded_mean(std::span<const double> losses, double beta, double loss_max = 1);

/// A number that some bounds read.
struct Input {
  std::string_view name;
  std::string_view meaning;
  bool is_count = false;
  /// If not empty, the name under which `plan` also takes this count as a share of the rows.
  std::string_view share_name{};
};

/// A row of the table of bounds.
struct Description {
  std::string_view name;
  std::string_view source;
  /// The names of its inputs, in the order of its function's arguments. Beta is not among them.
  std::vector<std::string_view> inputs;
  std::string_view conditions;
  /// False for a bound on a mean loss, which may exceed 1.
  bool is_probability = true;
  /// Whether it reads a list of losses, and optionally "loss-max", in place of `inputs`.
  bool reads_losses = false;
};

/// Inputs by name, such as {{"samples", 1000}, {"support", 20}}.
using Values = std::map<std::string, double, std::less<>>;

std::span<const Input> inputs();
std::vector<Description> table();
const Description& describe(std::string_view name);

/// The bound called `name`. `values` must hold its inputs and nothing else.
Bound evaluate(std::string_view name, const Values& values, double beta);
/// The same for a bound that `reads_losses`.
Bound evaluate(std::string_view name, std::span<const double> losses, const Values& values,
               double beta);

struct Plan {
  /// Nothing when the risk is unreachable: `kMaxSamples` rows are not enough.
  std::optional<Count> samples{};
  /// What the bound reads at that many rows, or else at `kMaxSamples`.
  Values values{};
  /// Its value there.
  Bound bound{};
};

/// The fewest rows at which the bound is at most `risk`. `fixed` holds its inputs but "samples".
/// With "support-share" for "support", or "error-rate" for "errors", the count is binomial, and the
/// bound is to pass with a chance of 90%; an answer above a million rows is then not always the
/// fewest. Beta must pass `check_beta`. riskcert/plan.hpp takes any power, and requirements.
Plan plan(std::string_view name, double risk, const Values& fixed, double beta);

}  // namespace bounds
}  // namespace riskcert
