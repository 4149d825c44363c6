#include "claims/json.hpp"

#include <algorithm>

#include "claims/gate.hpp"
#include "claims/metrics.hpp"
#include "claims/protocol.hpp"
#include "claims/wording.hpp"

namespace riskcert {
namespace {

constexpr Names<Status, 4> kClaimStatusNames{nullptr,
                                             {"ok", "vacuous", "not-applicable", "withheld"}};
constexpr Names<Unit, 3> kUnitNames{nullptr, {"row", "group", "block"}};
constexpr Names<Requirement::Verdict, 5> kRequirementNames{
    nullptr, {"met", "refuted", "too-few-rows", "not-shown", "withheld"}};
constexpr Names<Objection::Kind, 8> kObjectionNames{
    nullptr,
    {"unit-column", "copies", "neighbours", "bursts", "trend", "overlap", "leak",
     "reversed-score"}};

json::value to_json(const std::optional<Subgroup>& subgroup) {
  if (!subgroup) return nullptr;
  return {{"column", subgroup->column}, {"value", subgroup->value}};
}

/// What was counted, which a claim shares with a requirement's shortfall.
json::object counts_to_json(const Claim& claim) {
  return {{"metric", claim.metric},         {"subgroup", to_json(claim.subgroup)},
          {"unit", kUnitNames(claim.unit)}, {"samples", claim.samples},
          {"counted", claim.counted},       {"estimate", or_null(claim.estimate)}};
}

Claim counts_from_json(const Field& stored) {
  Claim claim{.metric = stored["metric"].text(),
              .unit = kUnitNames.parse(stored["unit"].text()),
              .samples = stored["samples"].count(),
              .counted = stored["counted"].count()};
  if (const std::optional<Field> part = stored.find("subgroup"))
    claim.subgroup = {(*part)["column"].text(), (*part)["value"].text()};
  if (const std::optional<Field> estimate = stored.find("estimate"))
    claim.estimate = estimate->number();
  return claim;
}

json::object claim_to_json(const Claim& claim) {
  json::object object = counts_to_json(claim);
  object.insert({{claim.side == Side::upper ? "upper" : "lower", claim.limit},
                 {"beta", claim.beta},
                 {"bound", claim.bound},
                 {"status", name_of(claim.status)},
                 {"assumptions", to_array(claim.assumptions)},
                 {"text", claim.text()}});
  if (claim.scope)
    object["scope"] = {{"column", claim.scope->column}, {"values", claim.scope->values}};
  if (const std::optional<Objection>& objection = claim.objection) {
    object["evidence"] = {{"kind", kObjectionNames(objection->kind)},
                          {"seen", objection->seen},
                          {"column", objection->column},
                          {"takes_units", objection->takes_units}};
  }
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
  Claim claim = counts_from_json(stored);
  claim.unit_name = text("unit_name");
  claim.about = text("about");
  claim.tolerance = number("tolerance");
  claim.loss_max = number("loss_max");
  claim.prevalence = number("prevalence");
  claim.is_among_answered = stored.find("among_answered").has_value();
  claim.assumptions = stored["assumptions"].texts();
  claim.bound = stored["bound"].text();
  claim.status = kClaimStatusNames.parse(stored["status"].text());
  claim.side = metric_named(claim.metric).side;
  claim.limit = stored[claim.side == Side::upper ? "upper" : "lower"].number();
  claim.beta = stored["beta"].number();
  claim.joint_beta = joint_beta;
  claim.digits = static_cast<int>(std::clamp(number("digits").value_or(3), 3.0, 12.0));
  if (claim.status != Status::ok) claim.reason = text("reason");
  if (const std::optional<Field> focus = stored.find("focus")) claim.focus = focus->count();
  if (const std::optional<Field> scope = stored.find("scope"))
    claim.scope = {(*scope)["column"].text(), (*scope)["values"].count()};
  if (claim.status != Status::withheld) return claim;
  const Field evidence = stored["evidence"];
  claim.objection = {kObjectionNames.parse(evidence["kind"].text()), evidence["seen"].text(),
                     evidence["column"].text(), evidence["takes_units"].boolean()};
  claim.reason = objection_words(claim).text();
  return claim;
}

/// A result from before requirements held their shortfall has it among its claims, unless no rule
/// was found.
std::optional<Claim> shortfall_among(const Field& result, const std::string& require) {
  if (!result.find("certificate") || require.starts_with("risk")) return std::nullopt;
  const Demand demand = parse_demand(require);
  for (const Claim& claim : certificate_in(result).claims) {
    if (claim.metric == demand.metric.name && claim.estimate && !demand.allows(claim.limit))
      return claim;
  }
  return std::nullopt;
}

void restate_claims(json::object& result, const Field& stored, double joint_beta) {
  std::vector<Claim> claims;
  for (const Field& claim : stored["claims"].items())
    claims.push_back(claim_from_json(claim, joint_beta));
  result["claims"] = to_json(claims);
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
    json::object& object = list.back().get_object();
    if (requirement.shortfall) object["shortfall"] = counts_to_json(*requirement.shortfall);
    if (!requirement.tried.empty()) object["tried"] = requirement.tried;
  }
  return list;
}

std::vector<Requirement> requirements_in(const Field& result) {
  std::vector<Requirement> requirements;
  const std::optional<Field> stored = result.find("requirements");
  for (const Field& item : stored ? stored->items() : std::vector<Field>()) {
    Requirement requirement{item["require"].text(),
                            kRequirementNames.parse(item["verdict"].text())};
    if (item.find("needed")) requirement.needed = item["needed"].count();
    if (item.find("tried")) requirement.tried = item["tried"].text();
    if (item.find("shortfall")) {
      requirement.shortfall = counts_from_json(item["shortfall"]);
    } else if (!requirement.is_met() && requirement.verdict != Requirement::Verdict::not_shown) {
      requirement.shortfall = shortfall_among(result, requirement.require);
    }
    requirement.text = requirement_words(requirement);
    requirements.push_back(std::move(requirement));
  }
  return requirements;
}

void add_certificate(const Certificate& certificate, json::object& result) {
  result["certificate"] = to_json(certificate);
  result["claims"] = to_json(certificate.claims);
}

json::object restated(json::object result) {
  const json::value document = result;
  const Field stored(document, "the result");
  if (stored.find("certificate")) {
    result["claims"] = to_json(certificate_in(stored).claims);
  } else if (stored.find("claims")) {  // of a series
    restate_claims(result, stored, stored["options"]["beta"].number());
  }
  if (stored.find("requirements")) result["requirements"] = to_json(requirements_in(stored));
  if (json::value* sweep = result.if_contains("sweep"); sweep != nullptr && sweep->is_array()) {
    for (json::value& entry : sweep->get_array()) {
      if (entry.is_object()) entry = restated(entry.get_object());
    }
  }
  return result;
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
