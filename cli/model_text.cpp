#include "cli/model_text.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "cli/format.hpp"
#include "core/text.hpp"
#include "models/setup.hpp"

namespace riskcert::cli {
namespace {

std::string figure(const Field& field) {
  return field.value().is_string() ? field.text() : fmt::format("{:.4g}", field.number());
}

std::string event_words(const Field& result, const std::string& share) {
  const std::string event = result["certificate"]["event"].text();
  if (event == "outside-tube") {
    return concat("at most ", share, " of new targets fall more than ",
                  number_up(result["model"]["tube"].number(), 4), " from the prediction");
  }
  if (event == "outside-interval")
    return concat("at most ", share, " of new targets fall outside the predicted interval");
  if (event == "false-alarm")
    return concat("at most ", share, " of new normal rows raise an alarm");
  return concat("this model misclassifies at most ", share, " of new rows");
}

std::string class_claims(const Field& classes) {
  TextRows rows;
  for (const Field& claim : classes.items()) {
    rows.push_back({"", percent_up(claim["upper"].number()),
                    concat("of new rows of class ", claim["class"].text()),
                    concat("(", claim["support"].count(), " of its ", claim["samples"].count(),
                           " rows count)")});
  }
  return aligned(rows);
}

std::string data_line(const Field& result) {
  const Field data = result["data"];
  const Field options = result["options"];
  std::string line =
      concat(data["rows"].count(), " rows, ", count_of(data["features"].count(), "feature"), "; ");
  if (data["pilot_rows"].count() == 0) return line + "nothing needed a pilot";
  const bool is_tuned = result.find("selection") && result["selection"]["criterion"].text() == "cv";
  std::string use = options["scale"].text() == "none" ? "set the preprocessing" : "set the scaling";
  if (options["method"].text() != "scenario")
    use = options["method"].text() == "hold-out" ? "trained the model" : "trained the first model";
  return concat(line, count_of(data["pilot_rows"].count(), "pilot row"), " (seed ",
                options["seed"].count(), ") ", is_tuned ? "chose the settings and " : "", use);
}

std::string model_line(const Field& result) {
  const std::map<std::string, std::string> words{
      {"svm", "SVM"},       {"svr", "SVR"},
      {"svdd", "SVDD"},     {"one-class", "one-class SVM"},
      {"twin", "twin SVM"}, {"interval", "interval predictor"}};
  const Field model = result["model"];
  std::string line = concat(words.at(model["kind"].text()), ", ",
                            family_of(kKernelNames.parse(model["kernel"].text())).title, " kernel");
  if (figure(result["options"]["C"]) == "inf") line += ", hard constraints";
  for (const char* name : {"C", "gamma", "degree", "nu"}) {
    if (const std::optional<Field> value = model.find(name))
      line += concat(", ", name, " = ", figure(*value));
  }
  const Field evidence = result["evidence"];
  if (model["kind"].text() == "interval")
    line += concat("; mean half-width ", figure(evidence["tube"]["mean_half_width"]));
  return concat(line, "; training error ", percent(evidence["training_error"].number(), 2));
}

std::string proof_line(const Field& result) {
  const Field certificate = result["certificate"];
  const Field solver = result["solver"];
  const std::string method = certificate["method"].text();
  std::string line = concat(certificate["support"].count(), " of ", certificate["samples"].count());
  if (method == "scenario") {
    const std::optional<Field> gap = solver.find("gap");
    line += concat(" rows support the model; duality gap ",
                   gap ? fmt::format("{:.1g}", gap->number()) : "unbounded");
  } else if (method == "hold-out") {
    line += " held-out rows fail";
  } else {
    const bool are_all_picked = solver["picks"].count() == certificate["support"].count();
    line += concat(" other rows were picked", are_all_picked ? "" : " or still fail", ", in ",
                   count_of(solver["rounds"].count(), "round"),
                   "; the model fails on none of the rest");
  }
  const std::uint64_t candidates = certificate["candidates"].count();
  return candidates == 1 ? line : concat(line, "; beta is divided by ", candidates);
}

std::string comparison_text(const Field& comparison) {
  TextRows rows{{}};
  TextRows refused;
  for (const Field& entry : comparison.items()) {
    const std::string name = entry["bound"].text();
    const std::string status = entry["status"].text();
    if (status == "ok") {
      const double upper = entry["upper"].number();
      const std::optional<Field> assumes = entry.find("assumes");
      rows.push_back({name, concat(padded(percent_up(upper), 7), bar(upper),
                                   assumes ? "  if " + assumes->text() : "")});
    } else if (status == "vacuous") {
      rows.push_back({name, "vacuous"});
    } else {
      refused.push_back({name, "does not apply: " + entry["reason"].text()});
    }
  }
  const auto has_same_reason = [&](const auto& row) { return row[1] == refused[0][1]; };
  const bool has_no_rival = rows.size() <= 2;
  if (has_no_rival && std::all_of(refused.begin(), refused.end(), has_same_reason)) return "";
  rows.insert(rows.end(), refused.begin(), refused.end());
  return aligned(rows);
}

std::string setting_text(const Field& candidate, const std::string& name) {
  const std::optional<Field> value = candidate.find(name);
  const std::string kernel = candidate["kernel"].text();
  const bool is_unused = name == "gamma"
                             ? kernel == "linear"
                             : (name == "degree" || name == "coef0") && kernel != "poly";
  if (!value || is_unused) return "";
  if (name != "class_weights") return figure(*value);
  std::string weights = candidate["balanced"].boolean() ? "balanced" : "";
  for (const std::string& label : value->keys())
    weights += concat(weights.empty() ? "" : ",", label, "=", figure((*value)[label]));
  return weights.empty() ? "none" : weights;
}

/// Shows the settings that differ between candidates.
std::string candidates_text(const std::vector<Field>& candidates, bool has_rates) {
  TextRows rows(candidates.size() + 2);
  for (const char* name : {"method", "scale", "kernel", "degree", "coef0", "gamma", "tube", "nu",
                           "class_weights", "C"}) {
    const auto differs = [&](const Field& other) {
      return setting_text(other, name) != setting_text(candidates.front(), name);
    };
    if (std::none_of(candidates.begin(), candidates.end(), differs)) continue;
    rows[1].emplace_back(name);
    for (std::size_t i = 0; i < candidates.size(); ++i)
      rows[i + 2].push_back(setting_text(candidates[i], name));
  }
  rows[1].emplace_back("result");
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    const Field& candidate = candidates[i];
    std::string outcome;
    if (const auto reason = candidate.find("skipped")) outcome = "skipped: " + reason->text();
    if (const auto loss = candidate.find("cv_estimate"))
      outcome = concat("cross-validation estimate ",
                       has_rates ? percent(loss->number()) : figure(*loss), "  ");
    if (const auto upper = candidate.find("upper"))
      outcome += concat("bound ", percent_up(upper->number()), "  ");
    if (candidate["chosen"].boolean()) outcome += "<- chosen";
    rows[i + 2].push_back(outcome.substr(0, outcome.find_last_not_of(' ') + 1));
  }
  return aligned(rows);
}

}  // namespace

