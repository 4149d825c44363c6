// What `certify` and `select` share: their options, and what they do with the model.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cli/console.hpp"
#include "cli/training_files.hpp"
#include "riskcert/io.hpp"
#include "riskcert/select.hpp"

namespace riskcert::cli {

struct SvmRequest {
  /// Every model option is read as a list, which `certify` then allows one item.
  void declare(OptionList& options, bool takes_lists);

  /// Completes `search`, and checks early what would otherwise fail after a long fit.
  Table read(const Settings& settings, Console& console);

  /// Tests the model, saves it, and prints the result.
  Exit deliver(const Model& trained, const Table& table, Console& console) const;

  TrainingFiles files;
  Search search;
  std::vector<std::string> class_weights;
  std::vector<Resampling> estimates;
  std::optional<std::size_t> folds;
};

}  // namespace riskcert::cli
