// What `study` and `audit` share: where the trials go, and which of them to run.
#pragma once

#include <string>
#include <vector>

#include "cli/console.hpp"
#include "riskcert/study.hpp"

namespace riskcert::cli {

struct ExperimentRequest {
  /// Declares -o, --shard and --merge.
  void declare(OptionList& options);

  /// Marks an option that saved trials could only ignore, so that `reopen` refuses it.
  void for_new_trials(Option& option);

  /// The summary of a run. An interrupted one says how to go on.
  [[nodiscard]] json::value run(const Experiment& experiment, Console& console) const;
  /// The summary of the folder that `command` wrote, together with those of --merge.
  [[nodiscard]] json::value reopen(const std::string& folder, std::string_view command) const;

  std::string output;
  Shard shard;
  std::vector<std::string> merged;
  std::string given_for_new_trials;
};

bool holds_experiment(const std::string& folder);

/// "5000 trials", or how many of them are finished.
std::string extent_text(const Field& summary);

}  // namespace riskcert::cli
