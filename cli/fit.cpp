#include "riskcert/fit.hpp"

#include "assess/assess.hpp"
#include "claims/json.hpp"
#include "cli/commands.hpp"
#include "cli/format.hpp"
#include "cli/model_text.hpp"
#include "cli/reading.hpp"
#include "fit/lesson.hpp"
#include "fit/options.hpp"
#include "table/cells.hpp"
#include "table/roles.hpp"

namespace riskcert::cli {
namespace {

/// How to ask for the other task, where the guess may be wrong.
std::string task_hint(const std::vector<std::string>& classes) {
  if (classes.empty()) return " (for classes: --task classify)";
  return classes.size() > 2 && finite_number(classes.back()) ? " (for a quantity: --task regress)"
                                                             : "";
}

std::string fit_text(const Model& model, bool is_guessed) {
  const Model::State& state = model.state();
  const std::optional<TestResult>& test = state.test;
  const Summary& summary = state.summary.value();
  const Assessment& assessment = summary.assessment.value();
  std::string data = concat(summary.rows, " rows, ", count_of(summary.features, "feature"), "; ",
                            count_of(summary.pilot_rows, "pilot row"), " (seed ",
                            state.options.protocol.seed, ") chose and trained the model");
  if (summary.picks > 0) data += concat(", with ", count_of(summary.picks, "pick"));
  if (assessment.pilot_rows > 0)
    data += concat("; ", assessment.pilot_rows, " more listed the values to test");
  TextRows rows{{},
                {"target", target_line(state) + (is_guessed ? task_hint(state.classes) : "")},
                {"data", data},
                {"model", state.predictor->title()}};
  if (const std::optional<double> half_width = summary.evidence.mean_half_width)
    rows.push_back({"interval", concat("on average it reaches ", figure(*half_width),
                                       " to each side of the prediction")});
  if (state.certificate.method == Method::pick_to_learn && state.certificate.status == Status::ok)
    rows.push_back({"proof", statement_of(state.certificate).count});
  add_estimates(assessment, rows);
  if (test) rows.push_back(test_row(*test));
  const bool is_refuted = test && !test->refutation.empty();
  return (is_refuted ? statement_text(statement_of(state.certificate), test->refutation)
                     : verdicts_text(assessment)) +
         aligned(rows);
}

class FitCommand final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"fit", "Learn the model with the lowest certified error; it needs no option",
            "riskcert fit data.csv -o model.json\n"
            "riskcert fit prices.csv --target price --risk 0.05\n"
            "riskcert fit scans.csv --target ill --require 'recall>=0.9' --group patient"};
  }

  void declare(OptionList& options) override {
    declare_training_files(options, data_, output_, test_);
    options.bind_all(options_);
    options.explain(option::method, "hold-out (default), or pick-to-learn to train on more rows");
    options.explain(option::risk,
                    "For a regression: the share that may miss the interval (default 0.1)");
    options.explain(option::pilot,
                    "The rows that choose and train the model (default: 0.5 to 0.8)");
    options.explain(option::bound,
                    "For pick-to-learn: scenario-tuned (default) or scenario-compression");
    declare_columns(options, reading_);
    declare_roles(options, reading_, {Role::group, Role::time, Role::subgroup});
    declare_layout(options, reading_);
  }

  Exit run(const Settings& settings, Console& console) override {
    settings.apply_to(options_.claims.protocol);
    check_fit_options(options_);
    check_training_files(data_, output_, test_);
    std::optional<Table> fresh;
    const Model trained = [&] {
      const Table table = read_table(data_, reading_, console.control());
      if (test_) fresh = load_test(table, console);
      console.limit_time(options_.time_limit);
      return fit(table, options_, console.control());
    }();
    for (const Message& warning : trained.state().summary->warnings) console.warn(warning.text());
    std::function<TestResult(const Model&)> test;
    if (fresh) test = [&](const Model& model) { return run_test(model, *fresh, console); };
    const Model model = test_and_save(trained.state(), test, output_);
    if (settings.json) {
      console.print_json(result_json(model.state()));
    } else {
      console.print(fit_text(model, !options_.task));
    }
    return exit_for(has_passed(model.state()));
  }

 private:
  Table load_test(const Table& table, Console& console) const {
    Context context(console.control());
    const std::vector<std::string> classes =
        prepare_lesson(table, options_, context).labels.classes;
    Table fresh = read_test(test_.value(), reading_, table, console);
    check_test(fresh, table, classes.empty() ? Job::enclose : Job::classify, classes,
               options_.claims.protocol, context);
    if (const Target* subgroups = find_role(fresh, Role::subgroup))
      distinct_levels_of(fresh, *subgroups, "subgroup");
    return fresh;
  }

  TestResult run_test(const Model& model, const Table& fresh, Console& console) const {
    review(model, fresh, console);
    Context context(console.control());
    ClaimOptions claims = options_.claims;
    claims.threshold.reset();  // the model has it
    const std::vector<bool> failed = model.failures(fresh, console.control());
    return {
        failed.size(),
        Tally{failed.size(), static_cast<std::size_t>(std::ranges::count(failed, true))}.mean(),
        refute_claims(model.certificate().claims, answers_of(model.state(), fresh, claims, context),
                      fresh, claims, context)};
  }

  std::string data_;
  std::optional<std::string> output_;
  std::optional<std::string> test_;
  ReadOptions reading_;
  FitOptions options_;
};

}  // namespace

std::unique_ptr<Command> fit_command() { return std::make_unique<FitCommand>(); }

}  // namespace riskcert::cli
