#include "riskcert/select.hpp"

#include <algorithm>

#include "core/json.hpp"
#include "core/random.hpp"
#include "expect.hpp"
#include "results/details.hpp"
#include "riskcert/sample.hpp"
#include "sampling/pilot.hpp"
#include "svm_certify/plan.hpp"
#include "svm_search/trial.hpp"

namespace riskcert {
namespace {

Search small_grid(std::vector<Method> methods = {}) {
  return {.methods = std::move(methods), .c = {0.1, 10}, .gamma = {0.01, 1, 30}};
}

json::value candidates_of(const Model& model) {
  return parse_json(model.result().json(), "report").at("selection").at("candidates");
}

TEST(Select, ByCertificateFindsTheBestOfSeparateRunsThatPayForAll) {
  const Table table = sample("rings", 400, 1);
  const Search search = small_grid();
  double best = 1;
  for (const double c : search.c) {
    for (const std::optional<double>& gamma : search.gamma) {
      best = std::min(
          best, certify(table, {.model = {.c = c, .gamma = gamma}, .claims = {{.candidates = 6}}})
                    .certificate()
                    .upper);
    }
  }
  const Model model = select(table, search);
  EXPECT_EQ(model.certificate().upper, best);
  EXPECT_EQ(model.certificate().candidates, 6U);
  EXPECT_TRUE(verify(model, table).holds());
}

TEST(Select, CrossValidationReadsOnlyThePilotAndCostsNothing) {
  const Table table = sample("rings", 400, 2);
  Table flipped = table;
  Context context;
  const Split split = split_for(table, {}, context);
  const Pilot pilot = split.draw(0.5);
  for (const std::size_t i : pilot.certified_rows()) flipped.target->cells[i] *= -1;
  const Model model = select(table, small_grid({Method::hold_out}));
  const json::value before = candidates_of(model);
  std::size_t index = 0;
  for (const Path& path : make_paths(flipped, split, small_grid({Method::hold_out}), context)) {
    for (const Trial& trial : run_segment(path, {.places = {0, 1}}, {}, context).trials)
      EXPECT_EQ(before.at(index++).at("cv_estimate").to_number<double>(), trial.score);
  }
  EXPECT_EQ(index, 12U);
  EXPECT_EQ(model.certificate().bound_beta, 0.01);
  EXPECT_LT(model.certificate().upper, 0.2) << "only a middling gamma fits the rings";
  EXPECT_TRUE(verify(model, table).holds());
}

TEST(Select, MethodsShareBetaAndSkippedCandidatesStillCount) {
  const Table table = sample("gaussians", 200, 3);
  EXPECT_EQ(
      select(table, small_grid({Method::pick_to_learn, Method::hold_out})).certificate().candidates,
      2U);
  const Model model = select(
      table, {.kernels = {KernelKind::linear}, .c = {1, std::numeric_limits<double>::infinity()}});
  EXPECT_EQ(model.certificate().candidates, 2U);
  EXPECT_TRUE(candidates_of(model).at(1).as_object().contains("skipped"));
}

TEST(Select, ThreadsAndPartsGiveTheSameModel) {
  const Table table = sample("gaussians", 200, 4);
  for (const Method method : {Method::scenario, Method::pick_to_learn}) {
    const Search search = small_grid({method});
    const auto elsewhere = [&](std::vector<std::string> parts) {
      for (std::string& part : parts) part = evaluate_part(table, search, part);
      return parts;
    };
    const std::string alone = select(table, search, {.threads = 1}).serialize();
    EXPECT_EQ(select(table, search, {.threads = 3}).serialize(), alone);
    EXPECT_EQ(select_in_parts(table, search, elsewhere).serialize(), alone);
  }
}

TEST(Select, AFreeTubeIsChosenForItsWidthToo) {
  const Model model =
      select(sample("wave", 600, 5), {.options = {.model = {.kind = ModelKind::svr}}});
  const json::value report = parse_json(model.result().json(), "report");
  EXPECT_LT(Field(report, "report")["model"]["tube"].number(), 0.5)
      << "a flat model would need over 1";
}

TEST(Select, SeveralSharesOfMissesAreScoredAtOneLevel) {
  const Model model =
      select(sample("wave", 1000, 5),
             {.options = {.model = {.kind = ModelKind::svr}}, .c = {1}, .nu = {0.1, 0.9}});
  EXPECT_EQ(svm_options_of(model.state()).model.nu, 0.1);
}

TEST(Select, APilotTooSmallForFoldsGivesNoEstimate) {
  const Table table{.cells = Matrix::dense(6, 1, {0, 1, 2, 3, 4, 5}),
                    .target = Target{.cells = {0, 1, 2, 3, 4, 5}}};
  const Model model =
      select(table, {.options = {.claims = {{.pilot = 0.3}}}, .methods = {Method::hold_out}});
  const json::value candidates = candidates_of(model);
  for (const json::value& candidate : candidates.as_array())
    EXPECT_FALSE(candidate.as_object().contains("cv_estimate"));
}

TEST(Estimate, LeaveOneOutAndJackknifeEqualRefittingEveryRow) {
  constexpr std::size_t kRows = 50;
  const Table table = sample("label-noise", kRows, 6);
  const Options options{.model = {.scale = Scale::none, .c = 3, .gamma = 0.5}};
  const auto error = [&](const Model& model) {
    const std::vector<bool> failed = model.failures(table);
    return static_cast<double>(std::count(failed.begin(), failed.end(), true)) / kRows;
  };
  double own = 0;
  double general = 0;
  for (std::size_t row = 0; row < kRows; ++row) {
    std::vector<std::size_t> rest = first_indices(kRows);
    std::erase(rest, row);
    Table without = table;
    without.cells = table.cells.select(rest);
    without.target->cells.erase(without.target->cells.begin() + static_cast<std::ptrdiff_t>(row));
    const Model refit = certify(without, options);
    own += refit.failures(table)[row] ? 1.0 / kRows : 0;
    general += error(refit) / kRows;
  }
  const Model model = certify(table, options);
  const Estimate left_out = estimate(model, table, Resampling::leave_one_out);
  EXPECT_NEAR(left_out.error, own, 1e-12);
  EXPECT_LT(left_out.fits, kRows);
  EXPECT_NEAR(estimate(model, table, Resampling::k_fold, kRows).error, own, 1e-12);
  EXPECT_NEAR(estimate(model, table, Resampling::jackknife).error, error(model) + own - general,
              1e-3);
}

TEST(Estimate, FoldsAndBootstrapFindAKnownRisk) {
  // The best possible error is Phi(-1.6) = 0.0548, and a linear SVM on 1500 rows is close to it.
  const Table table = sample("gaussians", 1500, 7);
  const Model model = certify(table, {.model = {.kernel = KernelKind::linear}});
  EXPECT_NEAR(estimate(model, table, Resampling::k_fold).error, 0.056, 0.018);
  EXPECT_NEAR(estimate(model, table, Resampling::bootstrap, 10).error, 0.056, 0.018);
}

}  // namespace
}  // namespace riskcert
