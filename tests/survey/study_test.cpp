#include "riskcert/study.hpp"

#include <filesystem>
#include <fstream>
#include <set>

#include <unistd.h>

#include "core/random.hpp"
#include "core/row_hash.hpp"
#include "engine/model_state.hpp"
#include "expect.hpp"
#include "riskcert/files.hpp"
#include "riskcert/model.hpp"
#include "riskcert/sample.hpp"
#include "svm_certify/plan.hpp"
#include "trials/design.hpp"
#include "trials/draw.hpp"

namespace riskcert {
namespace {

namespace fs = std::filesystem;

std::vector<DataSet> two_sets() {
  return {{"rings", sample("rings", 300, 1)}, {"gaussians", sample("gaussians", 200, 2)}};
}

Experiment small_study(std::size_t trials = 4) {
  return study(two_sets(), {.trials = trials, .settings = {"linear-C1-s1", "gaussian-C100"}});
}

class Study : public testing::Test {
 protected:
  void TearDown() override { fs::remove_all(root_); }

  [[nodiscard]] std::string folder(std::string_view name) const { return (root_ / name).string(); }
  [[nodiscard]] std::string trials_in(std::string_view name) const {
    return read_file(folder(name) + "/trials.csv");
  }
  [[nodiscard]] std::string reference() const {
    small_study().run(folder("reference"), {}, {.threads = 1});
    return trials_in("reference");
  }
  [[nodiscard]] Records records_of(const Experiment& experiment) const {
    experiment.run(folder("records"));
    Records records(kStudyHeader, "the test");
    records.read(trials_in("records"), kStudyHeader, "the test");
    return records;
  }

 private:
  fs::path root_ = concat(testing::TempDir(), "riskcert-study-", getpid());
};

TEST_F(Study, DrawsFollowTheSurvey) {
  // Every cell holds the number of its row.
  std::vector<double> cells;
  for (std::size_t i = 0; i < 9000; ++i) cells.insert(cells.end(), 10, static_cast<double>(i));
  const std::vector<DataSet> data{
      {"large",
       {.cells = Matrix::dense(9000, 10, cells), .target = {{{}, std::vector(9000, 1.0)}}}}};
  std::set<std::size_t> widths;
  std::set<std::size_t> sizes;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    const Draw draw(data, seed);
    std::set<double> rows;
    for (const Matrix& part : {draw.training.cells, draw.test.cells}) {
      for (std::size_t i = 0; i < part.rows(); ++i) rows.insert(part.row(i).values[0]);
    }
    EXPECT_EQ(rows.size(), draw.training.cells.rows() + 5000) << "test rows must be unused";
    widths.insert(draw.training.cells.columns());
    sizes.insert(draw.training.cells.rows());
  }
  EXPECT_EQ(widths, (std::set<std::size_t>{6, 7, 8, 9, 10}));
  EXPECT_GE(*sizes.begin(), 450);
  EXPECT_LT(*sizes.begin(), 700);
  EXPECT_EQ(*sizes.rbegin(), 2000);
}

TEST_F(Study, SparseAndDenseTablesGiveTheSameDraws) {
  const Table dense = sample("discrete", 100, 0);
  std::vector<std::size_t> starts{0};
  std::vector<std::uint32_t> indices;
  std::vector<double> values;
  for (std::size_t i = 0; i < 100; ++i) {
    for (std::uint32_t j = 0; j < 3; ++j) {
      if (dense.cells.row(i).values[j] == 0) continue;
      indices.push_back(j + 1);
      values.push_back(dense.cells.row(i).values[j]);
    }
    starts.push_back(values.size());
  }
  const Table sparse{.cells = Matrix::sparse(4, starts, indices, values), .target = dense.target};
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    const Matrix expected = Draw({{"dense", dense}}, seed).test.cells;
    const Matrix found = Draw({{"sparse", sparse}}, seed).test.cells;
    for (std::size_t i = 0; i < expected.rows(); ++i)
      EXPECT_EQ(compare_rows(expected.row(i), found.row(i)), 0);
  }
}

