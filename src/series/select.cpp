#include <algorithm>
#include <cmath>

#include "claims/protocol.hpp"
#include "claims/withholding.hpp"
#include "core/random.hpp"
#include "core/stored_options.hpp"
#include "methods/hold_out.hpp"
#include "methods/refutation.hpp"
#include "riskcert/option_records.hpp"
#include "sampling/pilot.hpp"
#include "series/criteria.hpp"
#include "series/json.hpp"
#include "series/loss_bounds.hpp"
#include "table/labels.hpp"
#include "table/roles.hpp"

namespace riskcert::series {
namespace {

constexpr std::size_t kDefaultFolds = 5;

void check_options(const Options& options, const Table& table) {
  riskcert::check_options(options.claims);
  check_limits(options);
  const ClaimOptions& claims = options.claims;
  const bool holds_out = claims.protocol.method == Method::hold_out;
  if (claims.protocol.method && !holds_out)
    fail(option::family, " does not take ", option::method, ", but for ",
         option::method("hold-out"));
  const auto need_hold_out = [&](bool is_given, const OptionSpec& given) {
    if (is_given && !holds_out)
      fail("with ", option::family, ", ", given, " needs ", option::method("hold-out"));
  };
  need_hold_out(!claims.metrics.empty(), option::metric);
  need_hold_out(!claims.require.empty(), option::require);
  need_hold_out(!claims.subgroups.empty(), option::subgroups);
  need_hold_out(claims.protocol.candidates > 1, option::candidates);
  need_hold_out(claims.protocol.block.has_value(), option::block);
  for (const auto& [role, column] : table.roles) need_hold_out(true, option_of(role));
  if (claims.threshold || claims.abstain || claims.positive || claims.prevalence)
    fail(option::family, " fits numbers, and has no classes for ", option::threshold, ", ",
         option::abstain, ", ", option::positive, " or ", option::prevalence);
  if (holds_out &&
      (options.tau || (!claims.loss_max && claims.metrics.empty() && claims.require.empty())))
    fail(option::method("hold-out"), " bounds the squared error clipped at ", option::loss_max,
         ", so it needs that or another ", option::metric, ", and takes no ", option::tau);
  if (options.moment.has_value() != options.tau.has_value()) {
    fail(option::moment, " and ", option::tau,
         " describe the error's tail together: give both, or neither");
  }
  if (options.fit_vc && (options.a1 || options.a2)) {
    fail(option::fit_vc, " fits a1 and a2, so it cannot go with ", option::a1, " or ", option::a2);
  }
  if (options.family == Family::polynomial && !options.periods.empty()) {
    fail(option::period, " is for ", option::family("trigonometric"));
  }
}

std::size_t checked_folds(std::optional<std::size_t> given, std::size_t rows) {
  const std::size_t folds = given.value_or(std::min(kDefaultFolds, rows));
  if (folds < 2 || folds > rows) {
    fail(option::folds, " is ", folds, ", but must be from 2 to the number of rows, ", rows);
  }
  return folds;
}

std::vector<Message> warnings_of(const Selection& selection, const Options& given) {
  std::vector<Message> warnings;
  const Member& chosen = selection.members[selection.chosen];
  const std::size_t top = selection.members.back().degree;
  if (top < given.max_degree.value_or(1)) {
    warnings.emplace_back(concat("the members end at degree ", top,
                                 ": each needs fewer parameters than rows, and at most 2000"));
  } else if (top > 0 && chosen.degree == top) {
    warnings.emplace_back("the largest member was chosen; a higher ", option::max_degree,
                          " may fit better");
  }
  if (std::isinf(chosen.estimate(given.criterion).value)) {
    warnings.emplace_back("the criterion rules out every member, so the constant was chosen");
  }
  if (chosen.rank < chosen.parameters) {
    warnings.emplace_back(concat("the rows determine only ", chosen.rank, " of the model's ",
                                 chosen.parameters, " coefficients; the others are 0"));
  }
  if (given.claims.protocol.pilot.value_or(0) > 0 && selection.pilot_rows == 0) {
    warnings.emplace_back(option::pilot, " is not used, because there is no period to fit");
  }
  return warnings;
}

/// Fits every member, and chooses one.
Structure choose(const Table& table, Selection& selection, Context& context) {
  const Options options = selection.options;
  Options& resolved = selection.options;
  Structure structure = make_structure(
      table, Split::by_values(table, true, options.claims.protocol, context), resolved);
  const std::size_t rows = structure.targets.size();
  resolved.folds = checked_folds(options.folds, rows);
  if (*resolved.claims.protocol.pilot > 0)
    selection.pilot_rows = rows - structure.certified_rows.size();

  const std::vector<LeastSquaresFit> fits = fit_members(structure, first_indices(rows), context);
  const VcConstants constants =
      options.fit_vc ? fit_vc_constants(structure, fits, options.claims.protocol.seed, context)
                     : VcConstants{options.a1.value_or(1), options.a2.value_or(1)};
  resolved.a1 = constants.a1;
  resolved.a2 = constants.a2;
  selection.members = estimate_members(structure, fits, resolved, context);
  selection.chosen = choose_degree(structure, selection.members, options.criterion);
  selection.model = structure.largest;
  selection.model.terms.resize(structure.sizes[selection.chosen]);
  selection.model.coefficients = fits[selection.chosen].coefficients;

  if (options.smoothness) selection.rate = growth_rate(rows, *options.smoothness);
  selection.warnings = warnings_of(selection, options);
  return structure;
}

Answers answers_of(const Model& model, const Table& table, const Rule& rule = {}) {
  Answers answers{.kind = rule.half_width ? Needs::intervals : Needs::numbers,
                  .misses = predict(model, table),
                  .rule = rule,
                  .are_computed = true};
  const std::vector<double> targets = numeric_targets(table);
  for (std::size_t i = 0; i < targets.size(); ++i) {
    const double miss = std::abs(targets[i] - answers.misses[i]);
    answers.misses[i] = std::isnan(miss) ? HUGE_VAL : miss;
  }
  return answers;
}

void bound_by_vc(const Table& table, Selection& selection, Context& context) {
  const Structure structure = choose(table, selection, context);
  json::array comparison = bound_losses(structure, selection);
  if (!selection.certificate.claims.empty()) {
    const std::vector<double> misses = answers_of(selection.model, table).misses;
    Outcomes outcomes;
    std::vector<double>& errors = outcomes.measures.emplace_back(misses.size(), NAN);
    for (const std::size_t i : structure.certified_rows) errors[i] = misses[i];
    check_assumptions(table, outcomes, nullptr, selection.options.claims.protocol, selection,
                      false);
    for (Claim& claim : selection.certificate.claims) {
      if (claim.objection)
        claim.limit = claim.loss_max.value_or(std::numeric_limits<double>::max());
    }
  }
  describe(selection, table, std::move(comparison));
}

void bound_by_hold_out(const Table& table, Selection& selection, Context& context) {
  ClaimOptions claims = selection.options.claims;
  if (claims.metrics.empty() && claims.require.empty()) claims.metrics = {"mse"};
  check_metrics(claims, table, {});
  claims.protocol.pilot = claims.protocol.pilot.value_or(0.5);
  const Pilot pilot =
      Split::by_values(table, true, claims.protocol, context).draw(*claims.protocol.pilot);
  check_certified_rows(pilot);

  Table training = select_rows(table, pilot.rows());
  training.source = "the pilot of " + table.source;
  training.roles.clear();
  selection.options.claims = {{.seed = claims.protocol.seed}};
  json::array comparison = bound_losses(choose(training, selection, context), selection);
  selection.options.claims = claims;
  selection.pilot_rows = pilot.rows().size();

  const auto answers_on = [&](const Table& rows, const ClaimOptions& /*options*/) {
    return answers_of(selection.model, rows);
  };
  HeldOut held = hold_out(table, pilot, claims, answers_on, context);
  std::ranges::copy(selection.warnings, std::back_inserter(held.assessment.warnings));
  static_cast<Result&>(selection) = held.assessment;
  check_assumptions(table, held.outcomes, pilot.units(), claims.protocol, selection);
  const Claim& first = selection.certificate.claims.front();
  if (first.metric == "mse" && first.estimate) {
    comparison[0] = comparison_entry(
        first, {first.status, first.limit},
        {{"samples", first.samples}, {"empirical", *first.estimate}, {"loss-max", *first.loss_max}},
        1);
  } else {
    comparison.clear();
  }
  describe(selection, table, std::move(comparison));
}

}  // namespace

Selection select(const Table& table, const Options& given, const Control& control) {
  check_options(given, table);
  Context context(control);
  Selection selection;
  selection.options = given;
  Protocol& protocol = selection.options.claims.protocol;
  if (given.claims.loss_max || given.tau || protocol.method)
    protocol = with_safe_seed(protocol, table, true, context);
  protocol.method ? bound_by_hold_out(table, selection, context)
                  : bound_by_vc(table, selection, context);
  selection.warnings.insert(selection.warnings.begin(), table.warnings.begin(),
                            table.warnings.end());
  return selection;
}

Selection with_test(Selection selection, const Table& test) {
  Context context({.threads = 1});
  const ClaimOptions& claims = selection.options.claims;
  if (!test.target) fail("--test needs labelled rows, but ", test.source, " lacks the target");
  if (test.cells.rows() == 0) fail(test.source, " has no rows");
  const Answers answers = answers_of(selection.model, test, selection.rule);
  const auto mean_up_to = [&](double ceiling) {
    double mean = 0;
    for (const double miss : answers.misses)
      mean += std::min(miss * miss, ceiling) / static_cast<double>(answers.misses.size());
    return mean;
  };
  TestResult found = test_of(selection.certificate, answers, test, claims.protocol, context);
  found.mean_squared_error = mean_up_to(HUGE_VAL);
  if (claims.loss_max) found.mean_clipped_error = mean_up_to(*claims.loss_max);
  record_test(selection, std::move(found));
  return selection;
}

}  // namespace riskcert::series
