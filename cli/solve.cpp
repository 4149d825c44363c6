#include <algorithm>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/reading.hpp"
#include "riskcert/files.hpp"
#include "riskcert/io.hpp"
#include "riskcert/program.hpp"

namespace riskcert::cli {
namespace {

class SolveCommand final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"solve", "Solve a scenario program, and certify the decision",
            "riskcert solve reserve.json scenarios.csv\n"
            "riskcert solve reserve.json scenarios.csv --risk 0.05\n"
            "riskcert solve portfolio.json returns.csv --penalty 0.005,0.02,0.1 --test later.csv\n"
            "riskcert solve reserve.json scenarios.csv --discard 50 --json"};
  }

  void declare(OptionList& options) override {
    options.positional("PROGRAM", "A linear or convex quadratic program, as JSON", program_);
    options.positional("SCENARIOS", "A table with named columns, one scenario a row", scenarios_);
    options.bind_all(options_);
    options.remove(option::block);
    options.remove(option::tolerance);
    options.custom("--tolerance", "X",
                   "A constraint may fail by this much (default 1e-7, or scaled to unusual units)",
                   [this](std::string_view text) {
                     options_.tolerance = read_number("--tolerance", text);
                     options_.is_tolerance_given = true;
                   });
    options.explain(option::require,
                    "Exit with 1 unless the certificate shows this, such as 'error<=0.05'");
    options.explain(option::method, "pick-to-learn (default), scenario or hold-out");
    options.explain(option::pilot,
                    "Scenarios that start the solver and are not certified (default 0.2; 0.5 for "
                    "hold-out; by size under --risk and --small-sample)");
    options.explain(option::small_sample,
                    "Choose the pilot and the bound by size: usually tighter, with up to about "
                    "1,000 scenarios");
    options.explain(option::risk,
                    "Find the cheapest decision whose risk is at most this, such as 0.05; several "
                    "values give a curve");
    options.explain(option::time_limit, "Start no solve after this; the certificate stays true");
    options.option("--test", "FILE", "Other scenarios, on which to count violations", test_);
    declare_layout(options, reading_);
  }

  Exit run(const Settings& settings, Console& console) override {
    settings.apply_to(options_.protocol);
    const Program program = Program::parse(read_file(program_), program_);
    reading_.numeric = program.columns();
    const Table scenarios = read_scenarios(scenarios_, console);
    reading_.earlier_form = scenarios.form;
    const std::optional<Table> test =
        test_ ? std::optional(read_scenarios(*test_, console)) : std::nullopt;
    // Its missing columns and cells are refused now, not after a long solve.
    if (test) violations(program, std::vector<double>(program.variables().size()), *test);
    console.limit_time(options_.time_limit);
    const ProgramResult result = solve(program, scenarios, options_, console.control());
    return console.answer(test ? with_test(result, program, *test) : result);
  }

 private:
  Table read_scenarios(const std::string& path, Console& console) const {
    Table table = read_table(path, reading_, console.control());
    for (const std::string& warning : table.warnings) console.warn(warning);
    return table;
  }

  std::string program_;
  std::string scenarios_;
  std::optional<std::string> test_;
  ReadOptions reading_{.target = "none", .header = true};
  SolveOptions options_;
};

}  // namespace

std::unique_ptr<Command> solve_command() { return std::make_unique<SolveCommand>(); }

}  // namespace riskcert::cli
