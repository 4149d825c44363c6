#include "assess/choice.hpp"

#include <algorithm>
#include <cmath>

#include "assess/sequence.hpp"

namespace riskcert {
namespace {

std::vector<Shown> test_at(const Claimant& claimant, const Rule& rule, const Metric& metric,
                           const Budget& budget) {
  const auto claims = [&](const Metric& of, const Budget& share) {
    return claimant.claims(of, rule, share, Claimant::Sharing::one_test);
  };
  if (!claimant.is_derived(metric)) return claims(metric, budget);
  return claimant.derive(metric, claims(metric_named("recall"), budget.among(2)),
                         claims(metric_named("specificity"), budget.among(2)));
}

bool are_allowed(const Demand& demand, const std::vector<Shown>& shown) {
  return std::ranges::all_of(shown,
                             [&](const Shown& one) { return demand.allows(one.claim.limit); });
}

}  // namespace

std::string_view knob_name(Knob knob) {
  if (knob == &Rule::threshold) return "threshold";
  return knob == &Rule::sureness ? "sureness" : "half-width";
}

// If at most K of n keys are above the cut, the chance of a key above it is at most the hold-out
// bound for K failures, ties or not. A higher cut is safer still, so the highest serves every
// subgroup.
ChosenRule choose_by_rank(const Claimant& claimant, const Rule& fixed, Knob knob,
                          const Demand& demand, const Budget& budget) {
  const Metric& metric = demand.metric;
  std::vector<std::vector<double>> keys(1 + claimant.subgroups.size());
  Rule open = fixed;
  (open.*knob).reset();
  for (const std::size_t row : claimant.pilot.certified_rows()) {
    const Case c = claimant.answers.at(row, open);
    if (!metric.applies(c)) continue;
    keys[0].push_back(metric.key(c));
    if (const std::size_t k = claimant.subgroups.of(row); k > 0) keys[k].push_back(keys[0].back());
  }
  ChosenRule choice{open, true, {{}}};
  double cut = -HUGE_VAL;
  for (std::size_t k = 0; k < keys.size(); ++k) {
    const Budget share = budget.for_subgroup(k, claimant.subgroups.count());
    const auto claim_at = [&](std::size_t failures) {
      return make_claim(claimant.subject(metric, k), Tally{keys[k].size(), failures}, share);
    };
    const std::optional<std::size_t> allowed = most_failures(
        keys[k].size(),
        [&](std::size_t failures) { return demand.allows(claim_at(failures).limit); });
    choice.shown[0].push_back({claim_at(allowed.value_or(0))});
    choice.is_found = choice.is_found && allowed;
    if (!allowed) continue;
    const auto place = keys[k].begin() + static_cast<std::ptrdiff_t>(*allowed);
    std::nth_element(keys[k].begin(), place, keys[k].end(), std::greater());
    cut = std::max(cut, *place);
  }
  if (choice.is_found)
    choice.rule.*knob = metric.cut_sign * (cut + claimant.answers.clearance(cut)) + 0.0;  // not -0
  for (std::size_t k = 0; k < keys.size(); ++k) {
    Claim& claim = choice.shown[0][k].claim;
    const auto failures = static_cast<std::size_t>(
        std::ranges::count_if(keys[k], [&](double key) { return key > cut; }));
    claim.estimate = choice.is_found
                         ? std::optional(value_at(claim, Tally{keys[k].size(), failures}.mean()))
                         : std::nullopt;
  }
  return choice;
}

ChosenRule choose_in_sequence(const Claimant& claimant, const Rule& fixed, Knob knob,
                              const std::vector<Demand>& demands, const Budget& budget) {
  ChosenRule choice{fixed};
  (choice.rule.*knob).reset();
  Rule tried = fixed;
  for (const double value : list_values(claimant, fixed, knob, demands)) {
    tried.*knob =
        value > std::numeric_limits<double>::lowest()
            ? value + (knob == &Rule::half_width ? 1 : -1) * claimant.answers.clearance(value)
            : value;
    std::vector<std::vector<Shown>> shown;
    bool passes = true;
    for (const Demand& demand : demands) {
      shown.push_back(test_at(claimant, tried, demand.metric, budget));
      passes = passes && are_allowed(demand, shown.back());
    }
    if (passes || !choice.is_found) choice.shown = std::move(shown);
    if (!passes) break;
    choice.rule = tried;
    choice.is_found = true;
  }
  for (std::size_t d = 0; choice.is_found && d < demands.size(); ++d) {
    for (Shown& one : choice.shown[d]) {
      one.claim.limit = demands[d].value;
      one.claim.bound = "learn-then-test";
    }
  }
  return choice;
}

}  // namespace riskcert
