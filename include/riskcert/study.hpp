// The survey's experiment (docs/survey.md) and the audit of certificates (docs/audit.md).
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "riskcert/control.hpp"
#include "riskcert/result.hpp"
#include "riskcert/table.hpp"

namespace riskcert {

/// Part `index` of `count`, counted from 1.
struct Shard {
  std::size_t index = 1;
  std::size_t count = 1;
};

/// Numbered, independent trials. Consecutive numbers take the settings in turn, so any prefix is
/// balanced. Immutable, cheap to copy, and safe to use on several threads.
///
/// To use other machines, make the same experiment on each, `compute` the `pending` trials there
/// in any pieces, `store` each piece, and call `run`, which then only summarises.
class Experiment {
 public:
  class Design;
  explicit Experiment(std::shared_ptr<const Design> design) : design_(std::move(design)) {}

  /// The number of trials, over all settings.
  [[nodiscard]] std::size_t size() const;

  /// Computes the shard's trials that `folder` lacks, saving each as it finishes. Then writes
  /// trials.csv and summary.json there, and returns the latter, for `Result::parse`. Without a
  /// folder it saves nothing. Several shards may use one folder at the same time.
  std::string run(const std::string& folder = {}, Shard shard = {},  // NOLINT(*-use-nodiscard)
                  const Control& control = {}) const;

  /// The trials that `folder` lacks, ascending. Creates the folder, and refuses one that was made
  /// with other data or options; only the number of trials may grow.
  [[nodiscard]] std::vector<std::size_t> pending(const std::string& folder) const;
  /// Returns text for `store`.
  [[nodiscard]] std::string compute(std::span<const std::size_t> trials,
                                    const Control& control = {}) const;
  /// Refuses text that another experiment computed.
  void store(const std::string& folder, std::string_view computed) const;

 private:
  std::shared_ptr<const Design> design_;
};

/// The summary of the trials in a folder, finished or not, as JSON. It needs no data, and writes
/// nothing.
std::string summarise_experiment(const std::string& folder);
/// "study" or "audit", if the folder holds the trials of one.
std::optional<std::string> experiment_in(const std::string& folder);
/// Gathers the trials of several folders of one experiment in `output`, and returns its summary.
std::string merge_experiments(const std::vector<std::string>& folders, const std::string& output);

struct DataSet {
  std::string name;
  Table table;
};

enum class StudyProtocol {
  /// The survey's procedure to the letter. Its bounds are not certificates.
  paper,
  /// This library's certificates.
  sound,
};
void parse(std::string_view word, StudyProtocol& value);

struct StudyOptions {
  /// For each setting.
  std::size_t trials = 5000;
  StudyProtocol protocol = StudyProtocol::paper;
  Scale scale = Scale::standard;
  /// Such as "gaussian-C100", or "sweep" for Figure 2. Default: the survey's seven.
  std::vector<std::string> settings{};
  double beta = 0.01;
  std::uint64_t seed = 0;
};

template <Either<StudyOptions> Given, class Visit>
void for_each_option(Given& options, const Visit& visit) {
  visit(option::trials, options.trials);
  visit(option::protocol, options.protocol);
  visit(option::scale, options.scale);
  visit(option::setting, options.settings);
  visit(option::beta, options.beta);
  visit(option::seed, options.seed);
}

/// A study's summary, with the files that were left out of it and the reasons.
Result with_skipped(Result summary, const std::vector<std::pair<std::string, std::string>>& files);

/// Throws an `Error` that says why, unless a study can use the table: it needs two classes.
void check_study_table(const Table& table);

/// Section V of Rocchetta, Mey and Oliehoek (IEEE TNNLS, 2023). The order of `data` is immaterial.
Experiment study(std::vector<DataSet> data, const StudyOptions& options = {});

struct AuditOptions {
  /// For each setting, which is a procedure such as "svm-rbf/scenario".
  std::size_t trials = 100;
  /// Keeps the settings whose name holds one of these. Default: all.
  std::vector<std::string> settings{};
  double beta = 0.01;
  std::uint64_t seed = 0;
};

template <Either<AuditOptions> Given, class Visit>
void for_each_option(Given& options, const Visit& visit) {
  visit(option::trials, options.trials);
  visit(option::setting, options.settings);
  visit(option::beta, options.beta);
  visit(option::seed, options.seed);
}

/// It begins the names of the settings whose rows are dependent on purpose.
inline constexpr std::string_view kDependentFiles = "dependent/";

/// Counts false certificates on distributions whose risk is known. Its summary has "passed".
Experiment audit(const AuditOptions& options = {});

}  // namespace riskcert
