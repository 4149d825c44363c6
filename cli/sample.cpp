#include "riskcert/sample.hpp"

#include <utility>

#include "cli/commands.hpp"
#include "cli/console.hpp"

namespace riskcert::cli {
namespace {

void print_csv(const Table& table, Console& console) {
  std::string text;
  for (const Column& column : table.columns) text += concat(text.empty() ? "" : ",", column.name);
  text += table.target ? concat(",", table.target->column.name, "\n") : "\n";
  for (std::size_t i = 0; i < table.cells.rows(); ++i) {
    for (const double value : table.cells.row(i).values) text += concat(value + 0.0, ",");
    text += table.target ? concat(table.target->cells[i] + 0.0, ",") : "";
    text.back() = '\n';
    if (text.size() > 65536) console.print(std::exchange(text, {}));
  }
  console.print(text);
}

class SampleCommand final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"sample", "Print rows from a built-in distribution as CSV, or list the distributions",
            "riskcert sample\n"
            "riskcert sample rings --rows 2000 --seed 1 > data.csv"};
  }

  void declare(OptionList& options) override {
    options.positional("NAME", "The distribution; without it, list them", name_);
    options.bind(option::rows, rows_);
  }

  Exit run(const Settings& settings, Console& console) override {
    if (!name_) return console.answer(list_distributions());
    if (settings.json || settings.markdown)
      fail("a sample is printed as CSV only, so leave out ",
           settings.json ? "--json" : "--markdown");
    print_csv(sample(*name_, rows_, settings.seed), console);
    return Exit::answered;
  }

 private:
  std::optional<std::string> name_;
  std::size_t rows_ = 1000;
};

}  // namespace

std::unique_ptr<Command> sample_command() { return std::make_unique<SampleCommand>(); }

}  // namespace riskcert::cli
