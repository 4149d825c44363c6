#include "certify/model_state.hpp"
#include "claims/json.hpp"
#include "cli/commands.hpp"
#include "cli/format.hpp"
#include "cli/reading.hpp"
#include "riskcert/model.hpp"

namespace riskcert::cli {
namespace {

std::string verification_text(const Verification& verification, const Certificate& certificate) {
  TextRows rows{{}};
  for (const std::string& line : verification.problems) rows.push_back({"problem", line});
  for (const std::string& line : verification.checked) rows.push_back({"checked", line});
  const std::string verdict = concat(verdict_of(verification), "\n");
  if (!verification.holds()) return verdict + aligned(rows);
  for (const std::string& line : verification.unchecked) rows.push_back({"cannot check", line});
  return verdict + statement_text(statement_of(certificate)) + aligned(rows);
}

class VerifyCommand final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"verify", "Recompute a certificate from its training data; exit 1 if it does not hold",
            "riskcert verify model.json data.csv"};
  }

  void declare(Options& options) override {
    options.positional("MODEL", "A file saved by certify or select", model_);
    options.positional("DATA", "The file that it was trained on", data_);
    options.option("--target", "COLUMN", "The target, if it is not where or as the model knows it",
                   reading_.target);
    declare_layout(options, reading_);
  }

  Exit run(const Settings& settings, Console& console) override {
    const Model model = Model::load(model_, Model::Edits::allow);
    const Verification verification =
        verify(model, read_like(data_, reading_, model.schema(), console), console.control());
    if (settings.json) {
      json::object result{{"command", "verify"},
                          {"holds", verification.holds()},
                          {"partial", verification.is_partial},
                          {"other_data", verification.is_other_data},
                          {"verdict", verdict_of(verification)},
                          {"problems", to_array(verification.problems)},
                          {"checked", to_array(verification.checked)},
                          {"unchecked", to_array(verification.unchecked)},
                          {"certificate", to_json(model.certificate())}};
      if (verification.holds())
        result["model"] = model.state().predictor->describe(model.classes());
      console.print_json(result);
    } else {
      console.print(verification_text(verification, model.certificate()));
    }
    return verification.holds() ? Exit::answered : Exit::check_failed;
  }

 private:
  std::string model_;
  std::string data_;
  ReadOptions reading_;
};

}  // namespace

std::unique_ptr<Command> verify_command() { return std::make_unique<VerifyCommand>(); }

}  // namespace riskcert::cli
