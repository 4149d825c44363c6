// Many classes, many rows, and rows like text.
#include <algorithm>

#include "core/random.hpp"
#include "engine/model_state.hpp"
#include "expect.hpp"
#include "learners/svm/duels.hpp"
#include "learners/svm/svm_predictor.hpp"
#include "results/details.hpp"
#include "svm_certify/plan.hpp"

namespace riskcert {
namespace {

/// Overlapping clouds along a spiral.
Table clouds(std::size_t classes, std::size_t rows, std::uint64_t seed) {
  Random random(seed);
  std::vector<double> cells;
  Target target;
  for (std::size_t i = 0; i < rows; ++i) {
    const double label = target.cells.emplace_back(static_cast<double>(i % classes));
    cells.push_back(label * std::cos(label) + 2 * random.normal());
    cells.push_back(label * std::sin(label) + 2 * random.normal());
  }
  return {.cells = Matrix::dense(rows, 2, std::move(cells)), .target = std::move(target)};
}

std::size_t most_voted(std::span<const double> scores, std::size_t classes) {
  std::vector<std::size_t> votes(classes);
  std::size_t pair = 0;
  for (std::size_t first = 0; first < classes; ++first) {
    for (std::size_t second = first + 1; second < classes; ++second)
      ++votes[scores[pair++] > 0 ? second : first];
  }
  return std::ranges::max_element(votes) - votes.begin();
}

TEST(Duels, TheWinnerOfAnyTournamentIsThatOfAFullCount) {
  Random random(1);
  for (int trial = 0; trial < 3000; ++trial) {
    const std::size_t classes = 3 + random.below(12);
    std::vector<double> scores(classes * (classes - 1) / 2);
    for (double& score : scores) score = std::round(3 * random.normal());
    std::vector<int> asked(scores.size());
    Ballot ballot(scores, classes, [&](std::size_t pair) { return 0.0 * ++asked[pair]; });
    ASSERT_EQ(ballot.winner(), most_voted(scores, classes));
    ASSERT_EQ(std::ranges::max(asked), 1);
  }
}

TEST(Duels, ScoresAreWithinTheirRoundingBounds) {
  Context context;
  for (const std::size_t classes : {4, 30}) {
    for (const KernelKind kind : {KernelKind::rbf, KernelKind::poly}) {
      const Model model = certify(clouds(classes, 20 * classes, 1), {.model = {.kernel = kind}});
      const SvmPredictor& predictor = svm_of(*model.state().predictor);
      const Kernel& kernel = predictor.svm().setup().kernel;
      const Expansions exact = expansions_of(kernel, predictor.fit(), context);
      const Duels duels(kernel, predictor.fit(), context);
      const std::vector<double> errors = duels.errors(2);
      const Matrix points = predictor.preprocessor().apply(clouds(classes, 35, 2), context);
      duels.for_each_row(points, context, [&](std::size_t i, Ballot& ballot) {
        for (std::size_t pair = 0; pair < errors.size(); ++pair) {
          ASSERT_LE(std::abs(ballot.function(pair) - exact.extended(pair, points.row(i))),
                    errors[pair] * std::sqrt(kernel.diagonal(points.row(i))));
        }
      });
      EXPECT_LT(std::ranges::max(errors), 1e-9);
    }
  }
}

TEST(Duels, BriefPredictionsAreTheVotesOfTheScores) {
  constexpr std::size_t kClasses = 30;
  const Table table = clouds(kClasses, 300, 1);
  const Table fresh = clouds(kClasses, 200, 2);
  for (const KernelKind kind : {KernelKind::rbf, KernelKind::linear}) {
    const Model model = certify(table, {.model = {.kernel = kind}});
    const Predictions full = model.predict(fresh);
    const Predictions brief = model.predict(fresh, {.threads = 1}, Detail::answers);
    EXPECT_EQ(brief.values, full.values);
    EXPECT_EQ(brief.scores.entries(), 0);
    for (std::size_t i = 0; i < full.values.size(); ++i)
      ASSERT_EQ(full.values[i], most_voted(full.scores.row(i).values, kClasses));
    EXPECT_TRUE(verify(model, table).holds());
  }
}

TEST(Duels, PairsThatATimeLimitLeavesUnsolvedProveNothing) {
  const Table table = clouds(30, 300, 1);
  for (const KernelKind kind : {KernelKind::rbf, KernelKind::linear}) {
    const Model model = certify(table, {.model = {.kernel = kind}, .time_limit = 1e-9});
    EXPECT_EQ(model.certificate().upper, 1);
    EXPECT_EQ(verify(Model::deserialize(model.serialize()), table).problems,
              std::vector<std::string>());
  }
}

TEST(Duels, PairsThatATimeLimitLeavesUncheckedProveNothingButStillVote) {
  Context context;
  const Table table = clouds(5, 300, 1);
  const Split split = split_for(table, {}, context);
  const Options options = resolve({}, table, split);
  const Prepared prepared = *prepare(table, split, options, context);
  SvmLearner whole(options, prepared.view, context);
  SvmLearner cut = whole;
  Effort effort = effort_of(options, 0, {});
  effort.leaves_offsets = true;
  const Training training = train(whole.svm(), prepared.examples, effort, context);
  const auto conclude_from = [&](const std::vector<bool>& counts, std::size_t extra_rows) {
    const Protocol& protocol = options.claims.protocol;
    return conclude({"error"}, protocol, prepared.pilot, counts, Budget(protocol), extra_rows);
  };
  EXPECT_LT(whole.prove_training(training, prepared.examples, conclude_from, {}, {}, context).upper,
            1);
  EXPECT_EQ(
      cut.prove_training(training, prepared.examples, conclude_from, {}, Deadline(-1), context)
          .upper,
      1);
  EXPECT_EQ(cut.training().status, SolveStatus::time_limit);
  for (std::size_t pair = 0; pair < training.fit.machines.size(); ++pair) {
    EXPECT_NEAR(cut.training().fit.machines[pair].offsets.at(0),
                whole.training().fit.machines[pair].offsets.at(0), 1e-6);
  }
}

TEST(Blocks, ALongTableIsPredictedAsItsRowsAreAlone) {
  constexpr std::size_t kRows = 270'000;  // more than one block
  Table fresh = clouds(3, kRows, 2);
  fresh.target.reset();
  const Table last{.cells = fresh.cells.select(indices_between(kRows - 50, kRows))};
  std::vector<double> cells(2 * kRows);
  cells.back() = kInfinity;
  const Table flawed{.cells = Matrix::dense(kRows, 2, std::move(cells))};
  for (const std::size_t classes : {2, 3}) {
    const Model model = certify(clouds(classes, 60, 1), {.model = {.kernel = KernelKind::linear}});
    const Predictions all = model.predict(fresh);
    const Predictions few = model.predict(last);
    EXPECT_TRUE(std::ranges::equal(std::span(all.values).last(50), few.values));
    EXPECT_TRUE(std::ranges::equal(all.scores.row(kRows - 1).values, few.scores.row(49).values));
    EXPECT_TRUE(fails_with("row 270000", [&] { return model.predict(flawed); }));
  }
}

/// Each row has one column from each of `words` ranges of `choices` columns.
Table bags(std::size_t words, std::size_t choices) {
  Random random(1);
  std::vector<std::size_t> starts{0};
  std::vector<std::uint32_t> indices;
  Target target;
  for (std::size_t i = 0; i < 120; ++i) {
    for (std::size_t w = 0; w < words; ++w)
      indices.push_back(static_cast<std::uint32_t>(w * choices + random.below(choices)));
    starts.push_back(indices.size());
    target.cells.push_back(static_cast<double>(i % 2));
  }
  return {.cells = Matrix::sparse(words * choices, starts, indices,
                                  std::vector<double>(indices.size(), 1)),
          .target = std::move(target)};
}

TEST(Advice, OnlyRowsLikeTextAreSentToTheLinearKernel) {
  const auto suggests_linear = [](const Table& table, KernelKind kernel) {
    const Model model = certify(table, {.model = {.kernel = kernel}});
    return model.result().json().find("like text") != std::string::npos;
  };
  EXPECT_TRUE(suggests_linear(bags(60, 300), KernelKind::rbf));
  EXPECT_FALSE(suggests_linear(bags(60, 300), KernelKind::linear));
  EXPECT_FALSE(suggests_linear(bags(14, 9), KernelKind::rbf));   // a census, one-hot
  EXPECT_FALSE(suggests_linear(bags(300, 4), KernelKind::rbf));  // a gene, one-hot
}

}  // namespace
}  // namespace riskcert
