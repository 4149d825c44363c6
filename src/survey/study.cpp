#include <algorithm>
#include <set>

#include "core/digest.hpp"
#include "core/row_hash.hpp"
#include "features/preprocessor.hpp"
#include "riskcert/option_records.hpp"
#include "survey/protocols.hpp"
#include "table/cells.hpp"
#include "table/labels.hpp"
#include "trials/design.hpp"

namespace riskcert {
namespace {

constexpr Names<StudyProtocol, 2> kProtocolNames{&option::protocol, {"paper", "sound"}};

// With fewer, the smallest draw of 5% would be a single row.
constexpr std::size_t kFewestStudyRows = 21;

json::object describe_data(const DataSet& data, Context& context) {
  const Table& table = data.table;
  Digest digest;
  for (const std::uint64_t hash : row_hashes(table.cells, context)) digest.add(hash);
  for (const double code : class_labels(table).codes) digest.add(code);
  for (const Column& column : table.columns) {
    for (const std::string& word : column.words) digest.add(word);
  }
  return {{"name", data.name},
          {"rows", table.cells.rows()},
          {"columns", table.cells.columns()},
          {"sparse", table.cells.is_sparse()},
          {"digest", digest.hex()}};
}

class StudyDesign final : public Experiment::Design {
 public:
  StudyDesign(Description description, std::vector<DataSet> data, StudyOptions options)
      : Design(std::move(description)), data_(std::move(data)), options_(std::move(options)) {
    for (const std::string& name : Design::description().settings) settings_.emplace_back(name);
  }

  // All settings meet the same draws, so that they differ by less than their own spread.
  void run_trial(std::size_t setting, std::size_t index, TrialRecord& record,
                 Context& context) const override {
    const std::uint64_t seed = trial_seed(options_.seed, index);
    const Draw draw(data_, seed);
    const StudySetting& chosen = settings_[setting];
    record.set("seed", seed);
    record.set("data_set", data_[draw.data_set].name);
    record.set("kernel", chosen.kernel == KernelKind::rbf ? "gaussian" : "linear");
    record.set("C", chosen.c);
    record.set("rows", draw.training.cells.rows());
    record.set("features", draw.features);
    record.set("test_rows", draw.test.cells.rows());
    try {
      if (class_labels(draw.training).classes.size() < 2) fail("the training rows are one class");
      if (options_.protocol == StudyProtocol::paper) {
        follow_paper(draw, chosen, options_, record, context);
      } else {
        certify_soundly(draw, chosen, options_, seed, record, context);
      }
    } catch (const Error& error) {
      record.set("status", "refused");
      record.set("note", error.what());
    }
  }

 private:
  std::vector<DataSet> data_;
  StudyOptions options_;
  std::vector<StudySetting> settings_;
};

}  // namespace

void parse(std::string_view word, StudyProtocol& value) { value = kProtocolNames.parse(word); }

void check_study_table(const Table& table) {
  check_shape(table);
  if (table.cells.rows() < kFewestStudyRows) {
    fail(table.source, " has ", table.cells.rows(), " rows, and a study needs ", kFewestStudyRows);
  }
  if (table.cells.entries() == 0) fail(table.source, " has no features");
  const std::size_t classes = class_labels(table).classes.size();
  if (classes != 2) fail(table.source, " has ", classes, " distinct targets, not two classes");
}

Experiment study(std::vector<DataSet> data, const StudyOptions& options) {
  check_beta(options.beta);
  if (data.empty()) fail("a study needs a data set with two classes, and there is none");
  Description description{.command = "study",
                          .trials = options.trials,
                          .settings = expand_settings(options.settings),
                          .options = {{"protocol", kProtocolNames(options.protocol)},
                                      {"scale", kScaleNames(options.scale)},
                                      {"beta", options.beta},
                                      {"seed", options.seed}}};
  std::sort(data.begin(), data.end(), [](const auto& a, const auto& b) { return a.name < b.name; });
  std::set<std::string> names;
  Context context({.threads = 1});
  for (const DataSet& set : data) {
    if (set.name.empty()) fail(set.table.source, " needs a name");
    if (!names.insert(plain_field(set.name)).second) fail("two data sets are named ", set.name);
    check_study_table(set.table);
    description.data.push_back(describe_data(set, context));
  }
  return Experiment(
      std::make_shared<const StudyDesign>(std::move(description), std::move(data), options));
}

}  // namespace riskcert
