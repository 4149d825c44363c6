#include <numeric>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "riskcert/io.hpp"
#include "riskcert/plan.hpp"

namespace riskcert::cli {
namespace {

std::vector<double> read_losses(const std::string& path, Console& console) {
  const Table table =
      read_table(path, {.roles = {{Role::loss, "1"}}, .holds_answers = true}, console.control());
  if (table.file_columns != 1)
    fail(table.source, " has ", table.file_columns,
         " columns, but --losses takes one number a line");
  return numbers_in(table, Role::loss);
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
    for (const bounds::Input& input : bounds::inputs()) options.bind_input(input, values_);
    options.bind(option::losses, losses_);
  }

  Exit run(const Settings& settings, Console& console) override {
    if (!name_ && !values_.empty())
      fail("--", values_.begin()->first, " needs the NAME of a bound; riskcert bound lists them");
    if (!name_) return console.answer(list_bounds());
    return console.answer(
        bound_result(*name_, values_, settings.beta,
                     losses_ ? std::optional(read_losses(*losses_, console)) : std::nullopt));
  }

 private:
  std::optional<std::string> name_;
  std::optional<std::string> losses_;
  bounds::Values values_;
};

}  // namespace

std::unique_ptr<Command> bound_command() { return std::make_unique<BoundCommand>(); }

}  // namespace riskcert::cli
