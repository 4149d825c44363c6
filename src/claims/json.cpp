#include "claims/json.hpp"

#include "claims/metrics.hpp"
#include "claims/protocol.hpp"

namespace riskcert {
namespace {

constexpr Names<Status, 2> kClaimStatusNames{nullptr, {"ok", "vacuous"}};

/// A result may give its certificate alone, from which the claims follow.
std::vector<Claim> claims_behind(const Certificate& certificate, const Field& result) {
  const std::optional<Field> model = result.find("model");
  std::optional<Field> tolerance = result["certificate"].find("tolerance");
  if (!tolerance && model) tolerance = model->find("tube");
  const Claim whole{.metric = std::string(metric_named(certificate.event).name),
                    .tolerance = tolerance ? std::optional(tolerance->number()) : std::nullopt,
                    .assumptions = certificate.assumptions,
                    .samples = certificate.samples,
                    .counted = certificate.support,
                    .bound = certificate.bound,
                    .status = certificate.status,
                    .limit = certificate.upper,
                    .beta = certificate.bound_beta,
                    .joint_beta = certificate.beta};
  std::vector<Claim> claims;
  for (const ClassCertificate& part : certificate.classes) {
    Claim& claim = claims.emplace_back(whole);
    claim.subgroup = {.value = part.label};
    claim.samples = part.samples;
    claim.counted = part.support;
    claim.limit = part.upper;
    claim.status = part.upper < 1 ? Status::ok : Status::vacuous;
  }
  return claims.empty() ? std::vector{whole} : claims;
}

}  // namespace

json::object to_json(const Certificate& certificate) {
  json::object object{{"method", name_of(certificate.method)},
                      {"bound", certificate.bound},
                      {"status", name_of(certificate.status)},
                      {"event", certificate.event},
                      {"upper", certificate.upper},
                      {"beta", certificate.beta},
                      {"bound_beta", certificate.bound_beta},
                      {"samples", certificate.samples},
                      {"support", certificate.support},
                      {"candidates", certificate.candidates},
                      {"assumptions", to_array(certificate.assumptions)}};
  json::array classes;
  for (const ClassCertificate& claim : certificate.classes) {
    classes.push_back(json::object{{"class", claim.label},
                                   {"upper", claim.upper},
                                   {"beta", claim.beta},
                                   {"samples", claim.samples},
                                   {"support", claim.support}});
  }
  if (!classes.empty()) object["classes"] = std::move(classes);
  return object;
}

Certificate certificate_in(const Field& result) {
  const Field stored = result["certificate"];
  Certificate certificate{.method = kMethodNames.parse(stored["method"].text()),
                          .bound = stored["bound"].text(),
                          .status = kClaimStatusNames.parse(stored["status"].text()),
                          .event = stored["event"].text(),
                          .upper = stored["upper"].number(),
                          .beta = stored["beta"].number(),
                          .bound_beta = stored["bound_beta"].number(),
                          .samples = stored["samples"].count(),
                          .support = stored["support"].count(),
                          .candidates = stored["candidates"].count(),
                          .assumptions = stored["assumptions"].texts()};
  if (const std::optional<Field> classes = stored.find("classes")) {
    for (const Field& claim : classes->items()) {
      certificate.classes.push_back({claim["class"].text(), claim["upper"].number(),
                                     claim["beta"].number(), claim["samples"].count(),
                                     claim["support"].count()});
    }
  }
  certificate.claims = claims_behind(certificate, result);
  return certificate;
}

}  // namespace riskcert
