#pragma once

#include <optional>
#include <string>

#include "cli/console.hpp"
#include "cli/options.hpp"
#include "riskcert/io.hpp"
#include "riskcert/model.hpp"

namespace riskcert::cli {

/// DATA, -o and --test, as fit, certify and select take them.
struct TrainingFiles {
  void declare(OptionList& options);
  /// Reads DATA and any test file, once the paths are known to do.
  Table read(Console& console);
  /// Runs any test, and saves the model. A test that throws loses no model.
  [[nodiscard]] Model finish(const Model& trained, Console& console) const;

  std::string data;
  std::optional<std::string> output;
  std::optional<std::string> test_path;
  ReadOptions reading;
  std::optional<Table> test;
};

}  // namespace riskcert::cli
