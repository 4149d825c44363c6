// An experiment on disk: experiment.json, trials.csv, summary.json, and journals of the trials that
// trials.csv may not hold yet. Each writer has its own journal, so none needs a lock.
#pragma once

#include <filesystem>
#include <fstream>
#include <mutex>
#include <string>

#include "trials/design.hpp"

namespace riskcert {

/// The first line of a journal, which ties it to its experiment, whatever the number of trials.
std::string signature_of(const Description& description);

class Folder {
 public:
  /// Opens a stored experiment.
  explicit Folder(const std::string& path);
  /// Creates the folder, or checks that it holds this experiment.
  Folder(const std::string& path, Description description);

  [[nodiscard]] const Description& description() const { return description_; }
  [[nodiscard]] Records read() const;
  /// The path of a journal that does not exist yet.
  [[nodiscard]] std::string new_journal() const;

  enum class Journals : std::uint8_t { keep, remove_if_complete };
  /// Writes trials.csv and summary.json, and returns the latter.
  [[nodiscard]] std::string publish(Journals journals) const;

 private:
  [[nodiscard]] std::string file(std::string_view name) const { return (path_ / name).string(); }
  [[nodiscard]] std::vector<std::string> journal_files() const;

  std::filesystem::path path_;
  Description description_;
};

/// Appends lines from any thread. Each reaches the system at once, so a killed run keeps it.
class Journal {
 public:
  explicit Journal(const Folder& folder);
  void append(std::string_view line);

 private:
  std::string path_;
  std::ofstream stream_;
  std::mutex mutex_;
};

}  // namespace riskcert
