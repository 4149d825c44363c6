#include "cli/study_request.hpp"

#include <filesystem>

namespace riskcert::cli {

void ExperimentRequest::declare(OptionList& options) {
  options.option("-o,--output", "DIR", "Save the trials here, and resume from those it holds",
                 output);
  for_new_trials(options.custom("--shard", "I/N", "Run only part I of N, counted from 1",
                                [this](std::string_view text) {
                                  const std::size_t slash = text.find('/');
                                  if (slash == std::string_view::npos)
                                    fail("--shard is \"", text, "\", but must look like 2/10");
                                  read_into(shard.index, "--shard", text.substr(0, slash));
                                  read_into(shard.count, "--shard", text.substr(slash + 1));
                                }));
  options.repeatable("--merge", "DIR", "Add this folder's trials to the saved ones; needs -o",
                     merged);
}

void ExperimentRequest::for_new_trials(Option& option) { note_use(option, given_for_new_trials); }

json::value ExperimentRequest::run(const Experiment& experiment, Console& console) const {
  if (!merged.empty()) fail("--merge adds to saved trials, so name a folder that -o wrote");
  if (shard.count > 1 && output.empty()) fail("--shard needs -o, or its trials would be lost");
  try {
    return parse_json(experiment.run(output, shard, console.control()), "the summary");
  } catch (const Interrupted&) {
    if (!output.empty()) console.warn("the finished trials are saved; the same command resumes");
    throw;
  }
}

json::value ExperimentRequest::reopen(const std::string& folder, std::string_view command) const {
  if (!given_for_new_trials.empty()) {
    fail(folder, " holds saved trials, to which ", given_for_new_trials,
         " does not apply; to add to them, repeat the command that made them");
  }
  if (!merged.empty() && output.empty()) fail("--merge needs -o, the folder for all the trials");
  json::value summary = parse_json(summarise_experiment(folder), "the summary");
  const std::string owner = Field(summary, folder)["command"].text();
  if (owner != command) fail(folder, " was written by riskcert ", owner);
  if (output.empty()) return summary;
  std::vector<std::string> folders{folder};
  folders.insert(folders.end(), merged.begin(), merged.end());
  return parse_json(merge_experiments(folders, output), "the summary");
}

bool holds_experiment(const std::string& folder) {
  std::error_code ignored;
  return std::filesystem::exists(std::filesystem::path(folder) / "experiment.json", ignored);
}

std::string extent_text(const Field& summary) {
  std::string planned = concat(summary["planned_trials"].count(), " trials");
  if (summary["complete"].boolean()) return planned;
  return concat("INCOMPLETE: ", summary["finished_trials"].count(), " of ", planned);
}

}  // namespace riskcert::cli