// The paper's protocol reads the solver's own scores; `certify` recomputes and proves them.
TEST_F(Study, PaperEvidenceAgreesWithACertifiedFitOfTheScaledRows) {
  const std::vector<DataSet> data{{"gaussians", sample("gaussians", 600, 3)}};
  const Records records = records_of(study(
      data, {.trials = 3, .scale = Scale::none, .settings = {"linear-C4-s2", "gaussian-C4-s2"}}));
  ASSERT_EQ(records.size(), 6);
  const auto halved = [](Table table) {
    std::vector<double> cells;
    for (std::size_t i = 0; i < table.cells.rows(); ++i) {
      for (const double value : table.cells.row(i).values) cells.push_back(value / 2);
    }
    table.cells = Matrix::dense(table.cells.rows(), table.cells.columns(), cells);
    return table;
  };
  for (const auto& [setting, rows] : records.by_setting()) {
    for (const Records::Row& row : rows) {
      const Draw draw(data, static_cast<std::uint64_t>(row.number("seed")));
      const KernelKind kernel =
          row.text("kernel") == "linear" ? KernelKind::linear : KernelKind::rbf;
      const Model model = certify(halved(draw.training),
                                  {{.scale = Scale::none, .kernel = kernel, .c = 4, .gamma = 1}});
      const json::value report = parse_json(model.result().json(), "the report");
      const Field margins = Field(report, "the report")["evidence"]["margins"];
      for (const char* name : {"ramp_loss", "radius", "norm"})
        EXPECT_NEAR(row.number(name) / margins[name].number(), 1, 0.01) << setting << name;
      EXPECT_NEAR(row.number("empirical"), margins["error"].number(), 1e-12);
      EXPECT_NEAR(row.number("support"),
                  report.at("model").at("support_vectors").to_number<double>(), 1);
      const std::vector<bool> failed = model.failures(halved(draw.test));
      EXPECT_NEAR(row.number("test_error") * row.number("test_rows"),
                  static_cast<double>(std::count(failed.begin(), failed.end(), true)), 1.01);
    }
  }
}

TEST_F(Study, SoundBoundsAreTheLibrarysCertificates) {
  const std::vector<DataSet> data{{"rings", sample("rings", 800, 3)}};
  const Records records = records_of(
      study(data, {.trials = 2, .protocol = StudyProtocol::sound, .settings = {"gaussian-C4-s2"}}));
  const auto groups = records.by_setting();
  for (const Records::Row& row : groups.at("gaussian-C4-s2")) {
    const auto seed = static_cast<std::uint64_t>(row.number("seed"));
    for (const auto& [method, column] : {std::pair{Method::scenario, "scenario"},
                                         {Method::hold_out, "hold_out"},
                                         {Method::pick_to_learn, "pick_to_learn"}}) {
      const Table training = Draw(data, seed).training;
      Context context;
      const Model model =
          certify(training, Split::by_position(training.cells.rows(), seed),
                  {{.c = 4, .gamma = 0.25}, {{.method = method, .seed = seed}}}, context);
      EXPECT_EQ(row.number(column), model.certificate().upper) << column;
    }
  }
}

TEST_F(Study, ThreadsShardsAndWorkersAllGiveTheSameFiles) {
  const std::string expected = reference();
  const Experiment experiment = small_study();
  const std::string summary = experiment.run(folder("threads"), {}, {.threads = 3});
  EXPECT_EQ(trials_in("threads"), expected);
  EXPECT_EQ(experiment.run(), summary);

  for (const std::size_t part : {3, 1, 2}) {
    experiment.run(folder("shared"), {part, 3});
    experiment.run(folder(concat(part)), {part, 3});
  }
  EXPECT_EQ(trials_in("shared"), expected);
  EXPECT_NE(trials_in("1"), expected);
  EXPECT_EQ(merge_experiments({folder("1"), folder("2"), folder("3")}, folder("merged")), summary);
  EXPECT_EQ(trials_in("merged"), expected);

  std::vector<DataSet> reordered = two_sets();
  std::swap(reordered[0], reordered[1]);
  const Experiment worker =
      study(reordered, {.trials = 4, .settings = {"linear-C1-s1", "gaussian-C100"}});
  experiment.store(folder("workers"), worker.compute(std::vector<std::size_t>{7, 2, 5}));
  EXPECT_EQ(experiment.pending(folder("workers")), (std::vector<std::size_t>{0, 1, 3, 4, 6}));
  experiment.store(folder("workers"), worker.compute(experiment.pending(folder("workers"))));
  EXPECT_EQ(summarise_experiment(folder("workers")), summary);
}

TEST_F(Study, ATrialDoesNotDependOnTheOtherSettings) {
  const std::string both = small_study().compute(std::vector<std::size_t>{5});
  const std::string alone = study(two_sets(), {.trials = 9, .settings = {"gaussian-C100"}})
                                .compute(std::vector<std::size_t>{2});
  EXPECT_EQ(both.substr(both.find(",gaussian")), alone.substr(alone.find(",gaussian")));
}

TEST_F(Study, ResumesAfterATornLineAndKeepsEveryFinishedTrial) {
  const Experiment experiment = small_study();
  EXPECT_EQ(experiment.pending(folder("torn")).size(), 8);
  const std::string text = experiment.compute(first_indices(4));
  std::ofstream(folder("torn") + "/killed.journal") << text.substr(0, text.size() - 1);
  std::ofstream(folder("torn") + "/barely-started.journal") << text.substr(0, 5);
  EXPECT_EQ(experiment.pending(folder("torn")), (std::vector<std::size_t>{3, 4, 5, 6, 7}));
  experiment.run(folder("torn"));
  EXPECT_EQ(trials_in("torn"), reference());
  EXPECT_EQ(std::distance(fs::directory_iterator(folder("torn")), {}), 3) << "no journal is left";
}

