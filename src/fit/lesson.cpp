#include "fit/lesson.hpp"

#include <algorithm>
#include <set>

#include "assess/answers.hpp"
#include "claims/gate.hpp"
#include "features/column_checks.hpp"
#include "fit/task.hpp"
#include "sampling/split.hpp"
#include "table/cells.hpp"

namespace riskcert {
namespace {

constexpr std::size_t kFewClasses = 10;

Labels labels_for(const Table& table, Task task) {
  if (task == Task::regress) return {{}, numeric_targets(table, option::task("classify"))};
  Labels labels = class_labels(table, option::task("regress"));
  if (labels.classes.size() < 2)
    fail(table.source, " has only one class, ", in_quotes(labels.classes.front()),
         ", in its target ", column_name(table.target->column), "; check ", option::target);
  if (labels.classes.size() > kFewClasses && 2 * labels.classes.size() > labels.codes.size())
    fail(table.source, " has ", labels.classes.size(), " different labels in ", labels.codes.size(),
         " rows of its target ", column_name(table.target->column),
         ", which leaves little to learn from; check ", option::target);
  return labels;
}

/// Refuses before the search what the model could never be assessed on.
void check_metrics(const ClaimOptions& options, const Table& table, const Labels& labels) {
  const bool is_regression = labels.classes.empty();
  for (const Metric& metric : metrics_asked(options)) {
    const bool is_about_numbers =
        metric.needs == Needs::intervals || metric.needs == Needs::numbers;
    if (metric.needs == Needs::losses || is_about_numbers != is_regression)
      fail(metric.name, " does not apply to ", column_name(table.target->column),
           is_regression ? ", which is taken for a quantity; ask for coverage, mae or mse"
                         : ", which is taken for classes",
           ", or set ", option::task);
    if ((metric.needs == Needs::positives || metric.needs == Needs::scores) &&
        find_positive(labels.classes, options.positive).value_or(kUnlimited) >=
            labels.classes.size())
      fail(metric.name, " needs ", option::positive, " to name one of the classes ",
           some_of(labels.classes));
  }
}

/// A requirement about one class chooses a threshold only if there are two classes. Certified rows
/// must not make that choice of procedure, so the pilot has to show that there are more.
void check_pilot_classes(const ClaimOptions& options, const Table& table, const Labels& labels,
                         const Pilot& pilot) {
  const auto is_about_one_class = [](const std::string& requirement) {
    return parse_demand(requirement).metric.needs == Needs::positives;
  };
  if (labels.classes.size() <= 2 || options.abstain ||
      std::ranges::none_of(options.require, is_about_one_class))
    return;
  std::set<double> met;
  for (const std::size_t i : pilot.rows()) met.insert(labels.codes[i]);
  if (met.size() > 2) return;
  const std::size_t row =
      std::ranges::find_if(labels.codes, [&](double code) { return !met.contains(code); }) -
      labels.codes.begin();
  fail(table.source, ", ", line_name(table, row), ": the label ",
       in_quotes(labels.classes[static_cast<std::size_t>(labels.codes[row])]),
       " is too rare for the pilot to have met it, and with more than two classes ",
       option::require, " cannot choose a threshold; correct the label or merge it with another; ",
       "to certify the model as it is, ask with ", option::metric, " instead");
}

}  // namespace

Lesson prepare_lesson(const Table& table, FitOptions options, Context& context) {
  if (options.time_limit == kInfinity) options.time_limit.reset();
  check_fit_options(options);
  check_shape(table);
  const std::size_t rows = table.cells.rows();
  if (rows == 0) fail(table.source, " has no rows");
  if (table.cells.columns() == 0) fail(table.source, " has no features");
  if (!table.target) fail(table.source, " has no target column; give ", option::target);

  Protocol& protocol = options.claims.protocol;
  protocol.method = method_for(protocol, table, Method::hold_out);
  const Split split = Split::by_values(table, true, protocol, context);
  // A bound's margin depends on the number of units, however many rows they have.
  const Pilot none = split.draw(0);
  const std::size_t draws = none.units() != nullptr ? none.units()->size() : rows;
  const auto share_for = [&](ridge::Purpose purpose) {
    return protocol.pilot.value_or(ridge::pilot_share(draws, purpose));
  };
  // Pick-to-Learn's pilot is the smallest, so these rows are in the pilot whatever the task.
  if (!options.task)
    options.task = guess_task(table, split.draw(share_for(ridge::Purpose::pick_to_learn)).rows());
  check_fit_options(options);
  ridge::Purpose purpose =
      options.task == Task::regress ? ridge::Purpose::regression : ridge::Purpose::hold_out;
  if (protocol.method == Method::pick_to_learn) purpose = ridge::Purpose::pick_to_learn;
  protocol.pilot = share_for(purpose);

  Pilot pilot = split.draw(*protocol.pilot);
  check_certified_rows(pilot);
  std::vector<std::size_t> units;
  if (pilot.units() != nullptr) {
    if (pilot.certified_units().size() < 2)
      fail(table.source, " has only ", pilot.units()->size(),
           " groups or blocks, and fit needs some to learn from and at least 2 more to certify");
    units.resize(rows);
    const std::vector<std::size_t> numbers = pilot.unit_numbers();
    for (std::size_t k = 0; k < numbers.size(); ++k) units[pilot.rows()[k]] = numbers[k];
  }
  Labels labels = labels_for(table, *options.task);
  check_metrics(options.claims, table, labels);
  check_features(table, Preprocessor::fit(table, pilot, Scale::none), labels.codes,
                 !labels.classes.empty());
  if (table.reading_rules > 1) check_pilot_classes(options.claims, table, labels, pilot);
  return {table, std::move(options), std::move(labels), std::move(pilot), std::move(units)};
}

}  // namespace riskcert
