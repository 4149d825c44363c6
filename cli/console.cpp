#include "cli/console.hpp"

#include <cerrno>
#include <cstdio>
#include <system_error>

#include <unistd.h>

#include "cli/format.hpp"
#include "cli/interrupt.hpp"

namespace riskcert::cli {
namespace {

bool write_to(std::FILE* stream, std::string_view text) {
  return std::fwrite(text.data(), 1, text.size(), stream) == text.size() &&
         std::fflush(stream) == 0;
}

std::string json_document(const json::object& result) { return to_document(result) + "\n"; }

std::string error_document(std::string_view message) {
  return json_document({{"error", harmless(message)}});
}

std::string error_line(std::string_view message) {
  return concat("riskcert: ", harmless(message), "\n");
}

bool has_terminal() { return isatty(STDERR_FILENO) == 1; }

}  // namespace

Console::Console(const Settings& settings) : settings_(settings), progress_(has_terminal()) {
  const Interrupted interrupted;
  handle_interrupts(settings.json ? error_document(interrupted.what()) : "",
                    concat(has_terminal() ? "\n" : "", error_line(interrupted.what())));
}

Control Console::control() {
  const auto show = [this](std::string_view stage, double share) {
    if (!settings_.quiet) write_to(stderr, progress_.update(stage, share, clock_.seconds()));
  };
  return {.threads = settings_.threads, .should_stop = was_interrupted, .progress = show};
}

void Console::print(std::string_view text) {
  check_interrupt();
  write_to(stderr, progress_.clear());
  if (!write_to(stdout, text)) {
    fail("cannot write to standard output: ", std::generic_category().message(errno));
  }
}

void Console::print_json(const json::object& result) { print(json_document(result)); }

void Console::warn(std::string_view message) {
  if (settings_.quiet) return;
  write_to(stderr, concat(progress_.clear(), "warning: ", harmless(message), "\n"));
}

void Console::report_error(std::string_view message) {
  write_to(stderr, progress_.clear() + error_line(message));
  if (settings_.json) write_to(stdout, error_document(message));
}

}  // namespace riskcert::cli
