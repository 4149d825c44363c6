#include <algorithm>
#include <cmath>

#include "claims/protocol.hpp"
#include "claims/withholding.hpp"
#include "core/options.hpp"
#include "core/random.hpp"
#include "sampling/pilot.hpp"
#include "series/criteria.hpp"
#include "series/loss_bounds.hpp"
#include "series/options.hpp"
#include "table/labels.hpp"
#include "table/roles.hpp"

namespace riskcert::series {
namespace {

constexpr std::size_t kDefaultFolds = 5;

void check_options(const Options& options) {
  check_beta(options.beta);
  check_limits(options);
  option::pilot.check(options.pilot.value_or(0));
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
  if (given.pilot.value_or(0) > 0 && selection.pilot_rows == 0) {
    warnings.emplace_back(option::pilot, " is not used, because there is no period to fit");
  }
  return warnings;
}

Protocol protocol_of(const Options& options) {
  return {.beta = options.beta,
          .seed = options.seed,
          .is_seed_fresh = options.is_seed_fresh,
          .is_independent = options.is_independent,
          .is_seed_given = options.is_seed_given};
}

/// Withholds the bounds if the table, or the errors on these rows, contradict them.
void check_assumptions(const Table& table, std::span<const std::size_t> rows,
                       Selection& selection) {
  const std::vector<double> predictions = predict(selection.model, table);
  const std::vector<double> targets = numeric_targets(table);
  Outcomes outcomes;
  std::vector<double>& errors = outcomes.measures.emplace_back(targets.size(), NAN);
  for (const std::size_t i : rows) errors[i] = std::abs(targets[i] - predictions[i]);
  const Protocol protocol = protocol_of(selection.options);
  Doubts doubts = doubts_under(protocol, observations_of(table, outcomes), nullptr);
  if (doubts.objection) doubts.objection->takes_units = false;
  heed(doubts, protocol, selection.claims);
  if (!doubts.objection) return;
  for (Claim& claim : selection.claims)
    claim.limit = claim.loss_max.value_or(std::numeric_limits<double>::max());
  for (LossBound* loss : {&selection.bounded_loss, &selection.unbounded_loss}) {
    if (!loss->inputs.empty()) *loss = {loss->name, {.reason = "the certificate is withheld"}};
  }
}

Selection select_by_hold_out(const Table& table, const Options& options, const Control& control) {
  if (!options.loss_max || options.tau)
    fail(option::method("hold-out"), " bounds the squared error clipped at ", option::loss_max,
         ", so it needs that, and takes no ", option::tau);
  Context context(control);
  const Protocol protocol = protocol_of(options);
  const double share = options.pilot.value_or(0.5);
  const Pilot pilot = Split::by_values(table, true, protocol, context).draw(share);
  check_certified_rows(pilot);
  Options plain = options;
  plain.holds_out = false;
  plain.loss_max = plain.pilot = std::nullopt;
  Table training = select_rows(table, pilot.rows());
  training.source = "the pilot of " + table.source;
  Selection selection = select(training, plain, control);
  selection.options.holds_out = true;
  selection.options.loss_max = options.loss_max;
  selection.options.pilot = share;
  selection.pilot_rows = pilot.rows().size();

  const Table others = select_rows(table, pilot.certified_rows());
  const Claim claim = make_claim(drawn_as(clipped_subject(*options.loss_max), pilot),
                                 tally_losses(selection, others), Budget(protocol));
  selection.bounded_loss = {claim.bound,
                            {claim.status, claim.limit},
                            {{"samples", claim.samples},
                             {"empirical", claim.estimate.value()},
                             {"loss-max", *options.loss_max}},
                            claim.beta};
  selection.claims = {claim};
  check_assumptions(table, pilot.certified_rows(), selection);
  return selection;
}

}  // namespace

Selection select(const Table& table, const Options& given, const Control& control) {
  check_options(given);
  Context context(control);
  Options options = given;
  if (options.loss_max || options.tau) {
    const Protocol seeded = with_safe_seed(protocol_of(given), table, true, context);
    options.seed = seeded.seed;
    options.is_seed_fresh = seeded.is_seed_fresh;
  }
  if (has_units(table))
    fail(option::family, " takes independent rows, without ", option::group, " or ", option::time);
  if (options.holds_out) return select_by_hold_out(table, options, control);
  Selection selection{.options = options};
  Options& resolved = selection.options;
  const Structure structure =
      make_structure(table, Split::by_values(table, true, protocol_of(options), context), resolved);
  const std::size_t rows = structure.targets.size();
  resolved.folds = checked_folds(options.folds, rows);
  if (*resolved.pilot > 0) selection.pilot_rows = rows - structure.certified_rows.size();

  const std::vector<LeastSquaresFit> fits = fit_members(structure, first_indices(rows), context);
  const VcConstants constants = options.fit_vc
                                    ? fit_vc_constants(structure, fits, options.seed, context)
                                    : VcConstants{options.a1.value_or(1), options.a2.value_or(1)};
  resolved.a1 = constants.a1;
  resolved.a2 = constants.a2;
  selection.members = estimate_members(structure, fits, resolved, context);
  selection.chosen = choose_degree(structure, selection.members, options.criterion);
  selection.model = structure.largest;
  selection.model.terms.resize(structure.sizes[selection.chosen]);
  selection.model.coefficients = fits[selection.chosen].coefficients;

  bound_losses(structure, selection);
  if (options.smoothness) selection.rate = growth_rate(rows, *options.smoothness);
  selection.warnings = texts_of(warnings_of(selection, options));
  if (!selection.claims.empty()) check_assumptions(table, structure.certified_rows, selection);
  return selection;
}

}  // namespace riskcert::series
