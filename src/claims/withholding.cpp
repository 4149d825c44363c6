#include "claims/withholding.hpp"

#include <cmath>

#include "claims/tally.hpp"
#include "claims/wording.hpp"

namespace riskcert {

Doubts doubts_under(const Protocol& protocol, const Observations& seen, const Units* units) {
  if (protocol.is_independent) return {};
  if (protocol.leak) return {Objection{Objection::Kind::leak, *protocol.leak}};
  return inspect(seen, units);
}

void heed(const Doubts& doubts, const Protocol& protocol, std::vector<Claim>& claims) {
  for (Claim& claim : claims) {
    if (protocol.is_independent) claim.assumptions.emplace_back(kIndependenceAsserted);
    claim.objection = doubts.objection;
    if (claim.objection) {
      withdraw(claim, Status::withheld, objection_words(claim).text());
    } else {
      claim.scope = doubts.scope;
    }
  }
}

void heed(const Doubts& doubts, const Protocol& protocol, Certificate& certificate,
          std::span<Requirement> requirements) {
  heed(doubts, protocol, certificate.claims);
  if (protocol.is_independent) certificate.assumptions.emplace_back(kIndependenceAsserted);
  if (!doubts.objection) return;
  certificate.status = Status::withheld;
  certificate.upper = certificate.claims.front().loss_max.value_or(1);
  for (ClassCertificate& part : certificate.classes) part.upper = 1;
  for (Requirement& requirement : requirements) withhold(requirement);
}

void withhold(Requirement& requirement) {
  requirement = {requirement.require, Requirement::Verdict::withheld};
  requirement.text = requirement_words(requirement);
}

Outcomes outcomes_of(const Pilot& pilot, const std::vector<bool>& count) {
  Outcomes outcomes;
  std::vector<double>& failures = outcomes.measures.emplace_back(count.size(), NAN);
  for (const std::size_t row : pilot.certified_rows()) failures[row] = count[row] ? 1 : 0;
  return outcomes;
}

}  // namespace riskcert
