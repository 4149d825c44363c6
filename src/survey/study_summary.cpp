// The survey's step 6. A bound's gap is its distance above the test error: the survey's gamma.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "trials/design.hpp"

namespace riskcert {
namespace {

using TrialRows = std::vector<Records::Row>;

double average(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// Linear between order statistics, as NumPy's default.
double percentile(const std::vector<double>& sorted, double share) {
  const double place = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                   place - static_cast<double>(below));
}

json::object spread_of(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  const double mean = average(values);
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  const double freedom = std::max(static_cast<double>(values.size()) - 1, 1.0);
  return {{"mean", mean},
          {"deviation", std::sqrt(squares / freedom)},
          {"min", values.front()},
          {"p5", percentile(values, 0.05)},
          {"median", percentile(values, 0.5)},
          {"p95", percentile(values, 0.95)},
          {"max", values.back()}};
}

template <class Value>
double mean_over(const TrialRows& rows, const Value& value) {
  std::vector<double> values;
  for (const Records::Row& row : rows) values.push_back(static_cast<double>(value(row)));
  return average(values);
}

/// Each bound is set against the test error of the model that it is about.
json::object summarise_bounds(const TrialRows& rows) {
  json::object bounds;
  for (const std::string_view name :
       {"scenario", "complexity", "compression", "margin", "vc", "pac_bayes", "pac_bayes_prior",
        "hold_out", "pick_to_learn"}) {
    const bool has_own_model = name == "hold_out" || name == "pick_to_learn";
    const std::string error = has_own_model ? concat(name, "_test_error") : "test_error";
    std::vector<double> uppers;
    std::vector<double> gaps;
    for (const Records::Row& row : rows) {
      if (const std::optional<double> upper = row.find(name)) {
        uppers.push_back(*upper);
        gaps.push_back(*upper - row.number(error));
      }
    }
    if (uppers.empty()) continue;
    const auto vacuous = static_cast<double>(std::count(uppers.begin(), uppers.end(), 1.0));
    bounds[name] = {{"mean", average(uppers)},
                    {"vacuous_share", vacuous / static_cast<double>(uppers.size())},
                    {"below_test_error",
                     std::count_if(gaps.begin(), gaps.end(), [](double g) { return g < 0; })},
                    {"gap", spread_of(gaps)}};
  }
  return bounds;
}

json::object summarise_group(std::string_view name, TrialRows rows) {
  const std::size_t refused =
      std::erase_if(rows, [](const Records::Row& row) { return row.text("status") == "refused"; });
  json::object group{{"name", name}, {"trials", rows.size()}, {"refused", refused}};
  if (rows.empty()) return group;
  group["inaccurate"] = std::count_if(rows.begin(), rows.end(), [](const Records::Row& row) {
    return row.text("status") != "optimal";
  });
  json::object means;
  for (const std::string_view column :
       {"test_error", "empirical", "ramp_loss", "norm", "kernel_scale"})
    means[column] = mean_over(rows, [&](const Records::Row& row) { return row.number(column); });
  means["support_share"] = mean_over(
      rows, [](const Records::Row& row) { return row.number("support") / row.number("samples"); });
  group["means"] = means;
  group["scenario_tightest_share"] = mean_over(rows, [](const Records::Row& row) {
    return row.number("scenario") < std::min(row.number("complexity"), row.number("compression"));
  });
  group["bounds"] = summarise_bounds(rows);
  return group;
}

}  // namespace

json::object summarise_study(const Description& description, const Records& records) {
  auto groups = records.by_setting();
  json::array settings;
  for (const std::string& name : description.settings) {
    std::map<std::string_view, TrialRows> by_data_set;
    for (const Records::Row& row : groups[name]) by_data_set[row.text("data_set")].push_back(row);
    json::array data_sets;
    for (auto& [data_set, rows] : by_data_set)
      data_sets.push_back(summarise_group(data_set, std::move(rows)));
    json::object setting = summarise_group(name, std::move(groups[name]));
    setting["data_sets"] = std::move(data_sets);
    settings.push_back(std::move(setting));
  }
  const json::value options = description.options;
  return {{"certificates", Field(options, "the options")["protocol"].text() == "sound"},
          {"data", description.data},
          {"settings", std::move(settings)}};
}

}  // namespace riskcert