std::string claim_text(const Field& result) {
  const Field certificate = result["certificate"];
  const std::string opening =
      concat("With ", confidence(certificate["beta"].number()), " confidence, ");
  std::string text;
  if (const std::optional<Field> classes = certificate.find("classes")) {
    text = concat(opening, "this model misclassifies at most\n", class_claims(*classes));
  } else if (certificate["status"].text() == "ok") {
    text = concat(opening, event_words(result, percent_up(certificate["upper"].number())), ".\n");
  } else {
    return "The certificate is vacuous: these rows promise nothing about new ones.\n";
  }
  return text + "  assumes that new rows are drawn independently from the same source as these\n";
}

std::string result_text(const Field& result) {
  TextRows rows{{},
                {"data", data_line(result)},
                {"model", model_line(result)},
                {"proof", proof_line(result)}};
  if (const std::optional<Field> test = result.find("test")) {
    rows.push_back({"test", concat("it fails on ", percent((*test)["error"].number()), " of the ",
                                   (*test)["rows"].count(), " rows of the test file")});
  }
  if (const std::optional<Field> estimates = result.find("estimates")) {
    for (const Field& entry : estimates->items()) {
      rows.push_back(
          {"estimate", concat(entry["estimate"].text(), ": ", percent(entry["error"].number()),
                              " (an estimate, not a bound)")});
    }
  }
  std::string text = claim_text(result) + aligned(rows) + comparison_text(result["comparison"]);
  if (const std::optional<Field> selection = result.find("selection"))
    text += candidates_text((*selection)["candidates"].items(), !result["evidence"].find("tube"));
  return text;
}

}  // namespace riskcert::cli
