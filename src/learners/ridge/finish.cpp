#include "learners/ridge/finish.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "learners/ridge/candidates.hpp"

namespace riskcert::ridge {

void calibrate(Fitted& fitted, const Grid& scores, std::span<const double> targets,
               Context& context) {
  const std::vector<std::size_t>& present = fitted.coding.present;
  std::vector<std::vector<double>> class_scores;
  std::vector<std::size_t> labels;
  for (std::size_t i = 0; i < targets.size(); ++i) {
    class_scores.push_back(fitted.coding.class_scores(scores, i));
    labels.push_back(std::ranges::lower_bound(present, static_cast<std::size_t>(targets[i])) -
                     present.begin());
  }
  fitted.calibration = Calibration::fit(class_scores, labels, context);
  std::size_t errors = 0;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const std::vector<double> p = fitted.calibration.probabilities(class_scores[i]);
    if (p[labels[i]] < std::ranges::max(p) - 1e-9) ++errors;
  }
  fitted.estimated_error = static_cast<double>(errors) / static_cast<double>(labels.size());
}

Grid fit_spread(Fitted& fitted, const Sample& sample, const Grid& scores, Context& context) {
  constexpr double kLeastMean = 1e-6;
  const std::size_t size = sample.size();
  Grid sizes(1, size);
  double mean = kLeastMean;
  for (std::size_t i = 0; i < size; ++i) {
    sizes[0][i] = std::abs(sample.targets[0][i] - scores[0][i]);
    mean += sizes[0][i] / static_cast<double>(size);
  }
  for (std::size_t i = 0; i < size; ++i) sizes[0][i] = std::min(sizes[0][i], 8 * mean) - mean;

  MemberSettings recipe = fitted.members.front().recipe;
  recipe.smoother.shape = Shape::laplace;
  const Grid distances = recipe.measures(recipe.points(sample.rows, context), context);
  recipe.smoother.width = typical_measure(Shape::laplace, distances);
  const auto system = context.lease<Cholesky>();
  TriedSettings best{.loss = std::numeric_limits<double>::max()};
  // No smaller ridge: neighbours' residuals mirror each other, which would make one look good.
  for (const double ridge : {16, 4, 1}) {
    recipe.smoother.ridge = ridge;
    factor_ridge(*system, distances, recipe.smoother, context);
    Grid left_out = left_out_scores(*system, sizes, sample.units, Shape::laplace, context);
    const Spread spread{{recipe, 1, solve_ridge(*system, sizes, context)}, mean};
    // The mean width of intervals that are scaled to the root mean square of the ratios.
    double widths = 0;
    double squares = 0;
    for (std::size_t i = 0; i < size; ++i) {
      const double width = spread(left_out[0][i]);
      widths += width;
      squares += (sizes[0][i] + mean) * (sizes[0][i] + mean) / (width * width);
    }
    const double loss = widths * std::sqrt(squares);
    if (!is_better(loss, best.loss)) break;
    best = {.scores = std::move(left_out), .loss = loss};
    fitted.spread = spread;
  }
  return std::move(best.scores);
}

void measure_residuals(Fitted& fitted, const Grid& scores, const Grid& spread_scores,
                       std::span<const double> targets) {
  constexpr std::size_t kIntervals = kResidualQuantiles - 1;
  const Grid encoded = fitted.coding.encode(targets);
  std::vector<double> ratios;
  for (std::size_t i = 0; i < targets.size(); ++i) {
    ratios.push_back(std::abs(encoded[0][i] - scores[0][i]) /
                     (*fitted.spread)(spread_scores[0][i]));
  }
  std::ranges::sort(ratios);
  fitted.residual_quantiles.clear();
  for (std::size_t k = 0; k <= kIntervals; ++k) {
    fitted.residual_quantiles.push_back(
        ratios[(k * (ratios.size() - 1) + kIntervals / 2) / kIntervals]);
  }
  fitted.estimated_error = std::min(fitted.coding.unit * fitted.coding.loss(scores, encoded),
                                    std::numeric_limits<double>::max());
}

}  // namespace riskcert::ridge
