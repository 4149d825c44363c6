#include "riskcert/study.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <sstream>

#include "cli/commands.hpp"
#include "cli/reading.hpp"
#include "cli/study_request.hpp"
#include "cli/study_text.hpp"
#include "core/files.hpp"
#include "riskcert/options.hpp"

namespace riskcert::cli {
namespace {

namespace fs = std::filesystem;

/// "wine" for wine.csv.gz, and nothing for a file that is not named like data.
std::optional<std::string> data_set_name(fs::path file) {
  if (file.extension() == ".gz") file = file.stem();
  for (const char* ending : {".csv", ".tsv", ".txt", ".data", ".dat", ".arff", ".libsvm", ".svm"}) {
    if (file.extension() == ending) return file.stem().string();
  }
  return std::nullopt;
}

/// The reader refuses these with a line that converts them.
bool is_named_like_other_table(const fs::path& file) {
  return std::ranges::count(std::array{".parquet", ".feather", ".xlsx", ".xls", ".ods"},
                            file.extension()) > 0;
}

std::vector<fs::path> files_in(const std::string& folder) {
  std::error_code error;
  const fs::directory_iterator entries(folder, error);
  if (error) fail("cannot read the folder ", folder, ": ", error.message());
  std::vector<fs::path> files(begin(entries), end(entries));
  std::sort(files.begin(), files.end());
  return files;
}

/// One name a line. Empty lines and those that start with # are passed over.
std::vector<std::string> read_manifest(const std::string& path) {
  std::vector<std::string> names;
  std::istringstream lines(read_file(path));
  for (std::string line; std::getline(lines >> std::ws, line);) {
    line.erase(line.find_last_not_of(" \t\r") + 1);
    if (!line.starts_with('#')) names.push_back(line);
  }
  if (names.empty()) fail(path, " lists no data sets");
  return names;
}

class StudyCommand final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"study", "Run the survey's experiment on a folder of data sets",
            "riskcert study data --trials 100 -o results\n"
            "riskcert study data --manifest examples/survey.manifest --shard 3/20 -o results\n"
            "riskcert study data --only lol --setting sweep --trials 20\n"
            "riskcert study results --merge more-results -o all-results"};
  }

  void declare(OptionList& options) override {
    options.positional("DIR", "A folder of data sets, or of saved trials to summarise", folder_);
    request_.for_new_trials(
        options.option("--trials", "N", "For each setting (default: 5000)", options_.trials));
    request_.for_new_trials(options.custom(
        "--protocol", "paper|sound", "Follow the paper (the default), or use true certificates",
        [this](std::string_view text) { parse(text, options_.protocol); }));
    request_.for_new_trials(
        options.custom("--scale", "NAME", "standard (the default), minmax, robust or none",
                       [this](std::string_view text) { parse(text, options_.scale); }));
    request_.for_new_trials(
        options.option("--setting", "LIST",
                       "Such as linear-C1-s1, gaussian-C100 or sweep (default: the survey's seven)",
                       options_.settings));
    request_.for_new_trials(options.option(
        "--manifest", "FILE", "Use exactly the data sets named here, one a line", manifest_));
    request_.for_new_trials(
        options.repeatable("--only", "NAME", "Use just this data set", wanted_));
    request_.declare(options);
    declare_layout(options, reading_);
  }

  Exit run(const Settings& settings, Console& console) override {
    options_.beta = settings.beta;
    options_.seed = settings.seed;
    json::value summary = holds_experiment(folder_)
                              ? request_.reopen(folder_, "study")
                              : request_.run(study(read_data(console), options_), console);
    if (!skipped_.empty()) summary.as_object()["skipped"] = skipped_;
    settings.json ? console.print_json(summary.as_object())
                  : console.print(study_text(Field(summary, "the summary")));
    return Exit::answered;
  }

 private:
  std::vector<DataSet> read_data(Console& console) {
    std::error_code ignored;
    if (fs::equivalent(folder_, request_.output, ignored))
      fail("-o ", request_.output, " is the folder of data sets; choose another");
    if (manifest_ && !wanted_.empty()) fail("give either --manifest or --only");
    if (manifest_) wanted_ = read_manifest(*manifest_);
    return wanted_.empty() ? read_usable(console) : read_wanted(console);
  }

  DataSet read_one(const fs::path& file, Console& console) const {
    DataSet data{data_set_name(file).value_or(file.filename().string()),
                 read_table(file.string(), reading_, console.control())};
    check_study_table(data.table);
    for (const std::string& warning : data.table.warnings) console.warn(warning);
    return data;
  }

  /// A name is a file's, with or without its ending.
  std::vector<DataSet> read_wanted(Console& console) const {
    std::vector<DataSet> data;
    for (const std::string& name : wanted_) {
      std::vector<fs::path> files = files_in(folder_);
      std::erase_if(files, [&](const fs::path& file) {
        return file.filename() != name && data_set_name(file) != name;
      });
      if (files.empty()) fail(folder_, " has no data set named \"", name, "\"");
      if (files.size() > 1)
        fail(folder_, " has several files named \"", name, "\"; give its ending");
      data.push_back(read_one(files.front(), console));
    }
    return data;
  }

  std::vector<DataSet> read_usable(Console& console) {
    std::vector<DataSet> data;
    for (const fs::path& file : files_in(folder_)) {
      try {
        if (fs::is_directory(file)) fail("it is a folder");
        if (!data_set_name(file) && !is_named_like_other_table(file))
          fail("it is not named like a data file");
        data.push_back(read_one(file, console));
      } catch (const Error& error) {
        console.warn(concat("skipped ", file.filename().string(), ": ", console.words_of(error)));
        skipped_.push_back(
            {{"file", file.filename().string()}, {"reason", console.words_of(error)}});
      }
    }
    return data;
  }

  std::string folder_;
  StudyOptions options_;
  std::optional<std::string> manifest_;
  std::vector<std::string> wanted_;
  ExperimentRequest request_;
  ReadOptions reading_;
  json::array skipped_;
};

}  // namespace

std::unique_ptr<Command> study_command() { return std::make_unique<StudyCommand>(); }

}  // namespace riskcert::cli
