#include "claims/refutation.hpp"

#include <algorithm>

#include "claims/certificate.hpp"
#include "claims/metrics.hpp"
#include "claims/rounding.hpp"
#include "claims/wording.hpp"

namespace riskcert {

std::string refutation_of(const Claim& claim, const Tally& tally, std::size_t claims) {
  if (least_mean(tally, kRefutationLevel / static_cast<double>(claims)) <=
      share_at(claim, claim.limit))
    return "";
  return refutation_words(claim, value_at(claim, tally.mean()), tally.samples, kRefutationLevel);
}

TestResult test_certificate(const Certificate& certificate, const Pilot& fresh,
                            const std::vector<bool>& failed, std::span<const double> codes,
                            std::size_t certificates) {
  const std::vector<std::string> classes(certificate.classes.size());
  const std::vector<Tally> tallies =
      tally_failures({.subject = {}, .values = classes, .codes = codes}, fresh, failed);
  TestResult test{failed.size(),
                  static_cast<double>(std::count(failed.begin(), failed.end(), true)) /
                      static_cast<double>(failed.size())};
  const std::size_t claims = std::max<std::size_t>(classes.size(), 1);
  for (std::size_t k = 0; k < claims && test.refutation.empty(); ++k)
    test.refutation = refutation_of(certificate.claims[k], tallies[classes.empty() ? 0 : k + 1],
                                    claims * certificates);
  return test;
}

json::object to_json(const TestResult& test) {
  json::object object{{"rows", test.rows}, {"error", test.error}};
  add_refutation(test.refutation, object);
  return object;
}

std::optional<TestResult> test_in(const Field& result) {
  const std::optional<Field> stored = result.find("test");
  if (!stored) return std::nullopt;
  TestResult test{(*stored)["rows"].count(), (*stored)["error"].number()};
  if (stored->find("refutes") && (*stored)["refutes"].boolean())
    test.refutation = concat("The test file refutes the certificate: ", percent(test.error),
                             " of its ", count_of(test.rows, "row"), " fail.");
  return test;
}

void add_refutation(const std::string& refutation, json::object& test) {
  if (!refutation.empty())
    test.insert({{"refutes", true}, {"level", kRefutationLevel}, {"text", refutation}});
}

}  // namespace riskcert
