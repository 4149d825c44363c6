#include "bounds/plan.hpp"

#include "cli/bound_text.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/format.hpp"

namespace riskcert::cli {
namespace {

class PlanCommand final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"plan", "Find how many rows it takes to show a requirement or a risk",
            "riskcert plan --require 'recall>=0.95' --expect 0.97\n"
            "riskcert plan hold-out --risk 0.01 --errors 0\n"
            "riskcert plan scenario-compression --risk 0.1 --support-share 0.07 --power 0.8"};
  }

  void declare(OptionList& options) override {
    options.positional("NAME", "The bound (default hold-out); riskcert bound lists them",
                       options_.bound);
    options.bind(option::require, options_.require).help = "What to show, such as 'recall>=0.95'";
    options.bind(option::risk, options_.risk).help = "Or the value to reach, such as 0.05";
    options.bind(option::expect, options_.expect);
    options.bind(option::power, options_.power);
    options.option(
        "--group", "NAME",
        "Count groups, such as patient, instead of rows; --error-rate is then their mean loss",
        options_.group);
    for (const bounds::Input& input : bounds::inputs()) {
      if (input.name != "samples") declare_input(options, input, options_.fixed);
      if (input.share_name.empty()) continue;
      const std::string meaning =
          concat("In place of --", input.name, ": the share of the rows that you expect");
      declare_input(options, {input.share_name, meaning}, options_.fixed);
    }
  }

  Exit run(const Settings& settings, Console& console) override {
    options_.beta = settings.beta;
    const SamplePlan plan = plan_sample(options_);
    if (settings.json) {
      console.print_json(as_json(plan));
    } else {
      console.print(as_text(plan));
    }
    return Exit::answered;
  }

 private:
  [[nodiscard]] json::object as_json(const SamplePlan& plan) const {
    json::object result{{"bound", plan.bound},
                        {"status", plan.fewest.samples ? "ok" : "unreachable"},
                        {"risk", plan.risk},
                        {"samples", or_null(plan.fewest.samples)},
                        {"counts", plan.counts},
                        {"power", or_null(plan.power)},
                        {"steady_from", or_null(plan.steady_from)},
                        {"upper", nullptr},
                        {"fixed", inputs_to_json(options_.fixed, options_.beta)}};
    if (options_.require) result["require"] = *options_.require;
    if (options_.expect) result["expect"] = *options_.expect;
    if (options_.group) result["group"] = *options_.group;
    if (plan.fewest.samples) {
      result["upper"] = plan.fewest.bound.upper;
      result["inputs"] = inputs_to_json(plan.fewest.values, options_.beta);
    } else {
      result["reason"] = shortfall(plan);
    }
    return result;
  }

  [[nodiscard]] std::string as_text(const SamplePlan& plan) const {
    const bounds::Description& description = bounds::describe(plan.bound);
    std::string target = description.is_probability ? "a risk of " + percent(plan.risk, 12)
                                                    : concat("a mean loss of ", plan.risk);
    if (options_.require) target = harmless(*options_.require);
    bounds::Values given = options_.fixed;
    if (options_.expect) given["expect"] = *options_.expect;
    const std::string opening = concat("With ", confidence(options_.beta), " confidence, ");
    TextRows rows{{},
                  {"bound", concat(plan.bound, " (", description.source, ")")},
                  {"held fixed", concat(inputs_to_text(given), ", beta = ", options_.beta)}};
    if (!plan.fewest.samples)
      return concat(opening, target, " is unreachable: ", shortfall(plan), ".\n", aligned(rows));
    rows.push_back({"reached at", inputs_to_text(plan.fewest.values)});
    rows.push_back({"upper", concat(plan.fewest.bound.upper)});
    return concat(opening, "certifying ", target, " takes ", size_words(plan), ".\n",
                  power_words(plan),
                  options_.group ? "  assumes independent groups, on which the model was neither "
                                   "trained nor chosen\n"
                                 : assumptions_of(description),
                  aligned(rows));
  }

  [[nodiscard]] std::string size_words(const SamplePlan& plan) const {
    const bounds::Count samples = plan.fewest.samples.value();
    std::string size =
        samples == 1 && plan.counts == "rows" ? "1 row" : concat(samples, " ", plan.counts);
    if (!options_.group) return size;
    return concat(size, " (one for each ", harmless(*options_.group),
                  "), however many rows each has");
  }

  [[nodiscard]] static std::string power_words(const SamplePlan& plan) {
    if (!plan.power) return "  that many pass only if they give the inputs that are held fixed\n";
    return concat("  that many pass at least ", percent(*plan.power, 12),
                  " of the time (the power), if the expected value is the true one\n",
                  plan.steady_from > plan.fewest.samples
                      ? concat("  so does any number from ", plan.steady_from.value_or(0),
                               " up; some in between pass a little less often\n")
                      : "");
  }

  [[nodiscard]] std::string shortfall(const SamplePlan& plan) const {
    const Bound& bound = plan.fewest.bound;
    const std::string opening =
        concat("even with ", static_cast<double>(bounds::kMaxSamples), " rows, ");
    if (options_.expect)
      return concat(opening, "a true value of ", *options_.expect, " is not good enough");
    return concat(opening, "the bound ",
                  bound.status == Status::ok ? "only says that " + bound_words(plan.bound, bound)
                                             : "is vacuous");
  }

  PlanOptions options_;
};

}  // namespace

std::unique_ptr<Command> plan_command() { return std::make_unique<PlanCommand>(); }

}  // namespace riskcert::cli
