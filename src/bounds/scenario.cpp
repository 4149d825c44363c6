// The bounds that are roots of an equation in binomial probabilities. Below, m is the number of
// samples, k the support size, and X(n) the number of successes in n trials of probability e.
// With t = 1 - e, the papers' sums collapse:
//
//   sum over j = k..n of C(j, k) t^(j - k)  =  P(X(n + 1) > k) / e^(k + 1),
//
// and P(X(m + 1) > k) = P(X(m) > k) + e P(X(m) = k) then removes every difference of two sums.
#include <algorithm>

#include "bounds/binomial.hpp"
#include "bounds/common.hpp"
#include "bounds/root.hpp"
#include "riskcert/message.hpp"

namespace riskcert::bounds {
namespace {

/// The root of P(X(m) <= k) = level, for k < m.
Bound invert_tail(double m, double k, Log level) {
  const auto excess = [&](double e) { return level - Binomial{m, e}.log_at_most(k); };
  return cut(outer_root(excess, End::upper, m, k));
}

/// The root above k/m of beta P(X(m) > k) = weight e P(X(m) = k).
Bound invert_ratio(double m, double k, double beta, double weight) {
  if (k == m) return vacuous("every row is in the support");
  const Log level = Log::of(beta) - Log::of(weight);
  const auto excess = [&](double e) {
    const Binomial x{m, e};
    return level + x.log_above(k) - Log::of(e) - x.log_exactly(k);
  };
  return cut(outer_root(excess, End::upper, m, k));
}

}  // namespace

Bound hold_out(Count samples, Count errors, double beta) {
  const double m = checked_samples(samples, beta);
  const double k = checked_rows("errors", errors, samples);
  if (k == m) return vacuous("every row is an error");
  return invert_tail(m, k, Log::of(beta));
}

Bound scenario_a_priori(Count samples, Count dimension, double beta) {
  const double m = checked_samples(samples, beta);
  const double d = checked_dimension(dimension);
  if (m < d) return vacuous("it needs at least as many samples as the dimension");
  return invert_tail(m, d - 1, Log::of(beta));
}

Bound scenario_discarding(Count samples, Count dimension, Count discarded, double beta) {
  const double m = checked_samples(samples, beta);
  const double d = checked_dimension(dimension);
  const double r = checked_rows("discarded", discarded, samples);
  if (m < r + d) return vacuous("it needs at least as many kept samples as the dimension");
  return invert_tail(m, r + d - 1, Log::of(beta) - log_choose(r + d - 1, r));
}

Bound scenario_wait_and_judge(Count samples, Count support, double beta) {
  const double m = checked_samples(samples, beta);
  return invert_ratio(m, checked_rows("support", support, samples), beta, m + 1 - beta);
}

Bound scenario_compression(Count samples, Count support, double beta) {
  const double m = checked_samples(samples, beta);
  return invert_ratio(m, checked_rows("support", support, samples), beta, m);
}

// For a compression of size k whose chance of changing is e, and any j < m fixed beforehand,
// E(j) = (1 - e)^(j - m) C(j, k) / C(m, k) has a mean of at most 1. So has any mixture of them, and
// Markov's inequality applies. Their plain average, P(X(m) > k) / (m e P(X(m) = k)), gives
// `scenario_compression`; here most of the weight is on j = focus.
Bound scenario_tuned(Count samples, Count support, Count focus, double beta) {
  constexpr double kOnFocus = 0.95;
  const double m = checked_samples(samples, beta);
  const double k = checked_rows("support", support, samples);
  if (focus >= samples)
    fail(OptionSpec{"focus"}, " is ", focus, ", but must be below ", OptionSpec{"samples"});
  if (k == m) return vacuous("every row is in the support");
  const auto j = static_cast<double>(focus);
  const auto excess = [&](double e) {
    const Binomial x{m, e};
    Log mixture = Log::of((1 - kOnFocus) / m) + x.log_above(k) - Log::of(e) - x.log_exactly(k);
    if (j >= k)
      mixture =
          log_sum(mixture, Log::of(kOnFocus) + Binomial{j, e}.log_exactly(k) - x.log_exactly(k));
    return mixture + Log::of(beta);
  };
  return cut(outer_root(excess, End::upper, m, k));
}

Bound scenario_budget(Count samples, Count support, double beta) {
  checked_rows("support", support, samples);
  return support == samples ? vacuous("the budget is every row") : hold_out(samples, support, beta);
}

// The two roots of beta (2 P(X(m) > k) + P(X(4m + 1) > k)) = (6m + beta) e P(X(m) = k).
Bound scenario_two_sided(Count samples, Count support, double beta) {
  const double m = checked_samples(samples, beta);
  const double k = checked_rows("support", support, samples);
  const Log level = Log::of(beta) - Log::of(6 * m + beta);
  const Excess excess = [&](double e) {
    const Binomial x{m, e};
    Log tails = Binomial{4 * m + 1, e}.log_above(k);
    if (k < m) tails = log_sum(tails, Log::of(2) + x.log_above(k));
    return level + tails - Log::of(e) - x.log_exactly(k);
  };
  Bound bound =
      k < m ? cut(outer_root(excess, End::upper, m, k)) : vacuous("every row is in the support");
  bound.lower = outer_root(excess, End::lower, m, k);
  return bound;
}

}  // namespace riskcert::bounds
