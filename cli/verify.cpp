#include "assess/assess.hpp"
#include "claims/json.hpp"
#include "cli/commands.hpp"
#include "cli/format.hpp"
#include "cli/reading.hpp"
#include "core/files.hpp"
#include "riskcert/model.hpp"
#include "saved/saved.hpp"
#include "table/roles.hpp"
#include "table/schema.hpp"

namespace riskcert::cli {
namespace {

std::string verification_text(const Verification& verification, const Certificate& certificate,
                              const std::vector<Requirement>& requirements, const Rule& rule) {
  TextRows rows{{}};
  // The verdict names a contradiction.
  for (const std::string& line :
       std::span(verification.problems).subspan(verification.is_contradicted ? 1 : 0))
    rows.push_back({"problem", line});
  for (const std::string& line : verification.checked) rows.push_back({"checked", line});
  const std::string verdict = concat(harmless(verdict_of(verification)), "\n");
  if (!verification.holds()) return verdict + aligned(rows);
  for (const std::string& line : verification.unchecked) rows.push_back({"cannot check", line});
  return verdict + verdicts_text({certificate, requirements, rule}) + aligned(rows);
}

class VerifyCommand final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"verify", "Recompute a certificate from its data; exit 1 unless it holds",
            "riskcert verify model.json data.csv\nriskcert verify assessment.json scores.csv"};
  }

  void declare(OptionList& options) override {
    options.positional("MODEL", "A saved model, or the JSON result of assess", model_);
    options.positional("DATA", "The file that it was trained or assessed on", data_);
    options.option("--target", "COLUMN", "The target, if it is not where or as the model knows it",
                   reading_.target);
    options.option("--model", "FILE", "For a result of assess: the model that was assessed",
                   assessed_);
    options.bind(option::independent, is_independent_);
    declare_roles(options, reading_, {Role::group, Role::time, Role::subgroup});
    declare_layout(options, reading_);
  }

  Exit run(const Settings& settings, Console& console) override {
    const std::string text = read_file(model_);
    const json::value document = parse_json(text, model_);
    const Field file(document, model_);
    const bool is_assessment =
        !file.find("format") && file.find("command") && file["command"].value() == "assess";
    if (assessed_ && !is_assessment)
      fail("--model goes with a result of assess, and ", model_, " is none");
    const Verification verification =
        is_assessment ? check_assessment(text, file, console) : check_model(text, file, console);
    const Certificate certificate = certificate_in(file);
    if (!settings.json) {
      console.print(
          verification_text(verification, certificate, requirements_in(file), rule_in(file)));
      return exit_for(verification.holds());
    }
    json::object result{{"command", "verify"},
                        {"holds", verification.holds()},
                        {"partial", verification.is_partial},
                        {"other_data", verification.is_other_data},
                        {"contradicted", verification.is_contradicted},
                        {"verdict", verdict_of(verification)},
                        {"problems", to_array(verification.problems)},
                        {"checked", to_array(verification.checked)},
                        {"unchecked", to_array(verification.unchecked)}};
    add_certificate(certificate, result);
    console.print_json(result);
    return exit_for(verification.holds());
  }

 private:
  [[nodiscard]] Independence independence() const {
    return is_independent_ ? Independence::asserted : Independence::check;
  }

  void read_as(const FileForm& certified) {
    reading_.earlier_form = certified;
    reading_.skip_unlabelled = certified.skips_unlabelled;
  }

  Verification check_model(const std::string& text, const Field& file, Console& console) {
    const Model model = Model::deserialize(text, model_, Model::Edits::allow);
    for (const auto& role : model.schema().roles) reading_.roles.insert(role);
    read_as(model.state().base ? form_in(file["data"]) : model.schema().form);
    return verify(model, read_like(data_, reading_, model.schema(), console), console.control(),
                  independence());
  }

  Verification check_assessment(const std::string& text, const Field& file, Console& console) {
    const Field columns = file["data"]["columns"];
    read_as(form_in(file["data"]));
    reading_.roles.merge(roles_from_json(columns));
    if (file.find("model_digest") && !assessed_)
      fail(model_, " is an assessment of a saved model; name that with --model");
    const std::optional<Model> model =
        assessed_ ? std::optional(Model::load(*assessed_)) : std::nullopt;
    if (model) reading_.like = model->schema();
    reading_.holds_answers = !model;
    if (reading_.target.empty() && columns.find("target"))
      reading_.target = columns["target"].text();
    return verify_assessment(text, read_table(data_, reading_, console.control()),
                             model ? &*model : nullptr, console.control(), independence());
  }

  std::optional<std::string> assessed_;
  std::string model_;
  std::string data_;
  ReadOptions reading_;
  bool is_independent_ = false;
};

}  // namespace

std::unique_ptr<Command> verify_command() { return std::make_unique<VerifyCommand>(); }

}  // namespace riskcert::cli
