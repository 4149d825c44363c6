#include "learners/ridge/ensemble.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/random.hpp"
#include "learners/ridge/fitted.hpp"
#include "table/cells.hpp"

namespace riskcert::ridge {
namespace {

void append_probabilities(const Fitted& fitted, const Grid& scores, std::vector<double>& all) {
  const Coding& coding = fitted.coding;
  for (std::size_t i = 0; i < scores.columns(); ++i) {
    const std::vector<double> p = fitted.calibration.probabilities(coding.class_scores(scores, i));
    const std::size_t first = all.size();
    all.resize(first + coding.classes);
    for (std::size_t c = 0; c < p.size(); ++c) all[first + coding.present[c]] = p[c];
  }
}

void append_intervals(const Fitted& fitted, const Grid& scores, const Grid& spread_scores,
                      Outputs& predictions) {
  using Range = std::numeric_limits<double>;
  const Coding& coding = fitted.coding;
  for (std::size_t i = 0; i < scores.columns(); ++i) {
    const double centre = coding.means[0] + coding.unit * scores[0][i];
    const double spread = coding.unit * (*fitted.spread)(spread_scores[0][i]);
    predictions.centres.push_back(std::clamp(centre, Range::lowest(), Range::max()));
    predictions.spreads.push_back(std::clamp(spread, Range::min(), Range::max()));
  }
}

Matrix preprocess(const Preprocessor& preprocessor, const Table& table,
                  std::span<const std::size_t> rows, Context& context) {
  Table part{.cells = table.cells.select(rows),
             .columns = table.columns,
             .source = table.source,
             .file_columns = table.file_columns,
             .reading_rules = table.reading_rules};
  for (const std::size_t i : rows)
    part.lines.push_back(table.lines.empty() ? i + 1 : table.lines[i]);
  return preprocessor.apply(part, context);
}

template <class BlockAt>
Outputs predict_blocks(const Fitted& fitted, std::size_t rows, Context& context,
                       const BlockAt& block_at) {
  constexpr std::size_t kBlockRows = 4096;
  std::vector<Scorer> scorers;
  scorers.reserve(fitted.members.size());
  for (const Member& member : fitted.members) scorers.emplace_back(member, fitted.centres, context);
  std::optional<Scorer> spread;
  if (fitted.spread) spread.emplace(fitted.spread->member, fitted.centres, context);

  Outputs predictions;
  for (std::size_t first = 0; first < rows; first += kBlockRows) {
    const Matrix block = block_at(first, std::min(kBlockRows, rows - first));
    Grid scores(fitted.coding.outputs(), block.rows());
    for (std::size_t m = 0; m < scorers.size(); ++m) {
      scores.add(fitted.members[m].weight, scorers[m](block, context));
    }
    if (spread) {
      append_intervals(fitted, scores, (*spread)(block, context), predictions);
    } else {
      append_probabilities(fitted, scores, predictions.probabilities);
    }
  }
  return predictions;
}

}  // namespace

double Spread::operator()(double score) const { return std::max(mean + 0.75 * score, 0.3 * mean); }

Outputs Ensemble::predict(const Table& table, Context& context) const {
  return predict(table, first_indices(table.cells.rows()), context);
}

Outputs Ensemble::predict(const Table& table, std::span<const std::size_t> rows,
                          Context& context) const {
  check_shape(table);
  return predict_blocks(*fitted_, rows.size(), context, [&](std::size_t first, std::size_t count) {
    return preprocess(preprocessor(), table, rows.subspan(first, count), context);
  });
}

Outputs Ensemble::predict(const Matrix& points, Context& context) const {
  return predict_blocks(*fitted_, points.rows(), context,
                        [&](std::size_t first, std::size_t count) {
                          return points.select(indices_between(first, first + count));
                        });
}

std::size_t Ensemble::classes() const { return fitted_->coding.classes; }
std::vector<std::string> Ensemble::review(const Table& table) const {
  return preprocessor().review(table, fitted_->centres);
}

const Matrix& Ensemble::centres() const { return fitted_->centres; }
const Preprocessor& Ensemble::preprocessor() const { return fitted_->preprocessor; }
double Ensemble::estimated_error() const { return fitted_->estimated_error; }

double Ensemble::residual_quantile(double share) const {
  const std::vector<double>& quantiles = fitted_->residual_quantiles;
  if (quantiles.empty()) fail("a classifier has no residuals");
  const double place = std::clamp(share, 0.0, 1.0) * static_cast<double>(quantiles.size() - 1);
  return std::lerp(quantiles[static_cast<std::size_t>(place)],
                   quantiles[static_cast<std::size_t>(std::ceil(place))],
                   place - std::floor(place));
}

std::size_t Ensemble::expected_picks(std::size_t rows) const {
  if (classes() == 0) fail("only a classifier picks rows");
  constexpr double kPicksPerError = 1.05;  // picks spoil a few more rows than they mend
  // One more error covers a pilot that showed none.
  const double rate =
      kPicksPerError * estimated_error() + 1 / static_cast<double>(fitted_->trained_rows + 1);
  const auto picks = static_cast<std::size_t>(std::round(rate * static_cast<double>(rows)));
  return std::max<std::size_t>(std::min(picks, rows), 1);
}

std::string Ensemble::description() const {
  static constexpr std::array kKernels{"Laplace kernel", "Gaussian kernel", "Manhattan kernel",
                                       "linear model"};
  static constexpr std::array kViews{"ranks",
                                     "standardised columns",
                                     "robustly scaled columns",
                                     "ranks and categories",
                                     "weighted frequencies",
                                     "rows of unit length"};
  static constexpr std::array kMetrics{"", " with learnt column weights", " with a learnt metric",
                                       " with learnt thresholds"};
  const std::vector<Member>& members = fitted_->members;
  const MemberSettings& main = members.front().recipe;
  std::string phrase = concat("a ", kKernels.at(static_cast<std::size_t>(main.smoother.shape)),
                              " on ", kViews.at(static_cast<std::size_t>(main.features->view)),
                              kMetrics.at(static_cast<std::size_t>(main.metric.kind)));
  if (members.size() == 1) return phrase;
  return concat("an average of ", members.size(), " ridge regressions, led by ", phrase);
}

json::object Ensemble::summary() const {
  json::array members;
  for (const Member& member : fitted_->members) {
    const MemberSettings& recipe = member.recipe;
    members.push_back({{"weight", member.weight},
                       {"kernel", std::string(kShapeNames(recipe.smoother.shape))},
                       {"view", std::string(kViewNames(recipe.features->view))},
                       {"metric", std::string(kDistanceNames(recipe.metric.kind))},
                       {"width", recipe.smoother.width},
                       {"ridge", recipe.smoother.ridge}});
  }
  return {{"members", std::move(members)},
          {"trained_rows", fitted_->trained_rows},
          {"centres", fitted_->centres.rows()},
          {"estimated_error", fitted_->estimated_error}};
}

}  // namespace riskcert::ridge
