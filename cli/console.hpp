#pragma once

#include <string>
#include <string_view>

#include "cli/command.hpp"
#include "cli/progress.hpp"
#include "core/context.hpp"
#include "core/json.hpp"
#include "riskcert/control.hpp"

namespace riskcert::cli {

/// All that a command says: results to standard output, the rest to standard error.
class Console {
 public:
  /// Takes over Ctrl-C. `settings` must outlive the console.
  explicit Console(const Settings& settings);

  /// The threads, Ctrl-C and progress bar of a library call.
  [[nodiscard]] Control control();

  /// Tells the progress bar of a time limit that starts now.
  void limit_time(std::optional<double> seconds) {
    if (seconds) progress_.end_by(clock_.seconds() + *seconds);
  }

  /// Prints `text` as it is, so pass users' words through `harmless`. Each call is one write,
  /// which throws `Error` if it fails.
  void print(std::string_view text);
  /// Prints `result`, led by its "schema_version".
  void print_json(const json::object& result);

  void warn(std::string_view message);
  /// Also prints {"schema_version", "error"} under --json.
  void report_error(std::string_view message);

 private:
  const Settings& settings_;
  Stopwatch clock_;
  Progress progress_;
};

}  // namespace riskcert::cli
