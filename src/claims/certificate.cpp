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
  for (const Claim& claim : std::span(claims).first(first.subgroup ? claims.size() : 1)) {
    const double upper = claim.side == Side::upper ? claim.limit : 1 - claim.limit;
    certificate.upper = std::max(certificate.upper, upper);
    certificate.samples += claim.samples;
    certificate.support += claim.counted;
    if (!claim.subgroup) continue;
    certificate.classes.push_back({claim.subgroup->value, upper,
                                   protocol.beta / static_cast<double>(claims.size()),
                                   claim.samples, claim.counted});
  }
  certificate.status =
      certificate.upper < first.loss_max.value_or(1) ? Status::ok : Status::vacuous;
  certificate.claims = std::move(claims);
  return certificate;
}

std::vector<Tally> tally_failures(const Question& question, const Pilot& pilot,
                                  const std::vector<bool>& failed) {
  return tally_units(pilot, question.values.size(), true, [&](std::size_t i) {
    const double code = question.values.empty() ? -1 : question.codes[i];
    return std::optional(RowLoss{failed[i] ? 1.0 : 0.0, static_cast<std::size_t>(code + 1)});
  });
}

// Given the labels, each class's rows are independent draws from that class, and the other classes'
// rows are as fixed as the pilot. So a count within a class bounds the error on it. Among groups,
// which classes occur is part of the outcome; but a class that the pilot lacks is never answered,
// so only the others' claims can be false, and their number is fixed with the pilot.
Certificate conclude(const Question& question, const Protocol& protocol, const Pilot& pilot,
                     const std::vector<bool>& counts, const Budget& budget,
                     std::size_t extra_rows) {
  const std::vector<Tally> tallies = tally_failures(question, pilot, counts);
  const std::size_t values = question.values.size();
  const bool has_overall = values == 0 || question.is_also_overall;
  std::vector<Claim> claims;
  for (std::size_t k = has_overall ? 0 : 1; k <= values; ++k) {
    const Tally& tally = tallies[k];
    Claim subject = drawn_as(question.subject, pilot);
    if (k > 0) subject.subgroup = {question.column, question.values[k - 1]};
    const Budget share = question.is_also_overall ? budget.for_subgroup(k, values)
                                                  : budget.among(std::max<std::size_t>(values, 1));
    const CompressionCount count{tally.samples,
                                 std::min(tally.samples, tally.failures + extra_rows),
                                 question.expected_share};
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
