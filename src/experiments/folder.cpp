#include "experiments/folder.hpp"

#include <algorithm>
#include <random>

#include "core/digest.hpp"
#include "riskcert/files.hpp"
#include "riskcert/option_records.hpp"

namespace riskcert {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kFolderVersion = 1;
constexpr std::string_view kFolderFormat = "riskcert-experiment";
constexpr std::string_view kDescriptionFile = "experiment.json";
constexpr std::string_view kTrialsFile = "trials.csv";

json::object stored_form(const Description& description) {
  return {{"format", kFolderFormat},
          {"version", kFolderVersion},
          {"command", description.command},
          {"trials", description.trials},
          {"settings", to_array(description.settings)},
          {"options", description.options},
          {"data", description.data}};
}

Description read_description(const std::string& path) {
  const json::value document = parse_json(read_file(path), path);
  const Field stored(document, path);
  if (stored["format"].text() != kFolderFormat) stored["format"].reject("is not an experiment's");
  if (stored["version"].count() != kFolderVersion)
    stored["version"].reject("is not one that this release reads; a later release may");
  Description description{stored["command"].text(), stored["trials"].count(),
                          stored["settings"].texts()};
  if (description.command != "study" && description.command != "audit")
    stored["command"].reject("must be study or audit");
  for (const std::string& key : stored["options"].keys())
    description.options[key] = stored["options"][key].value();
  for (const Field& item : stored["data"].items()) description.data.push_back(item.value());
  description.check();
  return description;
}

/// How `stored` differs from `wanted`, if it does in more than the number of trials.
std::optional<std::string> difference(const Description& stored, const Description& wanted) {
  if (signature_of(stored) == signature_of(wanted)) return std::nullopt;
  if (stored.command != wanted.command) return concat("it is from riskcert ", stored.command);
  for (const auto& [key, value] : stored.options) {
    const json::value* other = wanted.options.if_contains(key);
    if (other != nullptr && *other == value) continue;
    std::string text = to_text(value);
    std::erase(text, '\n');
    return concat("it was run with --", std::string(key), " ", text);
  }
  return stored.settings == wanted.settings ? "it was run on other data" : "it has other settings";
}

}  // namespace

std::string signature_of(const Description& description) {
  json::object form = stored_form(description);
  form.erase("trials");
  Digest digest;
  digest.add_json(form);
  digest.add(to_text(description.options.contains("seed") ? description.options.at("seed") : 0));
  return concat("# ", kFolderFormat, " ", digest.hex());
}

Folder::Folder(const std::string& path)
    : path_(path), description_(read_description(file(kDescriptionFile))) {}

Folder::Folder(const std::string& path, Description description)
    : path_(path), description_(std::move(description)) {
  if (path.empty()) fail("the name of the output folder is empty");
  std::error_code error;
  fs::create_directories(path_, error);
  if (error) fail("cannot create the folder ", path, ": ", error.message());
  if (fs::exists(file(kDescriptionFile))) {
    const Description stored = read_description(file(kDescriptionFile));
    if (const std::optional<std::string> how = difference(stored, description_))
      fail(path, " holds another experiment: ", *how, "; choose another folder");
    if (stored.trials > description_.trials) {
      fail(path, " was started with ", option::trials, " ", stored.trials,
           ", which may grow but not shrink");
    }
    if (stored.trials == description_.trials) return;
  } else if (fs::exists(file(kTrialsFile))) {
    fail(path, " has a trials.csv without its experiment.json; choose another folder");
  }
  write_file_atomically(file(kDescriptionFile), to_text(stored_form(description_)));
}

std::vector<std::string> Folder::journal_files() const {
  std::vector<std::string> paths;
  for (const fs::directory_entry& entry : fs::directory_iterator(path_)) {
    if (entry.path().extension() == ".journal") paths.push_back(entry.path().string());
  }
  std::sort(paths.begin(), paths.end());
  return paths;
}

Records Folder::read() const {
  Records records(description_.header(), path_.string());
  if (const std::string path = file(kTrialsFile); fs::exists(path))
    records.read(read_file(path), description_.header(), path);
  const std::string signature = signature_of(description_);
  for (const std::string& path : journal_files()) records.read(read_file(path), signature, path);
  if (records.extent() > description_.size())
    fail(path_.string(), " holds trial ", records.extent() - 1, ", which is not in its experiment");
  return records;
}

std::string Folder::new_journal() const {
  std::random_device device;
  return file(concat(device(), "-", device(), ".journal"));
}

std::string Folder::publish(Journals journals) const {
  const std::vector<std::string> absorbed = journal_files();
  Records records = read();
  std::string summary;
  // A shard that ends at the same time may have just written more, which this would replace.
  for (int attempt = 0; attempt < 3; ++attempt) {
    summary = description_.summary(records);
    write_file_atomically(file(kTrialsFile), records.to_text(description_.header()));
    write_file_atomically(file("summary.json"), summary);
    if (records.size() == description_.size()) {
      if (journals == Journals::keep) break;
      for (const std::string& path : absorbed) fs::remove(path);
      break;
    }
    const std::size_t written = records.size();
    records = read();
    if (records.size() == written) break;
  }
  return summary;
}

Journal::Journal(const Folder& folder)
    : path_(folder.new_journal()), stream_(path_, std::ios::binary) {
  append(signature_of(folder.description()));
}

void Journal::append(std::string_view line) {
  const std::scoped_lock lock(mutex_);
  stream_ << line << '\n' << std::flush;
  if (!stream_) fail("cannot write ", path_);
}

}  // namespace riskcert
