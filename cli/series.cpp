#include "cli/series.hpp"

#include <algorithm>
#include <cmath>

#include "claims/refutation.hpp"
#include "cli/console.hpp"
#include "cli/series_text.hpp"
#include "series/json.hpp"
#include "series/loss_bounds.hpp"
#include "series/options.hpp"
#include "table/labels.hpp"

namespace riskcert::cli {
namespace {

SeriesTest test_series(const series::Selection& selection, const Table& table) {
  const std::vector<double> predictions = series::predict(selection.model, table);
  const std::vector<double> targets = numeric_targets(table);
  if (targets.empty()) fail(table.source, " has no rows");
  const std::optional<double> loss_max = selection.options.loss_max;
  const auto rows = static_cast<double>(targets.size());
  SeriesTest test{.rows = targets.size()};
  for (std::size_t i = 0; i < targets.size(); ++i) {
    const double loss = std::pow(targets[i] - predictions[i], 2);
    test.squared += loss / rows;
    if (loss_max) test.clipped = test.clipped.value_or(0) + std::min(loss, *loss_max) / rows;
  }
  if (!selection.claims.empty() && selection.claims[0].loss_max)
    test.refutation = refutation_of(selection.claims[0], series::tally_losses(selection, table), 1);
  return test;
}

json::object series_json(const series::Selection& selection, const Table& table,
                         const std::optional<SeriesTest>& test) {
  json::object result{{"command", "select"},
                      {"data", json::object{{"rows", table.cells.rows()},
                                            {"features", table.cells.columns()},
                                            {"pilot_rows", selection.pilot_rows}}}};
  for (const auto& [key, value] : series::selection_to_json(selection)) result[key] = value;
  if (test) {
    json::object errors{{"rows", test->rows}, {"mean_squared_error", test->squared}};
    if (test->clipped) errors["mean_clipped_error"] = *test->clipped;
    add_refutation(test->refutation, errors);
    result["test"] = errors;
  }
  return result;
}

}  // namespace

void SeriesSelection::declare(OptionList& options) {
  const std::size_t first = options.all().size();
  options.bind(option::family, family_);
  options.bind_all(options_);
  for (Option& option : std::span(options.all()).subspan(first)) note_use(option, given_);
}

Exit SeriesSelection::run(const Table& table, const std::optional<Table>& test,
                          const std::optional<std::string>& criterion,
                          std::optional<std::size_t> folds, const Protocol& protocol,
                          bool holds_out, const Settings& settings, Console& console) const {
  if (!family_) fail(given_, " needs --family polynomial or --family trigonometric");
  series::Options options = options_;
  options.family = series::kFamilyNames.parse(*family_);
  if (criterion) options.criterion = series::kCriterionNames.parse(*criterion);
  options.folds = folds;
  options.pilot = protocol.pilot;
  options.holds_out = holds_out;
  options.beta = protocol.beta;
  options.seed = protocol.seed;
  options.is_seed_fresh = protocol.is_seed_fresh;
  options.is_seed_given = protocol.is_seed_given;
  options.is_independent = protocol.is_independent;

  const series::Selection selection = series::select(table, options, console.control());
  std::optional<SeriesTest> tested;
  if (test) tested = test_series(selection, *test);
  std::vector<std::string> warnings = table.warnings;
  warnings.insert(warnings.end(), selection.warnings.begin(), selection.warnings.end());
  for (const std::string& warning : warnings) console.warn(warning);
  if (settings.json) {
    json::object result = series_json(selection, table, tested);
    result["warnings"] = to_array(warnings);
    console.print_json(result);
  } else {
    console.print(series_text(selection, table, tested));
  }
  return exit_for((!tested || tested->refutation.empty()) &&
                  std::ranges::count(selection.claims, Status::withheld, &Claim::status) == 0);
}

}  // namespace riskcert::cli
