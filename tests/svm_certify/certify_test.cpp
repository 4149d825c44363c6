#include <algorithm>
#include <thread>

#include "core/random.hpp"
#include "engine/model_state.hpp"
#include "expect.hpp"
#include "learners/svm/svm_predictor.hpp"
#include "results/details.hpp"
#include "riskcert/sample.hpp"
#include "svm_certify/options.hpp"
#include "svm_certify/pac_bayes.hpp"
#include "svm_certify/plan.hpp"
#include "table/roles.hpp"

namespace riskcert {
namespace {

Options with_method(Method method, ModelOptions model = {}) {
  return {.model = std::move(model), .claims = {{.method = method}}};
}

Table rows_of(Table table, const std::vector<std::size_t>& rows) {
  table.cells = table.cells.select(rows);
  if (!table.target) return table;
  const std::vector<double> targets = std::exchange(table.target->cells, {});
  for (const std::size_t i : rows) table.target->cells.push_back(targets[i]);
  return table;
}

std::vector<double> scores_on(const Model& model, const Table& table) {
  const Predictions predictions = model.predict(table);
  if (!predictions.upper.empty()) return predictions.upper;
  const double* first = predictions.scores.row(0).values.data();
  return {first, first + predictions.scores.entries()};
}

Prepared prepared_for(const Table& table, const Options& options) {
  Context context;
  const Split split = split_for(table, options, context);
  return *prepare(table, split, resolve(options, table, split), context);
}

struct Case {
  const char* distribution;
  ModelOptions model;
};

std::vector<Case> every_model() {
  return {{"rings", {}},
          {"gaussians", {.kernel = KernelKind::linear, .class_weights = {.balanced = true}}},
          {"separable", {.kernel = KernelKind::poly, .c = kInfinity, .coef0 = 1}},
          {"three-classes", {}},
          {"discrete", {.c = 10}},
          {"wave", {.kind = ModelKind::svr, .tube = 0.5}},
          {"steps", {.kind = ModelKind::svr, .kernel = KernelKind::linear}},
          {"wave", {.kind = ModelKind::interval}},
          {"wave", {.kind = ModelKind::interval, .kernel = KernelKind::linear, .c = kInfinity}},
          {"blob", {.kind = ModelKind::one_class}},
          {"blob", {.kind = ModelKind::svdd, .kernel = KernelKind::linear}},
          {"rings", {.kind = ModelKind::twin}}};
}

TEST(Certify, EveryModelAndMethodHoldsVerifiesAndReloads) {
  for (const auto& [distribution, options] : every_model()) {
    const Table table = sample(distribution, 240, 1);
    const Table fresh = sample(distribution, 3000, 2);
    for (const Method method : {Method::scenario, Method::pick_to_learn, Method::hold_out}) {
      if (options.kind == ModelKind::twin && method == Method::scenario) continue;
      const Model model = certify(table, with_method(method, options));
      SCOPED_TRACE(to_text(options_to_json(svm_options_of(model.state()))));
      const std::vector<bool> failed = model.failures(fresh);
      EXPECT_LT(static_cast<double>(std::count(failed.begin(), failed.end(), true)) / 3000,
                model.certificate().upper);
      EXPECT_EQ(model.certificate().status, Status::ok);
      const Model loaded = Model::deserialize(model.serialize());
      EXPECT_EQ(scores_on(loaded, fresh), scores_on(model, fresh));
      EXPECT_EQ(loaded.serialize(), model.serialize());
      EXPECT_EQ(verify(loaded, table).problems, std::vector<std::string>());
    }
  }
}

TEST(Certify, CertifiedRowsNeverChangeWhatThePilotFits) {
  for (const auto& [distribution, model] : every_model()) {
    const Options options{.model = model};
    const Table both = sample(distribution, 400, 3);
    std::vector<std::size_t> rows = first_indices(200);
    const Table first = rows_of(both, rows);
    Context context;
    const Split split = split_for(first, options, context);
    const Pilot pilot = prepared_for(first, options).pilot;
    for (const std::size_t i : pilot.certified_rows()) rows[i] += 200;
    const Model before = certify(first, options);
    const Model after = certify(rows_of(both, rows), split, options, context);
    EXPECT_EQ(before.state().predictor->preprocessor().to_json(),
              after.state().predictor->preprocessor().to_json());
    EXPECT_EQ(to_json(svm_of(*before.state().predictor).svm().setup()),
              to_json(svm_of(*after.state().predictor).svm().setup()));
    EXPECT_NE(to_json(svm_of(*before.state().predictor).fit()),
              to_json(svm_of(*after.state().predictor).fit()));
  }
}

/// The picks, by their origin, and the model when only `certified` of the other rows are offered.
std::pair<std::vector<std::size_t>, json::object> picks_among(
    const Prepared& whole, const Options& options, const std::vector<std::size_t>& certified) {
  // A pilot of a smaller table, whose places are then filled with the original pilot's rows.
  const std::size_t count = whole.pilot.rows().size() + certified.size();
  const Pilot pilot = Pilot::draw(
      count, static_cast<double>(whole.pilot.rows().size()) / static_cast<double>(count), 0);
  std::vector<std::size_t> rows(count);
  for (std::size_t i = 0; i < pilot.rows().size(); ++i)
    rows[pilot.rows()[i]] = whole.pilot.rows()[i];
  for (std::size_t i = 0; i < certified.size(); ++i) rows[pilot.certified_rows()[i]] = certified[i];
  const Examples examples = whole.examples.select(rows);
  const Table part = select_rows(*whole.table, rows);
  const PilotView view(part, pilot, whole.view.preprocessor(), examples, whole.view.classes());
  Context context;
  Outcome outcome =
      train_svm(std::make_shared<const Prepared>(Prepared{&part, whole.job, pilot, examples, view}),
                options, {}, context);
  for (std::size_t& row : outcome.picks.picked) row = rows[row];
  Fit fit = svm_learner_of(outcome).training().fit;
  fit.support_rows.clear();  // copies of a row may stand in for each other
  return {outcome.picks.picked, to_json(fit)};
}

TEST(PickToLearn, DeletingUnpickedRowsOrReorderingChangesNothing) {
  Random random(4);
  for (const auto& [distribution, model] : every_model()) {
    const Table table = sample(distribution, 160, random.bits());
    const Options options = with_method(Method::pick_to_learn, model);
    const Prepared whole = prepared_for(table, options);
    const auto [picked, fit] = picks_among(whole, options, whole.pilot.certified_rows());
    const std::vector<std::size_t>& picks = picked;
    for (const double kept_share : {1.0, 0.5, 0.02}) {
      std::vector<std::size_t> kept = whole.pilot.certified_rows();
      std::erase_if(kept, [&](std::size_t row) {
        return row != whole.pilot.certified_rows()[0] &&
               std::count(picks.begin(), picks.end(), row) == 0 && random.uniform() > kept_share;
      });
      random.shuffle(kept);
      const auto [repicked, refit] = picks_among(whole, options, kept);
      EXPECT_EQ(refit, fit) << distribution;
      EXPECT_EQ(whole.examples.select(repicked).targets, whole.examples.select(picked).targets);
    }
  }
}

// The scenario method counts no more than the support rows and those on an edge. If a row that does
// not count could shape the model, then k would be too small.
TEST(Certify, RowsThatDoNotCountLeaveNoTraceInTheModel) {
  for (const auto& [distribution, model] : every_model()) {
    for (const Method method : {Method::scenario, Method::hold_out}) {
      if (model.kind == ModelKind::twin && method == Method::scenario) continue;
      const Table table = sample(distribution, 200, 17);
      const Options options = with_method(method, model);
      Prepared prepared = prepared_for(table, options);
      Context context;
      const Outcome before =
          train_svm(std::make_shared<const Prepared>(prepared), options, {}, context);
      std::vector<std::size_t> idle = prepared.pilot.certified_rows();
      if (method == Method::scenario) {
        std::erase_if(idle, [&](std::size_t i) { return before.counted[i]; });
        EXPECT_GE(before.certificate.support, before.certificate.samples - idle.size());
      }
      if (distribution == std::string_view("steps") && idle.empty())
        continue;  // all are on an edge
      ASSERT_GT(idle.size(), 5U) << distribution;
      // The program's constants depend on the number of rows, so they become copies of one of them.
      const Examples all = prepared.examples;
      std::vector<std::size_t> rows = first_indices(200);
      for (const std::size_t i : idle) rows[i] = idle.front();
      prepared.examples = all.select(rows);
      const Outcome after =
          train_svm(std::make_shared<const Prepared>(prepared), options, {}, context);
      const std::vector<double> expected = svm_learner_of(before).svm().evaluate(
          svm_learner_of(before).training().fit, all.points, context);
      const std::vector<double> found = svm_learner_of(after).svm().evaluate(
          svm_learner_of(after).training().fit, all.points, context);
      for (std::size_t i = 0; i < found.size(); ++i)
        ASSERT_NEAR(found[i], expected[i], 1e-5) << distribution << " " << name_of(method);
    }
  }
}

TEST(PickToLearn, EveryCopyOfAFailingRowCounts) {
  const Table table = sample("discrete", 600, 5);
  const Model model = certify(table, with_method(Method::pick_to_learn));
  const std::vector<bool> failed = model.failures(table);
  const Pilot pilot = prepared_for(table, svm_options_of(model.state())).pilot;
  std::size_t failures = 0;
  for (const std::size_t i : pilot.certified_rows()) failures += failed[i] ? 1 : 0;
  EXPECT_GT(failures, 8U);
  EXPECT_GE(model.certificate().support, failures);
}

TEST(PickToLearn, WithNoPicksItCountsWhatHoldOutCounts) {
  const Table table = sample("gaussians", 300, 6);
  Options options = with_method(Method::pick_to_learn);
  options.claims.protocol.max_picks = 0;
  const Certificate held_out = certify(table, with_method(Method::hold_out)).certificate();
  EXPECT_EQ(certify(table, options).certificate().support, held_out.support);
  EXPECT_EQ(held_out.upper, bounds::hold_out(150, held_out.support, 0.01).upper);
}

TEST(Certify, CountsTheCertifiedRowsWithinTheMarginAndTheLongest) {
  const Table table = sample("gaussians", 500, 7);
  const Pilot pilot = prepared_for(table, {}).pilot;
  for (const KernelKind kernel : {KernelKind::rbf, KernelKind::linear}) {
    const Model model = certify(table, {.model = {.kernel = kernel}});
    const std::vector<double> scores = scores_on(model, table);
    std::size_t within = 0;
    for (const std::size_t i : pilot.certified_rows())
      within += table.target->cells[i] * scores[i] <= 1 + 1e-7 ? 1 : 0;
    EXPECT_EQ(model.certificate().samples, 450U);
    EXPECT_EQ(model.certificate().support, within + (kernel == KernelKind::linear ? 1 : 0));
  }
}

TEST(Certify, ClassesAndCandidatesShareBeta) {
  const Certificate certificate =
      certify(sample("three-classes", 600, 8),
              {.claims = {{.beta = 0.06, .candidates = 10}}, .per_class = true})
          .certificate();
  ASSERT_EQ(certificate.classes.size(), 3U);
  double worst = 0;
  for (const ClassCertificate& claim : certificate.classes) {
    EXPECT_NEAR(claim.upper,
                bounds::scenario_compression(claim.samples, claim.support, 0.002).upper, 1e-12);
    worst = std::max(worst, claim.upper);
  }
  EXPECT_EQ(certificate.upper, worst);
  EXPECT_EQ(certificate.samples, 540U);
}

TEST(Certify, AFitWithNoTimeAtAllIsStillTrueAndVerifies) {
  const Table table = sample("rings", 300, 9);
  for (const Method method : {Method::scenario, Method::pick_to_learn, Method::hold_out}) {
    Options options = with_method(method);
    options.time_limit = 1e-9;
    const Model model = certify(table, options);
    if (method == Method::scenario) {
      EXPECT_GT(model.certificate().upper, 0.5) << "it has learnt nothing";
    } else {
      EXPECT_EQ(svm_of(*model.state().predictor).fit().training_rows, 32U);
    }
    EXPECT_EQ(model.state().replay.status, SolveStatus::time_limit);
    EXPECT_EQ(verify(Model::deserialize(model.serialize()), table).problems,
              std::vector<std::string>());
  }
}

TEST(Certify, TwoFitsAtOnceMatchOneAlone) {
  const Table table = sample("rings", 900, 10);
  const std::string alone = certify(table, {}, {.threads = 1}).serialize();
  std::string other;
  std::thread thread([&] { other = certify(table, {}, {.threads = 2}).serialize(); });
  EXPECT_EQ(certify(table, {}, {.threads = 3}).serialize(), alone);
  thread.join();
  EXPECT_EQ(other, alone);
}

struct Forgery : Model::State {
  Fit fit;
};

void set_option(Forgery& forgery, const char* name, int value) {
  json::object options = details_of(forgery.result)["options"].value().as_object();
  options[name] = value;
  add_details(forgery.result, {{"options", options}});
}

/// The model after an edit by a forger who also mends the checksum.
template <class Edit>
Model forged(const Model& model, const Edit& edit) {
  const SvmPredictor& honest = svm_of(*model.state().predictor);
  Forgery forgery{model.state(), honest.fit()};
  edit(forgery);
  forgery.predictor = std::make_shared<const SvmPredictor>(
      honest.preprocessor(), make_hinge_model(honest.svm().setup()), forgery.fit);
  return model_of(static_cast<const Model::State&>(forgery));
}

template <class Edit>
std::size_t problems_after(const Model& model, const Table& table, const Edit& edit) {
  return verify(forged(model, edit), table).problems.size();
}

TEST(Verify, RecomputesRatherThanTrustingTheChecksum) {
  const Table table = sample("rings", 300, 11);
  for (const Method method : {Method::scenario, Method::pick_to_learn, Method::hold_out}) {
    const Model model = certify(table, with_method(method));
    EXPECT_EQ(problems_after(model, table, [](Forgery&) {}), 0U);
    EXPECT_EQ(problems_after(model, table, [](Forgery& s) { s.result.certificate.upper *= 0.99; }),
              1U);
    EXPECT_EQ(problems_after(model, table, [](Forgery& s) { s.result.certificate.beta /= 2; }), 1U);
    EXPECT_EQ(
        problems_after(model, table, [](Forgery& s) { s.fit.machines[0].terms.weights[0] *= 0.5; }),
        1U);
    EXPECT_EQ(problems_after(model, table, [](Forgery& s) { s.fit.machines[0].offsets[0] += 2; }),
              1U);
    EXPECT_EQ(
        problems_after(model, table, [](Forgery& s) { s.fit.machines[0].terms.centres[1] = 0; }),
        1U);
    EXPECT_EQ(problems_after(model, table, [](Forgery& s) { set_option(s, "seed", 1); }), 1U);
    EXPECT_EQ(
        problems_after(model, table, [](Forgery& s) { s.result.certificate.assumptions.clear(); }),
        1U);
    EXPECT_EQ(problems_after(model, table,
                             [](Forgery& s) { s.result.certificate.status = Status::vacuous; }),
              1U);
    const Verification other = verify(model, sample("rings", 300, 12));
    EXPECT_FALSE(other.holds());
    EXPECT_TRUE(other.is_other_data);
  }
  const Table wave = sample("wave", 300, 13);
  const Model tube = certify(wave, {.model = {.kind = ModelKind::svr}});
  EXPECT_EQ(problems_after(tube, wave, [](Forgery& s) { s.fit.widening = 0; }), 1U);
  EXPECT_EQ(problems_after(tube, wave, [](Forgery& s) { s.fit.machines[0].offsets[0] -= 0.01; }),
            1U);
}

TEST(Verify, ReplaysTheFunctionHoweverLargeTheOffset) {
  Table table = sample("wave", 300, 14);
  for (double& target : table.target->cells) target += 1e9;
  const Model model = certify(table, with_method(Method::hold_out, {.kind = ModelKind::svr}));
  EXPECT_EQ(problems_after(model, table, [](Forgery&) {}), 0U);
  EXPECT_EQ(problems_after(model, table, [](Forgery& s) { s.fit.machines[0].offsets[0] += 1; }),
            1U);
  EXPECT_EQ(problems_after(model, table, [](Forgery& s) { s.fit.widening += 1; }), 1U);
}

TEST(Verify, TakesNoTimeLimitAsAnExcuseUnlessOneWasSet) {
  const Table table = sample("rings", 300, 15);
  const Model model = certify(table, with_method(Method::hold_out));
  const auto cut = [](Forgery& s) {
    s.replay.status = SolveStatus::time_limit;
    s.replay.steps = s.fit.training_rows;
  };
  EXPECT_EQ(problems_after(model, table, cut), 1U);
  const auto cut_by_a_limit = [&](Forgery& s) {
    cut(s);
    set_option(s, "time_limit", 1);
  };
  EXPECT_EQ(problems_after(model, table, cut_by_a_limit), 0U);
  const auto train_on_a_certified_row = [&](Forgery& s) {
    cut_by_a_limit(s);
    s.fit.support_rows[0] = prepared_for(table, svm_options_of(s)).pilot.certified_rows()[0];
  };
  EXPECT_EQ(problems_after(model, table, train_on_a_certified_row), 1U);
}

TEST(Verify, NeverVouchesForAnOldFileThatCannotBeReplayed) {
  const Table table = sample("rings", 300, 15);
  Options options = with_method(Method::hold_out);
  options.time_limit = 100;
  Context context;
  const Model cut =
      forged(certify(table, Split::by_position(300, 0), options, context), [](Forgery& s) {
        s.replay.is_by_position = s.replay.is_cut_at_unknown_step = true;
        s.replay.status = SolveStatus::time_limit;
      });
  const Verification verification = verify(cut, table);
  EXPECT_TRUE(verification.is_partial);
  EXPECT_FALSE(verification.holds());
}

TEST(Certify, TwoClassesOfZeroRowsLeaveTheOthersTheirCertificate) {
  std::vector<double> cells;
  std::vector<double> labels;
  for (std::size_t i = 0; i < 400; ++i) {
    labels.push_back(i < 8 ? static_cast<double>(i % 2) : static_cast<double>(2 + i % 2));
    cells.push_back(i < 8 ? 0 : (i % 2 == 0 ? 1 : -1) * (3 + static_cast<double>(i) / 400));
  }
  const Table table{.cells = Matrix::dense(400, 1, cells), .target = Target{.cells = labels}};
  const Model model = certify(
      table, {{.scale = Scale::none, .kernel = KernelKind::linear}, {{.is_independent = true}}});
  EXPECT_LT(model.certificate().upper, 0.2);
}

TEST(ModelFile, RefusesAnIntervalWhoseWeightsDoNotMatchItsFeatures) {
  const Model damaged = forged(
      certify(sample("wave", 100, 16), {.model = {.kind = ModelKind::interval}}), [](Forgery& s) {
        s.fit.machines[0].weights = Matrix::dense(1, 2, {1, 1});
      });
  EXPECT_TRUE(fails_with("does not have the parts",
                         [&] { return Model::deserialize(damaged.serialize()); }));
}

TEST(PacBayes, MatchesAFineSearchOverMu) {
  // From scipy, for 1000 margins of which 950 are 0.2 and the rest -0.1, at beta = 0.01.
  std::vector<double> margins(1000, 0.2);
  std::fill_n(margins.begin(), 50, -0.1);
  const PacBayes bound(margins);
  for (const auto& [found, truth] : {std::pair{bound.plain(0.01).upper, 0.36853},
                                     {bound.with_prior(0.99, 0.01).upper, 0.1931}}) {
    EXPECT_GE(found, truth);
    EXPECT_LE(found, 1.02 * truth);
  }
}

}  // namespace
}  // namespace riskcert
