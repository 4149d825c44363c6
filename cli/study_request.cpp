#include "cli/study_request.hpp"

#include <filesystem>

namespace riskcert::cli {

void ExperimentRequest::declare(OptionList& options) {
  for (Option& option : std::span(options.all()).subspan(1)) note_use(option, given_for_new_trials);
  options.option("-o,--output", "DIR", "Save the trials here, and resume from those it holds",
                 output);
  note_use(options.custom(option::shard,
                          [this](std::string_view text) {
                            const std::size_t slash = text.find('/');
                            if (slash == std::string_view::npos)
                              fail("--shard is \"", text, "\", but must look like 2/10");
                            read_into(shard.index, "--shard", text.substr(0, slash));
                            read_into(shard.count, "--shard", text.substr(slash + 1));
                          }),
           given_for_new_trials);
  options.repeatable("--merge", "DIR", "Add this folder's trials to the saved ones; needs -o",
                     merged);
}

Result ExperimentRequest::run(const Experiment& experiment, Console& console) const {
  if (!merged.empty()) fail("--merge adds to saved trials, so name a folder that -o wrote");
  if (shard.count > 1 && output.empty()) fail("--shard needs -o, or its trials would be lost");
  try {
    return Result::parse(experiment.run(output, shard, console.control()), "the summary");
  } catch (const Interrupted&) {
    if (!output.empty()) console.warn("the finished trials are saved; the same command resumes");
    throw;
  }
}

Result ExperimentRequest::reopen(const std::string& folder, std::string_view command) const {
  if (!given_for_new_trials.empty()) {
    fail(folder, " holds saved trials, to which ", given_for_new_trials,
         " does not apply; to add to them, repeat the command that made them");
  }
  if (!merged.empty() && output.empty()) fail("--merge needs -o, the folder for all the trials");
  const std::string summary = summarise_experiment(folder);
  if (const std::string owner = experiment_in(folder).value(); owner != command)
    fail(folder, " was written by riskcert ", owner);
  if (output.empty()) return Result::parse(summary, "the summary");
  std::vector<std::string> folders{folder};
  folders.insert(folders.end(), merged.begin(), merged.end());
  return Result::parse(merge_experiments(folders, output), "the summary");
}

}  // namespace riskcert::cli
