#include "cli/commands.hpp"
#include "cli/study_request.hpp"

namespace riskcert::cli {
namespace {

class AuditCommand final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"audit", "Measure how often each certificate is false, on known distributions",
            "riskcert audit\n"
            "riskcert audit --beta 0.2 --trials 1000 -o audit\n"
            "riskcert audit --setting svr,unsound"};
  }

  void declare(OptionList& options) override {
    options.positional("DIR", "A folder of saved trials to summarise, instead of running any",
                       folder_);
    options.bind_all(options_);
    options.explain(option::setting, "Only the settings whose name holds one of these");
    request_.declare(options);
  }

  Exit run(const Settings& settings, Console& console) override {
    options_.beta = settings.beta;
    options_.seed = settings.seed;
    return console.answer(folder_ ? request_.reopen(*folder_, "audit")
                                  : request_.run(audit(options_), console));
  }

 private:
  std::optional<std::string> folder_;
  AuditOptions options_;
  ExperimentRequest request_;
};

}  // namespace

std::unique_ptr<Command> audit_command() { return std::make_unique<AuditCommand>(); }

}  // namespace riskcert::cli
