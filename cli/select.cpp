#include <set>

#include "cli/commands.hpp"
#include "cli/svm_request.hpp"
#include "riskcert/series.hpp"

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
    std::set<std::string> shared{"DATA",
                                 "--test",
                                 "--folds",
                                 "--target",
                                 "--ignore",
                                 "--categorical",
                                 "--header",
                                 "--delimiter",
                                 "--decimal",
                                 "--method",
                                 "--skip-unlabelled",
                                 "--group",
                                 "--time",
                                 "--by",
                                 "--quote",
                                 "--encoding",
                                 "--sheet",
                                 "--missing",
                                 "--case",
                                 "--where",
                                 "--date-format",
                                 "--allow-shift"};
    for_each_option(series_.claims, [&](const OptionSpec& spec, const auto& /*value*/) {
      shared.insert(flag_of(spec("")));
    });
    for (Option& option : options.all()) {
      if (!shared.contains(option.names)) note_use(option, model_option_);
    }
    options.bind(option::criterion, criterion_);
    const std::size_t first = options.all().size();
    options.bind(option::family, family_);
    options.bind_all(series_);
    for (Option& option : std::span(options.all()).subspan(first)) note_use(option, series_option_);
  }

  Exit run(const Settings& settings, Console& console) override {
    if (!series_option_.empty()) return run_series(settings, console);
    if (criterion_) parse(*criterion_, request_.search.criterion.emplace());
    const Table table = request_.read(settings, console);
    if (request_.files.test)
      check_test(table, *request_.files.test, request_.search, console.control());
    return request_.deliver(select(table, request_.search, console.control()), table, console);
  }

 private:
  Exit run_series(const Settings& settings, Console& console) {
    if (!family_) fail(series_option_, " needs --family polynomial or --family trigonometric");
    if (!model_option_.empty()) fail("--family does not take ", model_option_);
    const std::vector<Method>& methods = request_.search.methods;
    if (methods.size() > 1) fail("--family takes one --method, hold-out");
    series_.family = *family_;
    if (criterion_) parse(*criterion_, series_.criterion);
    series_.folds = request_.folds;
    const Table table = request_.read(settings, console);
    series_.claims = request_.search.options.claims;
    if (!methods.empty()) series_.claims.protocol.method = methods.front();
    const series::Selection selection = series::select(table, series_, console.control());
    return console.answer(request_.files.test ? with_test(selection, *request_.files.test)
                                              : selection);
  }

  SvmRequest request_;
  std::optional<std::string> criterion_;
  std::optional<series::Family> family_;
  series::Options series_;
  /// An option that was given and that only a model has a use for, and one that only a series has.
  std::string model_option_;
  std::string series_option_;
};

}  // namespace

std::unique_ptr<Command> select_command() { return std::make_unique<SelectCommand>(); }

}  // namespace riskcert::cli
