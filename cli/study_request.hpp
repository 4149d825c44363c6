// What `study` and `audit` share: where the trials go, and which of them to run.
#pragma once

#include <string>
#include <vector>

#include "cli/console.hpp"
#include "riskcert/study.hpp"

namespace riskcert::cli {

struct ExperimentRequest {
  /// Declares -o, --shard and --merge. Saved trials could only ignore the options that came after
  /// the folder, so `reopen` refuses those.
  void declare(OptionList& options);

  /// The summary of a run. An interrupted one says how to go on.
  [[nodiscard]] Result run(const Experiment& experiment, Console& console) const;
  /// The summary of the folder that `command` wrote, together with those of --merge.
  [[nodiscard]] Result reopen(const std::string& folder, std::string_view command) const;

  std::string output;
  Shard shard;
  std::vector<std::string> merged;
  std::string given_for_new_trials;
};

}  // namespace riskcert::cli
