// The table of bounds that the command, the JSON and Python read.
#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "riskcert/bounds.hpp"
#include "riskcert/option_records.hpp"

namespace riskcert::bounds {
namespace {

constexpr std::array<Input, 13> kInputs{{
    {"samples", "Number of independent rows", true},
    {"support", "Rows in the support (compression) set", true, "support-share"},
    {"dimension", "Number of decision variables, or VC dimension", true},
    {"discarded", "Rows whose constraints were removed", true},
    {"errors", "Held-out rows that went wrong", true, "error-rate"},
    {"focus", "The number of rows that scenario-tuned is tightest for, fixed beforehand", true},
    {"empirical", "Mean loss on the rows (for margin, the ramp loss)"},
    {"radius", "Largest norm of a row in feature space"},
    {"norm", "Norm of the weights in feature space"},
    {"hypotheses", "Number of models chosen among"},
    {"loss-max", "Largest possible loss"},
    {"moment", "Order p > 2 of the loss's moment that is bounded"},
    {"tau", "Bound on the ratio of the loss's p-norm to its mean"},
}};

/// Calls `function` on its arguments in order, beta last.
template <class... Parameters>
auto taking_list(Bound (*function)(Parameters...)) {
  return [function](std::span<const double> arguments) {
    return [&]<std::size_t... Index>(std::index_sequence<Index...>) {
      return function(static_cast<Parameters>(arguments[Index])...);
    }
    (std::index_sequence_for<Parameters...>());
  };
}

struct TableRow {
  std::function<Bound(std::span<const double>)> function;
  Description description;
};

const std::vector<TableRow>& table_rows() {
  static const std::vector<TableRow> kRows{
      {taking_list(scenario_a_priori),
       {"scenario-a-priori",
        "Rocchetta, Mey and Oliehoek 2023, Theorem 1",
        {"samples", "dimension"},
        "the exact, unique optimum of a convex program with hard constraints"}},
      {taking_list(scenario_discarding),
       {"scenario-discarding",
        "Campi and Garatti 2011",
        {"samples", "dimension", "discarded"},
        "the exact, unique optimum of a convex program, which violates every discarded row"}},
      {taking_list(scenario_wait_and_judge),
       {"scenario-wait-and-judge",
        "Rocchetta, Mey and Oliehoek 2023, Theorem 2",
        {"samples", "support"},
        "the exact, unique optimum of a non-degenerate convex program with hard constraints"}},
      {taking_list(scenario_two_sided),
       {"scenario-two-sided",
        "Rocchetta, Mey and Oliehoek 2023, Theorem 3",
        {"samples", "support"},
        "the exact, unique optimum of a convex program with soft constraints, whose values "
        "have no point masses"}},
      {taking_list(scenario_compression),
       {"scenario-compression",
        "Campi and Garatti 2023, Theorem 4",
        {"samples", "support"},
        "a compression that stays the same when rows outside it are removed, and that a "
        "failing row would change"}},
      {taking_list(vc_hard_margin),
       {"vc-hard-margin",
        "Rocchetta, Mey and Oliehoek 2023, Theorem 4",
        {"samples", "dimension"},
        "a hard-margin SVM, a separable distribution, and dimension = features + 1"}},
      {taking_list(margin),
       {"margin",
        "Rocchetta, Mey and Oliehoek 2023, Theorem 5",
        {"samples", "empirical", "radius", "norm"},
        "an SVM, with its ramp loss, and radius and norm taken in feature space"}},
      {taking_list(vc_agnostic),
       {"vc-agnostic",
        "Rocchetta, Mey and Oliehoek 2023, Theorem 6",
        {"samples", "dimension", "empirical"},
        "a linear classifier, and dimension = features + 1"}},
      {taking_list(compression_realizable),
       {"compression-realizable",
        "Rocchetta, Mey and Oliehoek 2023, Theorem 7",
        {"samples", "support"},
        "a model with no training error, which its support rows alone rebuild"}},
      {taking_list(compression_agnostic),
       {"compression-agnostic",
        "Rocchetta, Mey and Oliehoek 2023, Theorem 8",
        {"samples", "support", "empirical"},
        "a model that its support rows alone rebuild, with its error taken over all rows"}},
      {taking_list(hold_out),
       {"hold-out",
        "Clopper and Pearson 1934",
        {"samples", "errors"},
        "a model that was neither trained nor chosen on these rows"}},
      {taking_list(finite_additive),
       {"finite-additive",
        "Vapnik 1998",
        {"samples", "hypotheses", "empirical"},
        "a model from a finite list fixed beforehand"}},
      {taking_list(finite_relative),
       {"finite-relative",
        "Vapnik 1998",
        {"samples", "hypotheses", "empirical"},
        "a model from a finite list fixed beforehand"}},
      {taking_list(vc_consistent),
       {"vc-consistent",
        "Vapnik 1998",
        {"samples", "dimension"},
        "a classifier with no training error, from a class of this VC dimension"}},
      {taking_list(vc_relative),
       {"vc-relative",
        "Vapnik 1998",
        {"samples", "dimension", "empirical"},
        "a classifier from a class of this VC dimension"}},
      {taking_list(vc_bounded_loss),
       {"vc-bounded-loss",
        "Vapnik 1998",
        {"samples", "dimension", "empirical", "loss-max"},
        "a loss between 0 and loss-max, from a class of this VC dimension",
        false}},
      {taking_list(vc_unbounded_loss),
       {"vc-unbounded-loss",
        "Vapnik 1998",
        {"samples", "dimension", "empirical", "moment", "tau"},
        "a non-negative loss from a class of this VC dimension, each with a p-norm of at "
        "most tau times its mean",
        false}},
      {taking_list(scenario_tuned),
       {"scenario-tuned",
        "after Campi and Garatti 2023, Theorem 4; docs/bounds.md",
        {"samples", "support", "focus"},
        "a compression as for scenario-compression, and a focus fixed beforehand"}},
      {taking_list(scenario_budget),
       {"scenario-budget",
        "after Tukey 1947; docs/bounds.md",
        {"samples", "support"},
        "a decision that Pick-to-Learn passed within a budget of picks fixed beforehand"}},
      {{},
       {"bounded-mean",
        "Gaffke 2005; Vlassis and Thomas 2026",
        {},
        "losses from 0 to loss-max, of a model that was neither trained nor chosen on these rows",
        false,
        true}},
  };
  return kRows;
}

const TableRow& row_named(std::string_view name) {
  std::string choices;
  for (const TableRow& row : table_rows()) {
    if (row.description.name == name) return row;
    add_to_list(choices, row.description.name);
  }
  fail("there is no bound called \"", name, "\"; the bounds are ", choices);
}

void reject_unused(const Description& bound, const Values& values) {
  for (const auto& [name, value] : values) {
    if (std::count(bound.inputs.begin(), bound.inputs.end(), name) > 0) continue;
    Message used;
    for (const std::string_view input : bound.inputs) used = Message(used, OptionSpec{input}, ", ");
    fail(bound.name, " does not use ", OptionSpec{name}, "; it reads ", used, option::beta);
  }
}

double read_input(const Description& bound, std::string_view name, const Values& values) {
  const auto given = values.find(name);
  if (given == values.end()) fail(bound.name, " needs ", OptionSpec{name});
  const double value = given->second;
  const bool must_be_count = std::any_of(kInputs.begin(), kInputs.end(), [&](const Input& input) {
    return input.name == name && input.is_count;
  });
  if (must_be_count && !(value >= 0 && value < 0x1p64 && value == std::floor(value))) {
    fail(OptionSpec{name}, " is ", value, ", but must be a whole number, 0 or more and below 2^64");
  }
  return value;
}

}  // namespace

std::span<const Input> inputs() { return kInputs; }

std::vector<Description> table() {
  std::vector<Description> descriptions;
  for (const TableRow& row : table_rows()) descriptions.push_back(row.description);
  return descriptions;
}

const Description& describe(std::string_view name) { return row_named(name).description; }

Bound evaluate(std::string_view name, const Values& values, double beta) {
  const TableRow& row = row_named(name);
  if (row.description.reads_losses) fail(name, " needs ", option::losses);
  reject_unused(row.description, values);
  std::vector<double> arguments;
  for (const std::string_view input : row.description.inputs) {
    arguments.push_back(read_input(row.description, input, values));
  }
  arguments.push_back(beta);
  return row.function(arguments);
}

Bound evaluate(std::string_view name, std::span<const double> losses, const Values& values,
               double beta) {
  Description description = describe(name);
  if (!description.reads_losses) fail(name, " does not use ", option::losses);
  description.inputs = {"loss-max"};
  reject_unused(description, values);
  return bounded_mean(losses, beta, values.empty() ? 1 : values.begin()->second);
}

}  // namespace riskcert::bounds
