#include <fmt/format.h>

#include "audit/subjects.hpp"
#include "cli/commands.hpp"
#include "cli/format.hpp"
#include "cli/study_request.hpp"

namespace riskcert::cli {
namespace {

std::vector<std::string> audit_row(std::string name, const Field& counts, std::string status) {
  const std::uint64_t trials = counts["trials"].count();
  const double rate =
      counts["false"].number() / static_cast<double>(std::max<std::uint64_t>(trials, 1));
  return {std::move(name),
          concat(trials),
          concat(counts["certificates"].count()),
          concat(counts["withheld"].count()),
          concat(counts["vacuous"].count()),
          concat(counts["undecided"].count()),
          concat(counts["false"].count()),
          fmt::format("{:.2f}%", 100 * rate),
          std::move(status)};
}

std::string audit_table(const Field& summary) {
  TextRows sound{{"", "trials", "certificates", "withheld", "vacuous", "undecided", "false", "rate",
                  "status"}};
  TextRows dependent;
  TextRows unsound;
  for (const Field& setting : summary["settings"].items()) {
    TextRows& of_sound = setting["name"].text().starts_with(kDependentFiles) ? dependent : sound;
    (setting["sound"].boolean() ? of_sound : unsound)
        .push_back(audit_row(setting["name"].text(), setting, setting["status"].text()));
  }
  if (sound.size() > 1) sound.push_back(audit_row("all of the above", summary["sound"], "-"));
  for (const TextRows& more : {dependent, unsound}) {
    if (!more.empty()) sound.emplace_back();
    sound.insert(sound.end(), more.begin(), more.end());
  }
  return aligned(sound);
}

std::string audit_text(const Field& summary) {
  std::string text = summary["passed"].boolean()
                         ? "The audit passed: no sound procedure fails significantly more often "
                           "than beta allows.\n"
                         : "The audit FAILED.\n";
  for (const std::string& problem : summary["problems"].texts())
    text += concat("  ", harmless(problem), "\n");
  const Field sound = summary["sound"];
  if (const std::uint64_t trials = sound["trials"].count(); trials > 0) {
    text +=
        fmt::format("  {} of {} sound files were withheld ({:.2f}%)\n", sound["withheld"].count(),
                    trials, 100 * sound["withheld"].number() / static_cast<double>(trials));
  }
  text += concat("  ", extent_text(summary), "; beta ", summary["options"]["beta"].number(),
                 ", seed ", summary["options"]["seed"].count(), "\n\n", audit_table(summary));
  const Field theorem = summary["theorem_1"];
  if (theorem["trials"].count() > 0) {
    text += fmt::format(
        "\n  Theorem 1: the risks of {} fully supported programs are at Kolmogorov distance {:.3f} "
        "from its beta distribution (p = {:.2g})\n",
        theorem["trials"].count(), theorem["distance"].number(), theorem["p_value"].number());
  }
  return text;
}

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
    request_.for_new_trials(
        options.option("--trials", "N", "For each setting (default: 100)", options_.trials));
    request_.for_new_trials(options.option(
        "--setting", "LIST", "Only the settings whose name holds one of these", options_.settings));
    request_.declare(options);
  }

  Exit run(const Settings& settings, Console& console) override {
    options_.beta = settings.beta;
    options_.seed = settings.seed;
    const json::value document =
        folder_ ? request_.reopen(*folder_, "audit") : request_.run(audit(options_), console);
    const Field summary(document, "the summary");
    settings.json ? console.print_json(document.as_object()) : console.print(audit_text(summary));
    return summary["passed"].boolean() ? Exit::answered : Exit::check_failed;
  }

 private:
  std::optional<std::string> folder_;
  AuditOptions options_;
  ExperimentRequest request_;
};

}  // namespace

std::unique_ptr<Command> audit_command() { return std::make_unique<AuditCommand>(); }

}  // namespace riskcert::cli
