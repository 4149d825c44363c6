// An assessment as JSON and as text. docs/command.md lists the members.
#include <algorithm>

#include "assess/assess.hpp"
#include "assess/options.hpp"
#include "claims/json.hpp"
#include "claims/layout.hpp"
#include "claims/recipe.hpp"
#include "claims/rounding.hpp"
#include "table/cells.hpp"
#include "table/roles.hpp"
#include "table/schema.hpp"

namespace riskcert {
namespace {

std::string estimate_words(const Claim& claim) {
  return claim.estimate ? value_words(claim, *claim.estimate) : "";
}

TextRows claim_rows(const std::vector<Claim>& claims) {
  TextRows rows{{}, {"metric", "among", "claim", "estimate", "from"}};
  for (const Claim& claim : claims) {
    std::string limit = limit_cell(claim);
    std::string from = samples_words(claim, claim.samples);
    if (!claim.reason.empty() && !claim.objection) from += "; " + claim.reason;
    rows.push_back(
        {metric_title(claim),
         claim.subgroup ? concat(claim.subgroup->column, " = ", claim.subgroup->value) : "all",
         std::move(limit), estimate_words(claim), std::move(from)});
  }
  rows.emplace_back();
  return rows;
}

}  // namespace

std::vector<std::string> rule_words(const Rule& rule, bool has_spreads) {
  std::vector<std::string> lines;
  if (rule.threshold)
    lines.push_back(concat("The answer is ", in_quotes(rule.positive),
                           " when the score is at least ", *rule.threshold, "."));
  if (rule.sureness == std::numeric_limits<double>::lowest() ||
      (rule.sureness && *rule.sureness <= 0 && rule.threshold)) {
    lines.emplace_back("The model need never abstain.");
  } else if (rule.sureness) {
    lines.push_back(rule.threshold ? concat("The model abstains when the score is less than ",
                                            *rule.sureness, " from that.")
                                   : concat("The model abstains when its sureness is below ",
                                            *rule.sureness, "."));
  }
  if (rule.half_width && !has_spreads)
    lines.push_back(concat("The interval reaches ", number_up(*rule.half_width, 6),
                           " to each side of the prediction."));
  return lines;
}

std::string verdicts_text(const Assessment& assessment, const Message::Speller& spell) {
  const std::vector<Claim>& claims = assessment.certificate.claims;
  const Statement statement = statement_of(assessment.certificate, spell);
  std::string text = statement.is_withheld ? statement_text(statement) : "";
  text += requirements_text(assessment.requirements);
  const bool has_spreads = !assessment.roles.contains(Role::prediction);
  for (const std::string& line : rule_words(assessment.rule, has_spreads))
    text += harmless(line) + "\n";
  const bool is_one_sentence = claims.size() == 1 || !assessment.certificate.classes.empty() ||
                               std::ranges::all_of(claims, [](const Claim& c) {
                                 return c.status != Status::ok && !c.estimate;
                               });
  if (statement.is_withheld) {
    TextRows rows = claim_rows(claims);
    rows.pop_back();
    return is_one_sentence ? text : text + aligned(rows);
  }
  if (is_one_sentence) return text + statement_text(statement);
  TextRows conditions;
  if (!statement.premise.empty()) conditions.push_back({statement.premise});
  for (const std::string& condition : statement.conditions) conditions.push_back({condition});
  return concat(text, harmless(joint_words(claims)), "\n", aligned(claim_rows(claims)),
                aligned(conditions));
}

std::string assessment_text(const Assessment& assessment, std::string_view given,
                            std::string_view tuned, const Message::Speller& spell) {
  std::string data = count_of(assessment.rows, "row");
  if (assessment.pilot_rows > 0)
    data += concat("; ", assessment.pilot_rows, " are not counted",
                   assessment.curve.empty()
                       ? ", as they fill no block"
                       : concat(": a pilot (seed ", assessment.options.protocol.seed, ")"));
  TextRows facts{{}, {"data", data}};
  add_estimates(assessment, facts);
  std::string lead;
  if (assessment.is_rule_new && !assessment.certificate.is_withheld()) {
    const bool is_met = !assessment.requirements.empty() && assessment.passed();
    lead = harmless(concat(is_met ? "The requirements are met by " : "This is about ", tuned,
                           is_met ? ", and not shown for " : ", and not about ", given,
                           " as it stands.")) +
           "\n";
  }
  return lead + verdicts_text(assessment, spell) + aligned(facts);
}

std::string Assessment::text() const {
  return assessment_text(*this, "the model", "the model under a new rule");
}

void add_estimates(const Assessment& assessment, TextRows& facts) {
  const Claim& first = assessment.certificate.claims.front();
  if (assessment.certificate.claims.size() == 1 && first.estimate)
    facts.push_back({"estimate", concat(first.metric, " ", estimate_words(first), ", from ",
                                        samples_words(first, first.samples))});
  std::string others;
  for (const auto& [metric, value] : assessment.estimates)
    add_to_list(others, concat(metric, " ", percent(value)));
  if (others.empty()) return;
  const std::string& positive = assessment.rule.positive;
  facts.push_back(
      {"also",
       concat(others, positive.empty() ? "" : ", with " + in_quotes(positive) + " as positive",
              " (estimates, not bounds)")});
}

void add_verdicts(const Assessment& assessment, json::object& result) {
  add_certificate(assessment.certificate, result);
  const Rule& rule = assessment.rule;
  result.insert({{"requirements", to_json(assessment.requirements)},
                 {"passed", assessment.passed()},
                 {"positive", rule.positive.empty() ? json::value() : json::value(rule.positive)},
                 {"threshold", or_null(rule.threshold)},
                 {"sureness", or_null(rule.sureness)},
                 {"half_width", or_null(rule.half_width)}});
  json::object& estimates = result["other_estimates"].emplace_object();
  for (const auto& [metric, value] : assessment.estimates) estimates[metric] = value;
  json::array curve;
  for (const auto& [name, values] : assessment.curve)
    curve.push_back(json::object{{"name", name}, {"values", to_array(values)}});
  if (!curve.empty()) result["curve"] = std::move(curve);
}

Rule rule_in(const Field& result) {
  const auto number = [&](std::string_view key) {
    return result.find(key) ? std::optional(result[key].number()) : std::nullopt;
  };
  return {result.find("positive") ? result["positive"].text() : "", number("threshold"),
          number("sureness"), number("half_width")};
}

json::object to_json(const Assessment& assessment) {
  json::object result{{"command", "assess"}};
  add_verdicts(assessment, result);
  json::object columns = roles_to_json(assessment.roles);
  if (!assessment.target.empty()) columns["target"] = assessment.target;
  result["data"] = {{"rows", assessment.rows},
                    {"pilot_rows", assessment.pilot_rows},
                    {"columns", std::move(columns)},
                    {"digest", assessment.data_digest}};
  add_form(assessment.form, result["data"].as_object());
  result["model_digest"] =
      assessment.model_digest.empty() ? json::value() : json::value(assessment.model_digest);
  if (!assessment.model_digest.empty()) result["new_rule"] = assessment.is_rule_new;
  result["recipe"] = to_json(Recipe{});
  result["options"] = options_to_json(assessment.options);
  result["warnings"] = to_array(assessment.warnings);
  return result;
}

std::string Assessment::json() const { return to_document(to_json(*this)); }

}  // namespace riskcert
