#include "cli/model_text.hpp"

#include <algorithm>
#include <cmath>

#include "claims/json.hpp"
#include "cli/format.hpp"
#include "svm_certify/options.hpp"
#include "table/cells.hpp"

namespace riskcert::cli {
namespace {

std::string data_line(const Summary& summary, const Options& options) {
  const std::string line =
      concat(summary.rows, " rows, ", count_of(summary.features, "feature"), "; ");
  if (summary.pilot_rows == 0) return line + "nothing needed a pilot";
  const bool is_tuned = !summary.candidates.empty() && summary.chosen().criterion == Criterion::cv;
  const Protocol& protocol = options.protocol;
  std::string use =
      options.model.scale == Scale::none ? "set the preprocessing" : "set the scaling";
  if (protocol.method != Method::scenario)
    use = protocol.method == Method::hold_out ? "trained the model" : "trained the first model";
  return concat(line, count_of(summary.pilot_rows, "pilot row"), " (seed ", protocol.seed, ") ",
                is_tuned ? "chose the settings and " : "", use);
}

std::string model_line(const Model::State& state) {
  const Measurements& evidence = state.summary->evidence;
  std::string line = state.predictor->title();
  if (evidence.mean_half_width && !state.certificate.claims.front().tolerance)
    line += "; mean half-width " + figure(*evidence.mean_half_width);
  return concat(line, "; training error ", percent(evidence.training_error, 2));
}

std::string proof_detail(const Model::State& state) {
  switch (state.certificate.method) {
    case Method::scenario:
      return std::isfinite(state.summary->gap) ? "; duality gap " + figure(state.summary->gap, 1)
                                               : "";
    case Method::pick_to_learn:
      return "; " + count_of(state.replay.rounds, "round");
    case Method::hold_out:
      break;
  }
  return "";
}

/// Whether the bound is far above the failures that were seen, or high in itself.
bool is_loose(const Model::State& state) {
  return state.predictor->job() != Job::detect && !state.certificate.is_withheld() &&
         state.certificate.upper >
             std::min(0.25, 0.05 + 2 * state.summary.value().evidence.training_error);
}

std::string comparison_text(const std::vector<Compared>& comparison) {
  TextRows rows{{}};
  TextRows refused;
  for (const auto& [name, bound, assumes] : comparison) {
    if (bound.status == Status::ok) {
      rows.push_back({name, concat(padded(percent_up(bound.upper), 7), bar(bound.upper),
                                   assumes.empty() ? "" : "  if " + assumes)});
    } else if (bound.status == Status::vacuous) {
      rows.push_back({name, "vacuous"});
    } else {
      refused.push_back({name, "does not apply: " + bound.reason});
    }
  }
  const auto has_same_reason = [&](const auto& row) { return row[1] == refused[0][1]; };
  const bool has_no_rival = rows.size() <= 2;
  if (has_no_rival && std::all_of(refused.begin(), refused.end(), has_same_reason)) return "";
  rows.insert(rows.end(), refused.begin(), refused.end());
  return aligned(rows);
}

using Setting = std::pair<std::string, std::string>;

/// Those that do not apply are empty.
std::vector<Setting> settings_of(const Candidate& candidate) {
  const ModelOptions& model = candidate.options.model;
  const KernelFamily& kernel = family_of(model.kernel);
  const auto shown = [](std::optional<double> value, bool applies = true) {
    return value && applies ? figure(*value) : "";
  };
  std::string weights = model.class_weights.balanced ? "balanced" : "";
  for (const auto& [label, weight] : model.class_weights.by_label)
    weights += concat(weights.empty() ? "" : ",", label, "=", figure(weight));
  return {{"method", concat(name_of(candidate.options.protocol.method.value()))},
          {"scale", concat(name_of(model.scale.value()))},
          {"kernel", concat(kernel.name)},
          {"degree", shown(model.degree, kernel.has_degree)},
          {"coef0", shown(model.coef0, kernel.has_degree)},
          {"gamma", shown(model.gamma, kernel.has_gamma)},
          {"tube", shown(model.tube)},
          {"nu", shown(model.nu)},
          {"class_weights", weights.empty() ? "none" : weights},
          {"C", figure(model.c)}};
}

std::string outcome_text(const Candidate& candidate, bool has_rates) {
  std::string outcome = candidate.skipped.empty() ? "" : "skipped: " + candidate.skipped;
  if (const std::optional<double> loss = candidate.cv_estimate)
    outcome =
        concat("cross-validation estimate ", has_rates ? percent(*loss) : figure(*loss), "  ");
  if (candidate.upper) outcome += concat("bound ", percent_up(*candidate.upper), "  ");
  return outcome + (candidate.is_chosen ? "<- chosen" : "");
}

/// Shows the settings that differ between candidates.
std::string candidates_text(const std::vector<Candidate>& candidates, bool has_rates) {
  if (candidates.empty()) return "";
  std::vector<std::vector<Setting>> settings(candidates.size());
  std::ranges::transform(candidates, settings.begin(), settings_of);
  TextRows rows(candidates.size() + 2);
  for (std::size_t k = 0; k < settings[0].size(); ++k) {
    if (std::ranges::all_of(settings,
                            [&](const auto& other) { return other[k] == settings[0][k]; }))
      continue;
    rows[1].push_back(settings[0][k].first);
    for (std::size_t i = 0; i < candidates.size(); ++i)
      rows[i + 2].push_back(settings[i][k].second);
  }
  rows[1].emplace_back("result");
  for (std::size_t i = 0; i < candidates.size(); ++i)
    rows[i + 2].push_back(outcome_text(candidates[i], has_rates));
  const auto dropped =
      static_cast<std::size_t>(std::ranges::count(candidates, true, &Candidate::is_dropped));
  if (dropped == 0) return aligned(rows);
  return concat(aligned(rows), "\n  The search dropped ", count_of(dropped, "candidate"),
                " that fell behind on a sample of the rows. The certificate\n"
                "  holds all the same; --exhaustive trains every one.\n");
}

}  // namespace

std::string target_line(const Model::State& state) {
  const std::string target =
      column_name(state.predictor->preprocessor().schema().target.value_or(Column{}));
  if (state.classes.empty()) return target + ", a quantity";
  return concat(target, ", with ", state.classes.size(), " classes: ", some_of(state.classes));
}

std::vector<std::string> test_row(const TestResult& test) {
  return {"test", concat("it fails on ", percent(test.error), " of the ", test.rows,
                         " rows of the test file")};
}

std::string result_text(const Model::State& state, const Estimates& estimates) {
  const Summary& summary = state.summary.value();
  const Statement statement = statement_of(state.certificate);
  TextRows rows{{},
                {"data", data_line(summary, state.options)},
                {"model", model_line(state)},
                {"proof", statement.count + proof_detail(state)}};
  if (state.predictor->job() != Job::detect)
    rows.insert(rows.begin() + 1, {"target", target_line(state)});
  if (state.test) rows.push_back(test_row(*state.test));
  for (const auto& [resampling, found] : estimates) {
    rows.push_back({"estimate", concat(kResamplingNames(resampling), ": ", percent(found.error),
                                       " (an estimate, not a bound)")});
  }
  if (is_loose(state))
    rows.push_back(
        {"tip", "riskcert fit learns its own kernel, and usually certifies a lower risk"});
  return statement_text(statement, state.test ? state.test->refutation : "", state.requirements) +
         aligned(rows) + comparison_text(summary.comparison) +
         candidates_text(summary.candidates, state.predictor->job() != Job::enclose);
}

json::object result_json(const Model::State& state, const Estimates& estimates) {
  json::object result = result_to_json(state);
  json::array list;
  for (const auto& [resampling, found] : estimates) {
    list.push_back(json::object{
        {"estimate", kResamplingNames(resampling)}, {"error", found.error}, {"fits", found.fits}});
  }
  if (!list.empty()) result["estimates"] = std::move(list);
  return result;
}

}  // namespace riskcert::cli
