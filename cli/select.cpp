#include <set>

#include "cli/commands.hpp"
#include "cli/series.hpp"
#include "cli/training.hpp"
#include "svm_search/grid.hpp"

namespace riskcert::cli {
namespace {

class SelectCommand final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"select", "Choose among models, and certify the choice",
            "riskcert select data.csv -o model.json\n"
            "riskcert select data.csv --method pick-to-learn --kernel rbf,linear -C 1,10,100\n"
            "riskcert select curve.csv --family polynomial --criterion vc"};
  }

  void declare(OptionList& options) override {
    request_.declare(options, true);
    options.bind(option::exhaustive, request_.search.exhaustive);
    const std::set<std::string> shared{
        "DATA",     "--pilot",           "--test",       "--folds",     "--target",
        "--ignore", "--categorical",     "--header",     "--delimiter", "--decimal",
        "--method", "--skip-unlabelled", "--independent"};
    for (Option& option : options.all()) {
      if (!shared.contains(option.names)) note_use(option, model_option_);
    }
    options.bind(option::criterion, criterion_);
    series_.declare(options);
  }

  Exit run(const Settings& settings, Console& console) override {
    if (series_.is_requested()) return run_series(settings, console);
    if (criterion_) parse(*criterion_, request_.search.criterion.emplace());
    const Table table = request_.read(settings, console);
    request_.load_test(table, job_of(request_.search.options.model.kind), console);
    request_.check_test_cells(table, console, [&](const Split& split) {
      return may_have_pilot(table, split, request_.search);
    });
    return request_.deliver(select(table, request_.search, console.control()), table, settings,
                            console);
  }

 private:
  Exit run_series(const Settings& settings, Console& console) {
    if (!model_option_.empty()) fail("--family does not take ", model_option_);
    const std::vector<Method>& methods = request_.search.methods;
    if (!methods.empty() && methods != std::vector{Method::hold_out})
      fail("--family does not take --method, but for --method hold-out");
    const Table table = request_.read(settings, console);
    request_.load_test(table, Job::enclose, console);
    return series_.run(table, request_.test_table, criterion_, request_.folds,
                       request_.search.options.protocol, !methods.empty(), settings, console);
  }

  TrainingRequest request_;
  std::optional<std::string> criterion_;
  SeriesSelection series_;
  /// An option that was given, and that a series has no use for.
  std::string model_option_;
};

}  // namespace

std::unique_ptr<Command> select_command() { return std::make_unique<SelectCommand>(); }

}  // namespace riskcert::cli
