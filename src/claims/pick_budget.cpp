#include "claims/pick_budget.hpp"

#include <algorithm>

#include "riskcert/text.hpp"

namespace riskcert {

std::optional<std::size_t> picks_allowed(const Claim& subject, std::size_t samples,
                                         const Budget& budget, std::span<const Demand> demands) {
  return most_failures(samples, [&](std::size_t picks) {
    const double limit = make_claim(subject, PickBudget{samples, picks}, budget).limit;
    return std::ranges::all_of(demands, [&](const Demand& demand) { return demand.allows(limit); });
  });
}

Claim claim_within(const Claim& subject, const PickBudget& used, std::optional<std::size_t> allowed,
                   bool has_ended, const Budget& budget) {
  if (has_ended && allowed >= used.picks)
    return make_claim(subject, PickBudget{used.samples, *allowed}, budget);
  Claim claim = make_claim(subject, used, budget);
  withdraw(claim, Status::vacuous,
           has_ended ? concat("it took ", count_of(used.picks, "pick"),
                              ", and the requirement allows ", allowed ? concat(*allowed) : "none")
                     : "the time limit ended the picks");
  return claim;
}

}  // namespace riskcert
