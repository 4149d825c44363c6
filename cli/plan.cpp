#include "cli/bound_text.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/format.hpp"

namespace riskcert::cli {
namespace {

class PlanCommand final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"plan", "Find the fewest rows at which a bound reaches a risk",
            "riskcert plan hold-out --risk 0.01 --errors 0\n"
            "riskcert plan scenario-compression --risk 0.1 --support-share 0.07"};
  }

  void declare(Options& options) override {
    options.positional("NAME", "The bound; riskcert bound lists them", name_);
    options.option("--risk", "E", "The value to reach, such as 0.05", risk_).is_required = true;
    options.option(
        "--group", "NAME",
        "Count groups, such as patient, instead of rows; --error-rate is then their mean loss",
        group_);
    for (const bounds::Input& input : bounds::inputs()) {
      if (input.name != "samples") declare_input(options, input, fixed_);
      if (input.share_name.empty()) continue;
      const std::string meaning = concat("In place of --", input.name, ": its share of the rows");
      declare_input(options, {input.share_name, meaning}, fixed_);
    }
  }

  Exit run(const Settings& settings, Console& console) override {
    if (group_ && name_ != "hold-out")
      fail("with --group, only hold-out applies: the other bounds need independent rows");
    const bounds::Plan plan = bounds::plan(name_, risk_, fixed_, settings.beta);
    if (settings.json) {
      console.print_json(as_json(plan, settings.beta));
    } else {
      console.print(as_text(plan, settings.beta));
    }
    return Exit::answered;
  }

 private:
  [[nodiscard]] json::object as_json(const bounds::Plan& plan, double beta) const {
    json::object result{{"bound", name_},   {"status", plan.samples ? "ok" : "unreachable"},
                        {"risk", risk_},    {"samples", nullptr},
                        {"upper", nullptr}, {"fixed", inputs_to_json(fixed_, beta)}};
    if (group_) result["group"] = *group_;
    if (plan.samples) {
      result["samples"] = *plan.samples;
      result["upper"] = plan.bound.upper;
      result["inputs"] = inputs_to_json(plan.values, beta);
    } else {
      result["reason"] = shortfall(plan);
    }
    return result;
  }

  [[nodiscard]] std::string as_text(const bounds::Plan& plan, double beta) const {
    const bounds::Description& description = bounds::describe(name_);
    const std::string target = description.is_probability ? "a risk of " + percent(risk_, 12)
                                                          : concat("a mean loss of ", risk_);
    TextRows rows{{},
                  {"bound", concat(name_, " (", description.source, ")")},
                  {"held fixed", concat(inputs_to_text(fixed_), ", beta = ", beta)}};
    if (!plan.samples) {
      return concat("With ", confidence(beta), " confidence, ", target,
                    " is unreachable: ", shortfall(plan), ".\n", aligned(rows));
    }
    rows.push_back({"reached at", inputs_to_text(plan.values)});
    rows.push_back({"upper", concat(plan.bound.upper)});
    return concat("With ", confidence(beta), " confidence, certifying ", target, " takes ",
                  count_of(*plan.samples, group_ ? "group" : "row"),
                  group_ ? concat(" (one for each ", harmless(*group_),
                                  "), however many rows each has.\n  assumes independent groups, "
                                  "on which the model was neither trained nor chosen\n")
                         : ".\n" + assumptions_of(description),
                  aligned(rows));
  }

  [[nodiscard]] std::string shortfall(const bounds::Plan& plan) const {
    return concat("even with ", static_cast<double>(bounds::kMaxSamples), " rows, the bound ",
                  plan.bound.status == Status::ok
                      ? "only says that " + bound_words(name_, plan.bound)
                      : "is vacuous");
  }

  std::string name_;
  std::optional<std::string> group_;
  double risk_ = 0;
  bounds::Values fixed_;
};

}  // namespace

std::unique_ptr<Command> plan_command() { return std::make_unique<PlanCommand>(); }

}  // namespace riskcert::cli
