#include "claims/json.hpp"

#include <algorithm>

#include "claims/metrics.hpp"
#include "claims/protocol.hpp"

namespace riskcert {
namespace {

constexpr Names<Status, 4> kClaimStatusNames{nullptr,
                                             {"ok", "vacuous", "not-applicable", "withheld"}};
constexpr Names<Unit, 3> kUnitNames{nullptr, {"row", "group", "block"}};
constexpr Names<Requirement::Verdict, 5> kRequirementNames{
    nullptr, {"met", "refuted", "too-few-rows", "not-shown", "withheld"}};

json::object claim_to_json(const Claim& claim) {
  json::object object{{"metric", claim.metric},
                      {"subgroup", nullptr},
                      {"unit", kUnitNames(claim.unit)},
                      {"samples", claim.samples},
                      {"counted", claim.counted},
                      {"estimate", or_null(claim.estimate)},
                      {claim.side == Side::upper ? "upper" : "lower", claim.limit},
                      {"beta", claim.beta},
                      {"bound", claim.bound},
                      {"status", name_of(claim.status)},
                      {"assumptions", to_array(claim.assumptions)},
                      {"text", claim.text()}};
  if (claim.subgroup)
    object["subgroup"] = {{"column", claim.subgroup->column}, {"value", claim.subgroup->value}};
  if (!claim.unit_name.empty()) object["unit_name"] = claim.unit_name;
  if (!claim.about.empty()) object["about"] = claim.about;
  if (claim.tolerance) object["tolerance"] = *claim.tolerance;
  if (claim.loss_max) object["loss_max"] = *claim.loss_max;
  if (claim.prevalence) object["prevalence"] = *claim.prevalence;
  if (claim.is_among_answered) object["among_answered"] = true;
  if (claim.focus) object["focus"] = *claim.focus;
  if (!claim.reason.empty()) object["reason"] = claim.reason;
  if (claim.digits != Claim{}.digits) object["digits"] = claim.digits;
  return object;
}

Claim claim_from_json(const Field& stored, double joint_beta) {
  const auto text = [&](std::string_view key) {
    return stored.find(key) ? stored[key].text() : "";
  };
  const auto number = [&](std::string_view key) {
    return stored.find(key) ? std::optional(stored[key].number()) : std::nullopt;
  };
  const Side side = metric_named(stored["metric"].text()).side;
  Claim claim{.metric = stored["metric"].text(),
              .unit = kUnitNames.parse(stored["unit"].text()),
              .unit_name = text("unit_name"),
              .about = text("about"),
              .tolerance = number("tolerance"),
              .loss_max = number("loss_max"),
              .prevalence = number("prevalence"),
              .is_among_answered = stored.find("among_answered").has_value(),
              .assumptions = stored["assumptions"].texts(),
              .samples = stored["samples"].count(),
              .counted = stored["counted"].count(),
              .estimate = number("estimate"),
              .bound = stored["bound"].text(),
              .status = kClaimStatusNames.parse(stored["status"].text()),
              .reason = text("reason"),
              .side = side,
              .limit = stored[side == Side::upper ? "upper" : "lower"].number(),
              .beta = stored["beta"].number(),
              .joint_beta = joint_beta,
              .digits = static_cast<int>(std::clamp(number("digits").value_or(3), 3.0, 12.0))};
  if (const std::optional<Field> part = stored.find("subgroup"))
    claim.subgroup = {(*part)["column"].text(), (*part)["value"].text()};
  if (const std::optional<Field> focus = stored.find("focus")) claim.focus = focus->count();
  return claim;
}

/// A model file of version 1 gives its certificate alone, from which the claims follow.
std::vector<Claim> claims_behind(const Certificate& certificate, const Field& result) {
  const std::optional<Field> model = result.find("model");
  std::optional<Field> tolerance = result["certificate"].find("tolerance");
  if (!tolerance && model) tolerance = model->find("tube");
  const Metric metric = metric_named(certificate.event);
  const Claim whole{.metric = std::string(metric.name),
                    .tolerance = tolerance ? std::optional(tolerance->number()) : std::nullopt,
                    .assumptions = certificate.assumptions,
                    .samples = certificate.samples,
                    .counted = certificate.support,
                    .bound = certificate.bound,
                    .status = certificate.status,
                    .side = metric.side,
                    .limit = metric.side == Side::upper ? certificate.upper : 1 - certificate.upper,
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

std::string_view name_of(Unit unit) { return kUnitNames(unit); }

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

json::array to_json(const std::vector<Claim>& claims) {
  json::array list;
  for (const Claim& claim : claims) list.push_back(claim_to_json(claim));
  return list;
}

json::array to_json(const std::vector<Requirement>& requirements) {
  json::array list;
  for (const Requirement& requirement : requirements) {
    list.push_back(json::object{{"require", requirement.require},
                                {"met", requirement.is_met()},
                                {"verdict", kRequirementNames(requirement.verdict)},
                                {"needed", or_null(requirement.needed)},
                                {"text", requirement.text}});
  }
  return list;
}

std::vector<Requirement> requirements_in(const Field& result) {
  std::vector<Requirement> requirements;
  const std::optional<Field> stored = result.find("requirements");
  for (const Field& item : stored ? stored->items() : std::vector<Field>()) {
    requirements.push_back(
        {item["require"].text(), kRequirementNames.parse(item["verdict"].text()),
         item.find("needed") ? std::optional(item["needed"].count()) : std::nullopt,
         item["text"].text()});
  }
  return requirements;
}

void add_certificate(const Certificate& certificate, json::object& result) {
  result["certificate"] = to_json(certificate);
  result["claims"] = to_json(certificate.claims);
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
  const std::optional<Field> claims = result.find("claims");
  for (const Field& claim : claims ? claims->items() : std::vector<Field>())
    certificate.claims.push_back(claim_from_json(claim, certificate.beta));
  if (certificate.claims.empty()) certificate.claims = claims_behind(certificate, result);
  if (certificate.classes.size() > certificate.claims.size())
    stored.reject("has more classes than there are claims");
  return certificate;
}

}  // namespace riskcert
