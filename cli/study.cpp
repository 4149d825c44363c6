#include "riskcert/study.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <sstream>

#include "cli/commands.hpp"
#include "cli/reading.hpp"
#include "cli/study_request.hpp"
#include "riskcert/files.hpp"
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
    options.bind_all(options_);
    options.explain(option::scale, "standard (the default), minmax, robust or none");
    options.option("--manifest", "FILE", "Use exactly the data sets named here, one a line",
                   manifest_);
    options.repeatable("--only", "NAME", "Use just this data set", wanted_);
    request_.declare(options);
    declare_layout(options, reading_);
    options.remove(option::where);
  }

  Exit run(const Settings& settings, Console& console) override {
    options_.beta = settings.beta;
    options_.seed = settings.seed;
    if (experiment_in(folder_)) return console.answer(request_.reopen(folder_, "study"));
    const Result summary = request_.run(study(read_data(console), options_), console);
    return console.answer(with_skipped(summary, skipped_));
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
        skipped_.emplace_back(file.filename().string(), console.words_of(error));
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
  std::vector<std::pair<std::string, std::string>> skipped_;
};

}  // namespace

std::unique_ptr<Command> study_command() { return std::make_unique<StudyCommand>(); }

}  // namespace riskcert::cli
