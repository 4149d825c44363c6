#include <numeric>

#include "bounds/json.hpp"
#include "cli/bound_text.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/format.hpp"
#include "riskcert/io.hpp"
#include "table/roles.hpp"

namespace riskcert::cli {
namespace {

json::object bound_list_json() {
  json::array list;
  for (const bounds::Description& bound : bounds::table()) {
    list.push_back(json::object{
        {"bound", bound.name},
        {"source", bound.source},
        {"inputs",
         to_array(bound.reads_losses ? std::vector<std::string_view>{"losses"} : bound.inputs)},
        {"conditions", bound.conditions}});
  }
  return {{"bounds", list}};
}

std::string bound_list_text() {
  TextRows rows;
  for (const bounds::Description& bound : bounds::table()) {
    std::string inputs = bound.reads_losses ? "--losses FILE [--loss-max]" : "";
    for (const std::string_view input : bound.inputs) inputs += concat("--", input, " ");
    rows.push_back({});
    rows.push_back({std::string(bound.name), inputs});
    rows.push_back({"", concat("for ", bound.conditions)});
    rows.push_back({"", std::string(bound.source)});
  }
  return "Each bound, with the options it needs besides --beta:\n" + aligned(rows);
}

std::string bound_headline(const bounds::Description& description, const Bound& bound,
                           double beta) {
  if (bound.status == Status::ok || bound.lower.value_or(0) > 0) {
    return concat("With ", confidence(beta), " confidence, ", bound_words(description.name, bound),
                  ".\n");
  }
  return concat("The bound is vacuous: ",
                bound.reason.empty() ? "these inputs rule nothing out" : bound.reason, ".\n");
}

std::vector<double> read_losses(const std::string& path, Console& console) {
  const Table table =
      read_table(path, {.roles = {{Role::loss, "1"}}, .holds_answers = true}, console.control());
  if (table.file_columns != 1)
    fail(table.source, " has ", table.file_columns,
         " columns, but --losses takes one number a line");
  return numbers_of(table, table.roles.at(Role::loss), "loss");
}

class BoundCommand final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"bound", "Compute one bound from numbers alone, or list the bounds",
            "riskcert bound\n"
            "riskcert bound scenario-compression --samples 2000 --support 142\n"
            "riskcert bound hold-out --samples 1e6 --errors 0 --beta 1e-6 --json"};
  }

  void declare(OptionList& options) override {
    options.positional("NAME", "The bound; without it, list them and their inputs", name_);
    for (const bounds::Input& input : bounds::inputs()) declare_input(options, input, values_);
    options.option("--losses", "FILE",
                   "Independent losses, one number a line; - for standard input", losses_);
  }

  Exit run(const Settings& settings, Console& console) override {
    if (name_) {
      evaluate(*name_, settings, console);
    } else if (!values_.empty()) {
      fail("--", values_.begin()->first, " needs the NAME of a bound; riskcert bound lists them");
    } else if (settings.json) {
      console.print_json(bound_list_json());
    } else {
      console.print(bound_list_text());
    }
    return Exit::answered;
  }

 private:
  void evaluate(const std::string& name, const Settings& settings, Console& console) {
    const std::vector<double> losses =
        losses_ ? read_losses(*losses_, console) : std::vector<double>();
    const Bound bound = losses_ ? bounds::evaluate(name, losses, values_, settings.beta)
                                : bounds::evaluate(name, values_, settings.beta);
    if (losses_) {
      values_["samples"] = static_cast<double>(losses.size());
      values_["empirical"] =
          std::accumulate(losses.begin(), losses.end(), 0.0) / values_["samples"];
    }
    if (settings.json) {
      json::object result = to_json(name, bound);
      result["options"] = inputs_to_json(values_, settings.beta);
      console.print_json(result);
      return;
    }
    const bounds::Description& description = bounds::describe(name);
    TextRows rows{{},
                  {"bound", concat(name, " (", description.source, ")")},
                  {"inputs", concat(inputs_to_text(values_), ", beta = ", settings.beta)},
                  {"upper", concat(bound.upper)}};
    if (bound.lower) rows.push_back({"lower", concat(*bound.lower)});
    console.print(bound_headline(description, bound, settings.beta) + assumptions_of(description) +
                  aligned(rows));
  }

  std::optional<std::string> name_;
  std::optional<std::string> losses_;
  bounds::Values values_;
};

}  // namespace

std::unique_ptr<Command> bound_command() { return std::make_unique<BoundCommand>(); }

}  // namespace riskcert::cli