TEST_F(Study, MoreTrialsExtendAFolder) {
  small_study(2).run(folder("grown"));
  EXPECT_EQ(small_study().pending(folder("grown")), (std::vector<std::size_t>{4, 5, 6, 7}));
  small_study().run(folder("grown"));
  EXPECT_EQ(trials_in("grown"), reference());
  EXPECT_TRUE(fails_with("not shrink", [&] { return small_study(2).run(folder("grown")); }));
}

TEST_F(Study, RefusesToMixExperiments) {
  const std::string path = folder("mixed");
  const StudyOptions options{.trials = 1, .settings = {"linear-C1"}};
  const Experiment first = study(two_sets(), options);
  first.run(path);

  StudyOptions reseeded = options;
  reseeded.seed = 1;
  const Experiment second = study(two_sets(), reseeded);
  EXPECT_TRUE(fails_with("--seed 0", [&] { return second.run(path); }));
  EXPECT_TRUE(fails_with("other settings", [&] { return small_study().run(path); }));
  std::vector<DataSet> edited = two_sets();
  edited[0].table.target.value().cells[7] *= -1;
  EXPECT_TRUE(fails_with("other data", [&] { return study(edited, options).run(path); }));
  EXPECT_TRUE(fails_with("other data or options",
                         [&] { first.store(path, second.compute(first_indices(1))); }));
  second.run(folder("second"));
  EXPECT_TRUE(fails_with("different data or options", [&] {
    return merge_experiments({path, folder("second")}, folder("both"));
  }));

  std::ofstream(path + "/trials.csv", std::ios::app) << "1,linear-C1\n";
  EXPECT_TRUE(fails_with("line 3 is damaged", [&] { return summarise_experiment(path); }));
}

TEST_F(Study, NamesStayTextInASpreadsheet) {
  const Records records =
      records_of(study({{" =SUM(1,2)\n\"x\"", sample("rings", 200, 0)}}, {.trials = 1}));
  EXPECT_EQ(records.by_setting().at("linear-C1").at(0).text("data_set"), "' =SUM(1 2)  x ");
}

TEST_F(Study, DrawsOfOneClassAreCountedAndLeftOut) {
  Table table = sample("rings", 100, 0);
  table.target.value().cells.assign(100, 1);
  table.target.value().cells[0] = -1;
  const json::value summary = parse_json(
      study({{"lopsided", table}}, {.trials = 20, .settings = {"linear-C1"}}).run(), "the summary");
  const Field setting = Field(summary, "the summary")["settings"].items().at(0);
  EXPECT_GT(setting["refused"].count(), 10);
  EXPECT_EQ(setting["refused"].count() + setting["trials"].count(), 20);
}

TEST_F(Study, RefusesBadInput) {
  const auto with = [](const StudyOptions& options) { return [=] { study(two_sets(), options); }; };
  EXPECT_TRUE(fails_with("--trials is 0", with({.trials = 0})));
  EXPECT_TRUE(fails_with("twice", with({.settings = {"linear-C1", "linear-C1"}})));
  for (const char* name : {"", "linear", "poly-C1", "linear-C0", "linear-Cnan", "linear-C1-y2"})
    EXPECT_TRUE(fails_with("--setting", with({.settings = {name}}))) << name;
  const auto on = [](const std::vector<DataSet>& data) { return [=] { study(data); }; };
  EXPECT_TRUE(fails_with("there is none", on({})));
  EXPECT_TRUE(fails_with("3 distinct targets", on({{"a", sample("three-classes", 99, 0)}})));
  EXPECT_TRUE(fails_with("has 9 rows", on({{"a", sample("rings", 9, 0)}})));
  EXPECT_TRUE(fails_with("two data sets are named", on({two_sets()[0], two_sets()[0]})));
  EXPECT_TRUE(fails_with("--shard is 0/2", [] { return small_study().run({}, {0, 2}); }));
  EXPECT_TRUE(fails_with("no trial 8", [] { return small_study().compute(first_indices(9)); }));
}

// Never regenerate these folders: they stand for those that users have kept.
TEST_F(Study, OpensFoldersOfVersionOne) {
  const std::string stored = RISKCERT_SOURCE_DIR "/tests/fixtures/study-v1/";
  const json::value old_study = parse_json(summarise_experiment(stored + "study"), "the study");
  EXPECT_EQ(old_study.at("finished_trials"), 4);
  EXPECT_NEAR(old_study.at_pointer("/settings/0/bounds/scenario/gap/mean").as_double(),
              0.5604849272, 1e-9);
  const json::value old_audit = parse_json(summarise_experiment(stored + "audit"), "the audit");
  EXPECT_EQ(old_audit.at("passed"), true);
  EXPECT_EQ(old_audit.at_pointer("/settings/0/false"), 1);
}

}  // namespace
}  // namespace riskcert
