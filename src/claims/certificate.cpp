#include "claims/certificate.hpp"

#include <algorithm>

#include "claims/metrics.hpp"

namespace riskcert {

Certificate summarise(const Protocol& protocol, std::vector<Claim> claims) {
  const Claim& first = claims.front();
  const Metric metric = metric_named(first.metric);
  Certificate certificate{.method = protocol.method.value(),
                          .bound = first.bound,
                          .event = std::string(metric.event.empty() ? metric.name : metric.event),
                          .upper = 0,
                          .beta = protocol.beta,
                          .bound_beta = first.beta,
                          .candidates = protocol.candidates,
                          .assumptions = first.assumptions};
  for (const Claim& claim : claims) {
    certificate.upper = std::max(certificate.upper, claim.limit);
    certificate.samples += claim.samples;
    certificate.support += claim.counted;
    if (!claim.subgroup) continue;
    certificate.classes.push_back({claim.subgroup->value, claim.limit,
                                   protocol.beta / static_cast<double>(claims.size()),
                                   claim.samples, claim.counted});
  }
  certificate.status = certificate.upper < 1 ? Status::ok : Status::vacuous;
  certificate.claims = std::move(claims);
  return certificate;
}

// Given the labels, each class's rows are independent draws from that class, and the other classes'
// rows are as fixed as the pilot. So a count within a class bounds the error on it.
Certificate conclude(const Question& question, const Protocol& protocol, const Pilot& pilot,
                     const std::vector<bool>& counts, const Budget& budget,
                     std::size_t extra_rows) {
  const bool is_per_class = !question.classes.empty();
  std::vector<Tally> tallies(is_per_class ? question.classes.size() : 1);
  for (const std::size_t i : pilot.certified_rows()) {
    Tally& tally = tallies[is_per_class ? static_cast<std::size_t>(question.codes[i]) : 0];
    ++tally.samples;
    tally.failures += counts[i] ? 1 : 0;
  }
  const Budget share = budget.among(tallies.size());
  std::vector<Claim> claims;
  for (const Tally& tally : tallies) {
    Claim subject = question.subject;
    if (pilot.needs_random_order()) subject.assumptions.emplace_back(kRandomOrder);
    if (is_per_class) subject.subgroup = {question.target, question.classes[claims.size()]};
    const CompressionCount count{tally.samples,
                                 std::min(tally.samples, tally.failures + extra_rows)};
    claims.push_back(protocol.method == Method::hold_out ? make_claim(subject, tally, share)
                                                         : make_claim(subject, count, share));
  }
  return summarise(protocol, std::move(claims));
}

void assume(Certificate& certificate, std::string_view assumption) {
  certificate.assumptions.emplace_back(assumption);
  for (Claim& claim : certificate.claims) claim.assumptions.emplace_back(assumption);
}

}  // namespace riskcert
