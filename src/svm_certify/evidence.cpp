#include "svm_certify/evidence.hpp"

#include <algorithm>
#include <cmath>

#include "core/random.hpp"
#include "riskcert/rounding.hpp"
#include "table/bins.hpp"

namespace riskcert {
namespace {

constexpr std::size_t kHistogramBins = 48;
constexpr double kHistogramLow = -2;
constexpr double kHistogramHigh = 4;
constexpr std::size_t kTubeBins = 30;

std::optional<bounds::Count> vc_dimension(const Kernel& kernel, std::size_t features) {
  const std::optional<double> dimension = kernel.vc_dimension(features);
  if (!dimension) return std::nullopt;
  return static_cast<bounds::Count>(std::min(*dimension, 1e12));
}

Margins margins_of(const HingeModel& svm, const Prepared& prepared, const Outcome& outcome,
                   const Predictions& predictions, Context& context) {
  const Examples& examples = prepared.examples;
  const Compression& compression = svm_learner_of(outcome).compression();
  const std::vector<double> norms =
      outcome.certificate.method == Method::scenario
          ? compression.feature_norms
          : feature_norms(svm.setup().kernel, examples.points, context);
  Margins margins{.values = {},
                  .feature_norms = {},
                  .norm = compression.norm,
                  .dimension = vc_dimension(svm.setup().kernel, examples.points.columns())};
  for (const std::size_t i : prepared.pilot.certified_rows()) {
    const double margin =
        (examples.class_of(i) == 1 ? 1 : -1) * predictions.scores.row(i).values[0];
    margins.values.push_back(margin);
    margins.feature_norms.push_back(norms[i]);
    margins.error += predictions.values[i] == examples.targets[i] ? 0 : 1;
    margins.ramp_loss += std::clamp(1 - margin, 0.0, 1.0);
    margins.radius = std::max(margins.radius, norms[i]);
  }
  margins.error /= static_cast<double>(margins.values.size());
  margins.ramp_loss /= static_cast<double>(margins.values.size());
  return margins;
}

json::object margins_to_json(const Margins& margins) {
  std::vector<std::size_t> counts(kHistogramBins);
  for (const double margin : margins.values) {
    const double place =
        (margin + 1e-6 - kHistogramLow) / (kHistogramHigh - kHistogramLow) * kHistogramBins;
    ++counts[static_cast<std::size_t>(std::clamp(place, 0.0, kHistogramBins - 1.0))];
  }
  return {{"error", margins.error},
          {"ramp_loss", margins.ramp_loss},
          {"radius", margins.radius},
          {"norm", margins.norm},
          {"dimension", or_null(margins.dimension)},
          {"histogram",
           json::object{
               {"low", kHistogramLow}, {"high", kHistogramHigh}, {"counts", to_array(counts)}}}};
}

/// Means and counts over bins of rows with like predictions.
json::object tube_bins(const Predictions& predictions, const std::vector<double>& targets) {
  std::vector<std::size_t> order = first_indices(targets.size());
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return predictions.values[i]; });
  const std::vector<std::span<const std::size_t>> bins = bins_of(order, kTubeBins);
  const auto means = [&](const std::vector<double>& values) {
    json::array found;
    for (const std::span<const std::size_t> bin : bins) {
      double mean = 0;
      for (const std::size_t i : bin) mean += values[i] / static_cast<double>(bin.size());
      found.emplace_back(mean);
    }
    return found;
  };
  json::array rows;
  json::array outside;
  for (const std::span<const std::size_t> bin : bins) {
    rows.emplace_back(bin.size());
    outside.emplace_back(std::ranges::count_if(bin, [&](std::size_t i) {
      return targets[i] < predictions.lower[i] || targets[i] > predictions.upper[i];
    }));
  }
  return {{"rows", std::move(rows)},           {"outside", std::move(outside)},
          {"target", means(targets)},          {"prediction", means(predictions.values)},
          {"lower", means(predictions.lower)}, {"upper", means(predictions.upper)}};
}

json::object tube_to_json(const Predictions& predictions, const std::vector<double>& targets) {
  const std::size_t rows = predictions.values.size();
  double mean = 0;
  double widest = 0;
  for (std::size_t i = 0; i < rows; ++i) {
    const double half = (predictions.upper[i] - predictions.lower[i]) / 2;
    mean += half / static_cast<double>(rows);
    widest = std::max(widest, half);
  }
  json::object tube = tube_bins(predictions, targets);
  tube["mean_half_width"] = mean;
  // The widest is one row's, so it is rounded.
  tube["largest_half_width"] = parse_number(number_up(widest, 2)).value_or(widest);
  return tube;
}

}  // namespace

Evidence gather_evidence(const Prepared& prepared, const Outcome& outcome, Context& context) {
  const HingeModel& svm = svm_learner_of(outcome).svm();
  const Fit& fit = svm_learner_of(outcome).training().fit;
  const Examples& examples = prepared.examples;
  // The scenario method has already scored every row.
  const bool is_scored = outcome.certificate.method == Method::scenario &&
                         svm_learner_of(outcome).compression().scores.size() == examples.size();
  Evidence evidence{
      is_scored ? svm.answer(fit, examples.points, svm_learner_of(outcome).compression().scores)
                : svm.predict(fit, examples.points, context)};
  const std::vector<double> violations =
      svm.violations(fit, evidence.predictions, examples.targets);
  const auto failures =
      std::count_if(violations.begin(), violations.end(), [](double v) { return v > 0; });
  evidence.training_error = static_cast<double>(failures) / static_cast<double>(examples.size());
  if (svm.setup().kind == ModelKind::svm && prepared.view.classes().size() == 2) {
    evidence.margins = margins_of(svm, prepared, outcome, evidence.predictions, context);
  }
  return evidence;
}

json::object to_json(const Evidence& evidence, const std::vector<double>& targets) {
  json::object object{{"training_error", evidence.training_error}};
  if (evidence.margins) object["margins"] = margins_to_json(*evidence.margins);
  if (!evidence.predictions.lower.empty())
    object["tube"] = tube_to_json(evidence.predictions, targets);
  return object;
}

bool has_tied_values(const Matrix& points) {
  if (points.is_sparse()) return true;
  std::vector<double> values(std::min<std::size_t>(points.rows(), 1000));
  for (std::size_t k = 0; k < std::min<std::size_t>(points.columns(), 200); ++k) {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = points.row(i).values[k];
    std::sort(values.begin(), values.end());
    if (std::adjacent_find(values.begin(), values.end()) != values.end()) return true;
  }
  return false;
}

}  // namespace riskcert
