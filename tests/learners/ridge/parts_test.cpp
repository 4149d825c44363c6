// The numerical parts, against plain formulas and brute force.
#include <cmath>

#include <gtest/gtest.h>

#include "learners/ridge/calibration.hpp"
#include "learners/ridge/cases.hpp"
#include "learners/ridge/fitted.hpp"
#include "learners/ridge/growth.hpp"
#include "numerics/columns.hpp"

namespace riskcert::ridge {
namespace {

double plain_value(Shape shape, double width, Matrix::Row x, Matrix::Row z) {
  double squares = 0;
  double sizes = 0;
  double product = 0;
  for (std::size_t k = 0; k < x.values.size(); ++k) {
    squares += std::pow(x.values[k] - z.values[k], 2);
    sizes += std::abs(x.values[k] - z.values[k]);
    product += x.values[k] * z.values[k];
  }
  if (shape == Shape::linear) return product / width;
  if (shape == Shape::gaussian) return std::exp(-squares / (width * width));
  return std::exp(-(shape == Shape::laplace ? std::sqrt(squares) : sizes) / width);
}

/// Two outputs, and units of three rows.
Sample sample_of(std::size_t rows) {
  const Case line(rows, 3, 0, noisy_line);
  Sample sample{line.table.cells, Grid(2, rows)};
  for (std::size_t i = 0; i < rows; ++i) {
    sample.targets[0][i] = line.targets[i];
    sample.targets[1][i] = std::sin(3 * line.cells[3 * i + 1]);
    sample.units.push_back(i / 3);
  }
  return sample;
}

MemberSettings recipe_of(const Sample& sample, Shape shape) {
  Encoding encoding;
  encoding.columns.resize(sample.rows.columns());
  return {std::make_shared<const Features>(fit_views(sample.rows, sample.size(), encoding, {})[0]),
          {},
          {shape, 2, 0.3}};
}

void expect_near(const Grid& found, const Grid& expected, double tolerance) {
  ASSERT_EQ(found.columns(), expected.columns());
  for (std::size_t output = 0; output < found.rows(); ++output) {
    for (std::size_t i = 0; i < found.columns(); ++i) {
      ASSERT_NEAR(found[output][i], expected[output][i], tolerance) << output << " " << i;
    }
  }
}

/// The scores of the examples from `first` up to `last`, from a fit to all the others.
Grid refitted_scores(const MemberSettings& recipe, const Sample& sample, std::size_t first,
                     std::size_t last, Context& context) {
  std::vector<std::size_t> kept = first_indices(sample.size());
  std::erase_if(kept, [&](std::size_t i) { return i >= first && i < last; });
  const Sample rest = sample.select(kept);
  const Member member = train_member(recipe, rest.rows, rest.targets, context);
  return Scorer(member, rest.rows, context)(rows_between(sample.rows, first, last), context);
}

TEST(Pairwise, FollowsTheFormulasOnDenseAndSparsePoints) {
  Context context;
  const Matrix dense = Case(53, 5, 0, noisy_line).table.cells;
  for (const Shape shape : {Shape::laplace, Shape::gaussian, Shape::manhattan, Shape::linear}) {
    for (const Matrix& points : {dense, without_zeros(dense, context)}) {
      if (shape == Shape::manhattan && points.is_sparse()) continue;
      const Grid values = Pairwise(points, shape, context).kernel(points, 1.7, context);
      for (std::size_t i = 0; i < dense.rows(); ++i) {
        for (std::size_t j = 0; j < dense.rows(); ++j) {
          ASSERT_NEAR(values[i][j], plain_value(shape, 1.7, dense.row(i), dense.row(j)), 1e-13);
        }
      }
    }
  }
}

TEST(Ridge, SolvesItsEquations) {
  Context context;
  const Sample sample = sample_of(70);
  const MemberSettings recipe = recipe_of(sample, Shape::laplace);
  const Member member = train_member(recipe, sample.rows, sample.targets, context);
  Grid left_side = Scorer(member, sample.rows, context)(sample.rows, context);
  left_side.add(recipe.smoother.ridge, member.coefficients);
  expect_near(left_side, sample.targets, 1e-11);
}

TEST(Ridge, LeftOutScoresAreThoseOfRefits) {
  Context context;
  const Sample sample = sample_of(171);
  const MemberSettings recipe = recipe_of(sample, Shape::gaussian);
  Cholesky system;
  factor_ridge(system, recipe.measures(recipe.points(sample.rows, context), context),
               recipe.smoother, context);
  for (const std::size_t first : {0, 21}) {
    const Grid scores =
        left_out_scores(system, sample.targets, std::span(sample.units).subspan(first),
                        recipe.smoother.shape, context);
    for (std::size_t i = first; i < sample.size(); i += 42) {
      expect_near(scores.select_columns(indices_between(i - first, i - first + 3)),
                  refitted_scores(recipe, sample, i, i + 3, context), 1e-10);
    }
  }
}

TEST(Growth, ConjugateGradientsAgreeWithTheDualFit) {
  Context context;
  Steps steps({}, 1000);
  const Sample sample = sample_of(90);
  const MemberSettings recipe = recipe_of(sample, Shape::linear);
  const Checked grown = train_and_check(recipe, sample, 10, 30, steps, context).value();
  expect_near(grown.scores, refitted_scores(recipe, sample, 60, 90, context), 1e-9);
  expect_near(grown.member.coefficients,
              train_member(recipe, sample.rows, sample.targets, context).coefficients, 1e-9);
}

TEST(Growth, NystromIsExactWhenTheOtherRowsRepeatTheCentres) {
  Context context;
  Steps steps({}, 1000);
  std::vector<std::size_t> copies = first_indices(240);
  for (std::size_t& i : copies) i %= 110;
  const Sample sample = sample_of(110).select(copies);
  const MemberSettings recipe = recipe_of(sample, Shape::laplace);
  const Checked grown = train_and_check(recipe, sample, 110, 20, steps, context).value();
  expect_near(grown.scores, refitted_scores(recipe, sample, 220, 240, context), 1e-4);
  const Member exact = train_member(recipe, sample.rows, sample.targets, context);
  expect_near(Scorer(grown.member, sample.rows, context)(sample.rows, context),
              Scorer(exact, sample.rows, context)(sample.rows, context), 1e-4);
}

TEST(Distance, FindsTheDirectionOfALinearFunction) {
  Context context;
  const Matrix points = Case(200, 3, 0, noisy_line).table.cells;
  Grid targets(1, points.rows());
  for (std::size_t i = 0; i < points.rows(); ++i)
    targets[0][i] = points.row(i).values[0] - points.row(i).values[1];
  Distance metric;
  for (int round = 0; round < 2; ++round) {
    const Grid moments = gradient_moments(DistanceKind::full, metric, points, targets,
                                          {Shape::laplace, 2, 0.01}, context);
    EXPECT_NEAR(moments[0][0], 1.5, 0.15);
    EXPECT_NEAR(moments[0][1], -1.5, 0.15);
    EXPECT_NEAR(moments[2][2], 0, 0.05);
    metric = Distance::of(DistanceKind::full, moments, context);
  }
}

TEST(Distance, AWarpIsSteepestAtAThreshold) {
  Context context;
  const Matrix points = Case(200, 2, 0, [](std::span<double> x, Random& random) {
                          for (double& cell : x) cell = kRankSpan * (random.uniform() - 0.5);
                          return 0.0;
                        }).table.cells;
  Grid targets(1, points.rows());
  for (std::size_t i = 0; i < points.rows(); ++i)
    targets[0][i] = points.row(i).values[1] > kRankSpan / 4 ? 1.5 : -0.5;
  const Grid moments = gradient_moments(DistanceKind::warped, {}, points, targets,
                                        {Shape::manhattan, 1, 0.1}, context);
  const std::span<const double> bins = moments.row(1);
  EXPECT_NEAR(std::ranges::max_element(bins) - bins.begin(), 0.75 * kWarpBins, 1);
  EXPECT_LT(std::ranges::max(moments.row(0)), std::ranges::max(bins) / 10);
}

TEST(Folds, KeepUnitsWhole) {
  const std::vector<std::size_t> units{7, 3, 7, 9, 3, 4, 9, 9, 5};
  std::size_t covered = 0;
  for (const Fold& fold : make_folds(units, 3)) {
    covered += units.size() - fold.others;
    for (const std::size_t own : std::span(fold.order).subspan(fold.others)) {
      for (const std::size_t other : std::span(fold.order).first(fold.others))
        EXPECT_NE(units[own], units[other]);
    }
  }
  EXPECT_EQ(covered, units.size());
}

TEST(Calibration, RecoversALogisticLaw) {
  Context context;
  Random random(3);
  std::vector<std::vector<double>> scores;
  std::vector<std::size_t> labels;
  for (int i = 0; i < 4000; ++i) {
    const double score = random.normal();
    scores.push_back({-score, score});
    labels.push_back(random.uniform() < 1 / (1 + std::exp(-1.6 * score - 1)) ? 1 : 0);
  }
  const Calibration fitted = Calibration::fit(scores, labels, context);
  EXPECT_NEAR(fitted.slope, 0.8, 0.08);
  EXPECT_NEAR(fitted.offsets[1] - fitted.offsets[0], 1, 0.15);
}

TEST(Refitter, IsTheRidgeRegressionOnThePilotAndTheLighterPicks) {
  Context context;
  const Case data(80, 3, 2, same_signs);
  const Pilot pilot = data.pilot();
  const std::span<const std::size_t> picks = std::span(pilot.certified_rows()).first(7);
  const Ensemble start = data.learn({.steps = 1}).predictor;
  Refitter in_batches(start, context);
  static_cast<void>(in_batches.add(data.examples().select(picks.first(3)), context));
  const Ensemble refitted = in_batches.add(data.examples().select(picks.subspan(3)), context);
  EXPECT_EQ(refitted.to_json(),
            Refitter(start, context).add(data.examples().select(picks), context).to_json());

  std::vector<double> targets;
  for (const std::size_t i : pilot.rows()) targets.push_back(data.targets[i]);
  for (const std::size_t i : picks) targets.push_back(data.targets[i]);
  const Fitted& fitted = refitted.fitted();
  const Member& member = fitted.members.at(0);
  Grid left_side = Scorer(member, fitted.centres, context)(fitted.centres, context);
  for (std::size_t i = 0; i < targets.size(); ++i) {
    const double weight = i < pilot.rows().size() ? 1 : kPickWeight;
    left_side[0][i] += member.recipe.smoother.ridge / weight * member.coefficients[0][i];
  }
  expect_near(left_side, fitted.coding.encode(targets), 1e-10);
}

}  // namespace
}  // namespace riskcert::ridge
