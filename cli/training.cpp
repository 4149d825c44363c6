#include "cli/training.hpp"

#include <algorithm>

#include "claims/gate.hpp"
#include "cli/model_text.hpp"
#include "cli/reading.hpp"
#include "core/random.hpp"
#include "svm_certify/options.hpp"
#include "table/labels.hpp"

namespace riskcert::cli {
namespace {

/// "none" and "balanced" are candidates of their own. LABEL=W items join up until a label recurs.
std::vector<ClassWeights> parse_class_weights(const std::vector<std::string>& arguments) {
  std::vector<ClassWeights> candidates;
  const auto is_whole = [](const std::string& item) {
    return item == "none" || item == "balanced" || item.find('=') != std::string::npos;
  };
  for (const std::string& argument : arguments) {
    std::vector<std::string> items = read_list("--class-weight", argument);
    if (!std::all_of(items.begin(), items.end(), is_whole))
      items = {argument};  // a label with a comma
    for (const std::string& item : items) {
      if (!is_whole(item))
        fail("--class-weight is \"", item, "\", but must be balanced, none or LABEL=WEIGHT");
      const std::size_t equals = item.rfind('=');
      const std::string label = item.substr(0, equals);
      if (equals == std::string::npos || candidates.empty() || candidates.back().by_label.empty() ||
          candidates.back().by_label.contains(label)) {
        candidates.push_back({.balanced = item == "balanced"});
      }
      if (equals != std::string::npos)
        candidates.back().by_label[label] = read_number("--class-weight", item.substr(equals + 1));
    }
  }
  return candidates;
}

/// Every option that `select` can search is read as a list.
struct SearchBinder {
  OptionList& options;
  TrainingRequest& request;
  bool takes_lists;

  template <class T>
  void operator()(const OptionSpec& spec, T& value) const {
    if (!OptionList::is_common(spec)) options.bind(spec, value);
  }
  template <class T, class Item>
  void operator()(const OptionSpec& spec, T& /*value*/, std::vector<Item> Search::*list) const {
    const std::string name = flag_of(spec(""));
    options.custom(
        name, concat(spec.placeholder, takes_lists ? ",..." : ""), std::string(spec.help),
        [&values = request.search.*list, &spec, name](std::string_view text) {
          const std::string subject =
              spec.unset.empty() ? name : concat(name, ", unless it is ", spec.unset, ",");
          for (const std::string& item : read_list(name, text)) {
            values.emplace_back();
            if (item != spec.unset) read_into(values.back(), subject, item);
          }
        });
  }
  void operator()(const OptionSpec& spec, ClassWeights& /*value*/,
                  std::vector<ClassWeights> Search::* /*list*/) const {
    options.bind(spec, request.class_weights);
  }
};

}  // namespace

void TrainingRequest::declare(OptionList& options, bool takes_lists) {
  declare_training_files(options, data, output, test);
  for_each_option(search.options, SearchBinder{options, *this, takes_lists});
  options.bind(option::require, require);
  options.explain(option::require,
                  "Exit with 1 unless the certificate shows this, such as 'error<=0.2'");
  options.option("--estimate", "HOW,...", std::string(option::estimate.help), estimates);
  options.bind(option::folds, folds);
  declare_columns(options, reading);
  declare_roles(options, reading, {Role::group, Role::time});
  declare_layout(options, reading);
}

Table TrainingRequest::read(const Settings& settings, Console& console) {
  settings.apply_to(search.options.protocol);
  search.class_weights = parse_class_weights(class_weights);
  search.folds = folds.value_or(search.folds);
  if (search.options.time_limit && !estimates.empty())
    fail(
        "--estimate refits the model many times, which --time-limit cannot cut short; use one of "
        "them");
  if (search.folds < 2) fail("--folds is ", search.folds, ", but must be at least 2");
  for (const std::string& text : require)
    demand_on(family_of(search.options.model.kind).metric, parse_demand(text));
  check_training_files(data, output, test);
  const bool is_detector = job_of(search.options.model.kind) == Job::detect;
  if (is_detector && reading.target.empty()) reading.target = "none";
  Table table = read_table(data, reading, console.control());
  if (is_detector && table.target && !table.cells.is_sparse()) {
    console.warn(
        "a detector takes every row as normal, so the target column is left out and not used");
  }
  console.limit_time(search.options.time_limit);
  return table;
}

void TrainingRequest::load_test(const Table& table, Job job, Console& console) {
  if (!test) return;
  // A fault in the training table's own target is named first.
  const std::vector<std::string> classes =
      job == Job::classify ? class_labels(table).classes : std::vector<std::string>();
  targets_for(job, table, classes);
  test_table = read_test(*test, reading, table, console);
  Context context(console.control());
  check_test(*test_table, table, job, classes, search.options.protocol, context);
}

void TrainingRequest::check_test_cells(
    const Table& table, Console& console,
    const std::function<bool(const Split&)>& may_have_pilot) const {
  if (!test_table || !needs_encoding(*test_table, first_indices(test_table->cells.rows()))) return;
  Context context(console.control());
  const Split split = split_for(table, search.options, context);
  if (may_have_pilot(split)) return;
  const Preprocessor unfitted = Preprocessor::fit(table, split.draw(0), Scale::none);
  static_cast<void>(unfitted.apply(table, context));
  static_cast<void>(unfitted.apply(*test_table, context));
}

Exit TrainingRequest::deliver(const Model& trained, const Table& table, const Settings& settings,
                              Console& console) const {
  for (const Message& warning : trained.state().summary->warnings) console.warn(warning.text());
  Model::State state = trained.state();
  state.requirements = check_requirements(state.certificate, require);
  std::function<TestResult(const Model&)> run_test;
  if (test_table) {
    run_test = [&](const Model& model) {
      const Table& fresh = *test_table;
      review(model, fresh, console);
      Context context(console.control());
      const Pilot units = Split::by_values(fresh, false, model.options().protocol, context).draw(0);
      return test_certificate(model.certificate(), units, model.failures(fresh, console.control()),
                              targets_for(model.state().predictor->job(), fresh, model.classes()));
    };
  }
  const Model model = test_and_save(std::move(state), run_test, output);
  Estimates found;
  for (const Resampling resampling : estimates) {
    const std::size_t count = resampling == Resampling::k_fold ? folds.value_or(0) : 0;
    found.emplace_back(resampling, estimate(model, table, resampling, count, console.control()));
  }
  if (settings.json) {
    console.print_json(result_json(model.state(), found));
  } else {
    console.print(result_text(model.state(), found));
  }
  return exit_for(has_passed(model.state()));
}

}  // namespace riskcert::cli
