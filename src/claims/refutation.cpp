#include "claims/refutation.hpp"

#include "claims/rounding.hpp"
#include "core/text.hpp"

namespace riskcert {

Test test_certificate(const Certificate& certificate, const std::vector<bool>& failed,
                      std::span<const double> codes, std::size_t certificates) {
  const std::vector<Claim>& claims = certificate.claims;
  std::vector<Tally> tallies(claims.size());
  for (std::size_t i = 0; i < failed.size(); ++i) {
    const double code = certificate.classes.empty() ? 0 : codes[i];
    if (code < 0) continue;  // nothing was claimed of a class that training never met
    Tally& tally = tallies[static_cast<std::size_t>(code)];
    ++tally.samples;
    tally.failures += failed[i] ? 1 : 0;
  }
  const double level = kRefutationLevel / static_cast<double>(claims.size() * certificates);
  for (std::size_t k = 0; k < claims.size(); ++k) {
    if (least_mean(tallies[k], level) <= claims[k].limit) continue;
    return {tally_of(failed),
            concat("The test file refutes the certificate: ", percent(tallies[k].mean()),
                   " of its ", tallies[k].samples, " rows",
                   claims[k].subgroup ? " of class " + claims[k].subgroup->value : "",
                   " fail, against a bound of ", percent_up(claims[k].limit),
                   ". Chance would do that in at most ", percent(kRefutationLevel), " of tests.")};
  }
  return {tally_of(failed)};
}

json::object to_json(const Test& test) {
  json::object object{{"rows", test.tally.samples}, {"error", test.tally.mean()}};
  if (!test.refutation.empty())
    object.insert({{"refutes", true}, {"level", kRefutationLevel}, {"text", test.refutation}});
  return object;
}

}  // namespace riskcert
