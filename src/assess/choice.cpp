#include "assess/choice.hpp"

#include <algorithm>
#include <cmath>

#include "assess/sequence.hpp"

namespace riskcert {
namespace {

std::vector<ClaimInterval> test_at(const ClaimMaker& maker, const Rule& rule, const Metric& metric,
                                   const Budget& budget) {
  const auto claims = [&](const Metric& of, const Budget& share) {
    return maker.claims(of, rule, share, ClaimMaker::Sharing::one_test);
  };
  if (!maker.is_derived(metric)) return claims(metric, budget);
  return maker.derive(metric, claims(metric_named("recall"), budget.among(2)),
                      claims(metric_named("specificity"), budget.among(2)));
}

bool are_allowed(const Demand& demand, const std::vector<ClaimInterval>& shown) {
  return std::ranges::all_of(
      shown, [&](const ClaimInterval& one) { return demand.allows(one.claim.limit); });
}

}  // namespace

std::string_view parameter_name(RuleParameter parameter) {
  if (parameter == &Rule::threshold) return "threshold";
  return parameter == &Rule::sureness ? "sureness" : "half-width";
}

// If at most K of n keys are above the cut, the chance of a key above it is at most the hold-out
// bound for K failures, ties or not. A higher cut is safer still, so the highest serves every
// subgroup.
ChosenRule choose_by_rank(const ClaimMaker& maker, const Rule& fixed, RuleParameter parameter,
                          const Demand& demand, const Budget& budget) {
  const Metric& metric = demand.metric;
  std::vector<std::vector<double>> keys(1 + maker.subgroups.size());
  Rule open = fixed;
  (open.*parameter).reset();
  for (const std::size_t row : maker.pilot.certified_rows()) {
    const Case c = maker.answers.at(row, open);
    if (!metric.applies(c)) continue;
    keys[0].push_back(metric.key(c));
    if (const std::size_t k = maker.subgroups.of(row); k > 0) keys[k].push_back(keys[0].back());
  }
  ChosenRule choice{open, true, {{}}};
  double cut = -HUGE_VAL;
  for (std::size_t k = 0; k < keys.size(); ++k) {
    const Budget share = maker.subgroups.share(budget, k);
    const auto claim_at = [&](std::size_t failures) {
      return make_claim(maker.subject(metric, k), Tally{keys[k].size(), failures}, share);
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
    choice.rule.*parameter =
        metric.cut_sign * (cut + maker.answers.clearance(cut)) + 0.0;  // not -0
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

ChosenRule choose_in_sequence(const ClaimMaker& maker, const Rule& fixed, RuleParameter parameter,
                              const std::vector<Demand>& demands, const Budget& budget) {
  ChosenRule choice{fixed};
  (choice.rule.*parameter).reset();
  Rule tried = fixed;
  for (const double value : list_values(maker, fixed, parameter, demands)) {
    tried.*parameter =
        value > std::numeric_limits<double>::lowest()
            ? value + (parameter == &Rule::half_width ? 1 : -1) * maker.answers.clearance(value)
            : value;
    std::vector<std::vector<ClaimInterval>> shown;
    bool passes = true;
    for (const Demand& demand : demands) {
      shown.push_back(test_at(maker, tried, demand.metric, budget));
      passes = passes && are_allowed(demand, shown.back());
    }
    if (passes || !choice.is_found) choice.shown = std::move(shown);
    if (!passes) break;
    choice.rule = tried;
    choice.is_found = true;
  }
  for (std::size_t d = 0; choice.is_found && d < demands.size(); ++d) {
    for (ClaimInterval& one : choice.shown[d]) {
      one.claim.limit = demands[d].value;
      one.claim.bound = "learn-then-test";
    }
  }
  return choice;
}

}  // namespace riskcert
