#include "cli/commands.hpp"
#include "cli/svm_request.hpp"

namespace riskcert::cli {
namespace {

Options single_candidate(const Search& search) {
  Options options = search.options;
  for_each_option(options, [&](const OptionSpec& spec, auto& value, auto... list) {
    [[maybe_unused]] const auto take = [&](const auto& values) {
      if (values.size() > 1) {
        fail(spec, " has ", values.size(),
             " values, and certify takes one; riskcert select chooses among several");
      }
      if (!values.empty()) value = values.front();
    };
    (take(search.*list), ...);
  });
  return options;
}

class CertifyCommand final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"certify", "Train a model, and certify how often it will fail",
            "riskcert certify data.csv -C 10 -o model.json\n"
            "riskcert certify data.csv --method pick-to-learn --per-class\n"
            "riskcert certify prices.csv --model svr --target price --nu 0.05"};
  }

  void declare(OptionList& options) override { request_.declare(options, false); }

  Exit run(const Settings& settings, Console& console) override {
    const Table table = request_.read(settings, console);
    const Options options = single_candidate(request_.search);
    if (request_.files.test) check_test(table, *request_.files.test, options, console.control());
    return request_.deliver(certify(table, options, console.control()), table, console);
  }

 private:
  SvmRequest request_;
};

}  // namespace

std::unique_ptr<Command> certify_command() { return std::make_unique<CertifyCommand>(); }

}  // namespace riskcert::cli
