#include "learners/svm/setup.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/random.hpp"
#include "numerics/expansion.hpp"
#include "riskcert/option_records.hpp"
#include "table/cells.hpp"
#include "table/vocabulary.hpp"

namespace riskcert {
namespace {

constexpr std::size_t kMaxBasisSize = 2000;

bool uses_basis(ModelKind kind) { return family_of(kind).landmarks > 0; }

double mean_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

std::vector<double> fit_class_weights(const ClassWeights& wanted, const Examples& pilot,
                                      const std::vector<std::string>& classes) {
  std::vector<double> weights(classes.size(), 1);
  if (wanted.balanced) {
    std::vector<double> counts(classes.size());
    for (std::size_t i = 0; i < pilot.size(); ++i) ++counts[pilot.class_of(i)];
    const auto seen =
        static_cast<double>(std::ssize(counts) - std::count(counts.begin(), counts.end(), 0.0));
    for (std::size_t k = 0; k < classes.size(); ++k) {
      // A class that the pilot lacks is at least as rare as one with a single row there.
      weights[k] = static_cast<double>(pilot.size()) / (seen * std::max(counts[k], 1.0));
    }
  }
  for (const auto& [label, weight] : wanted.by_label) {
    const std::size_t place = Vocabulary(classes).find(label);
    if (place == Vocabulary::kUnknown)
      fail(option::class_weight, " names \"", label, "\", which no row has as its label");
    weights[place] *= weight;
  }
  return weights;
}

void fit_basis(Setup& setup, const PilotView& view, Context& context) {
  const Examples& pilot = view.examples();
  if (setup.kernel.kind != KernelKind::linear) {
    const std::size_t most = family_of(setup.kind).landmarks;
    setup.landmarks = pilot.points.select(first_indices(std::min(most, pilot.size())));
  }
  if (setup.kind != ModelKind::interval) return;
  setup.target_mean = mean_of(pilot.targets);
  setup.target_deviation = target_deviation(view);
  const Matrix features =
      basis_features(setup, pilot.points, basis_size(setup, pilot.points), context);
  setup.mean_features.resize(features.columns());
  for (std::size_t i = 0; i < pilot.size(); ++i) {
    for (std::size_t k = 0; k < features.columns(); ++k) {
      setup.mean_features[k] += features.row(i).values[k] / static_cast<double>(pilot.size());
    }
  }
}

}  // namespace

void check_model_kind(const ModelOptions& options) {
  const Job job = job_of(options.kind);
  const auto refuse_if = [&](bool is_misplaced, const Message& what) {
    if (is_misplaced) fail(what, " does not apply to ", option::model(kModelNames(options.kind)));
  };
  refuse_if(options.c == kInfinity && !family_of(options.kind).may_be_hard, option::c("inf"));
  refuse_if(options.c != 1 && job == Job::detect,
            Message(option::c, " (", option::nu, " takes its place)"));
  refuse_if(options.tube && options.kind != ModelKind::svr, option::tube);
  refuse_if(options.nu && job == Job::classify, option::nu);
  if (options.nu && options.tube)
    fail(option::tube, " fixes the tube and ", option::nu, " optimises it; give one of them");
  if (options.nu && options.c == kInfinity)
    fail(option::nu, " lets rows fall outside, which ", option::c("inf"), " forbids");
  const ClassWeights& weights = options.class_weights;
  refuse_if((weights.balanced || !weights.by_label.empty()) && job != Job::classify,
            option::class_weight);
}

std::optional<Message> fitted_option(const ModelOptions& options) {
  if (options.scale != Scale::none)
    return Message("the scaling (", option::scale("none"), " needs no pilot)");
  if (family_of(options.kernel).has_gamma && !options.gamma) return option::gamma("scale");
  if (options.class_weights.balanced) return option::class_weight("balanced");
  if (uses_basis(options.kind)) return option::model(kModelNames(options.kind));
  return std::nullopt;
}

Setup fit_setup(const ModelOptions& options, const PilotView& view, Context& context) {
  const Examples& pilot = view.examples();
  const std::vector<std::string>& classes = view.classes();
  Setup setup{
      .kind = options.kind, .kernel = {options.kernel}, .c = options.c, .tube = options.tube};
  if (family_of(options.kernel).has_gamma) {
    setup.kernel.gamma = options.gamma ? *options.gamma : default_gamma(options.kernel, view);
  }
  if (family_of(options.kernel).has_degree) {
    setup.kernel.coef0 = options.coef0;
    setup.kernel.degree = options.degree;
  }
  const Job job = job_of(options.kind);
  if (job != Job::classify && !options.tube && options.c != kInfinity) {
    setup.nu = options.nu.value_or(job == Job::enclose ? 0.1 : 0.05);
  }
  setup.class_weights = fit_class_weights(options.class_weights, pilot, classes);
  if (uses_basis(options.kind)) fit_basis(setup, view, context);
  return setup;
}

double default_gamma(KernelKind kind, const PilotView& view) {
  const Examples& pilot = view.examples();
  const Matrix& points = pilot.points;
  double sum = 0;
  double nonzero = 0;
  for (std::size_t i = 0; i < points.rows(); ++i) {
    for (const double value : points.row(i).values) sum += value;
  }
  const double features =
      static_cast<double>(points.columns()) - (uses_first_column(points) ? 0 : 1);
  const double cells = features * static_cast<double>(points.rows());
  const double mean = sum / cells;
  double squares = 0;
  for (std::size_t i = 0; i < points.rows(); ++i) {
    for (const double value : points.row(i).values) {
      if (value == 0) continue;
      squares += (value - mean) * (value - mean);
      ++nonzero;
    }
  }
  squares += (cells - nonzero) * mean * mean;
  const double gamma = static_cast<double>(points.rows()) / squares;
  if (!(gamma >= 1e-300 && gamma <= 1e300)) return 1;
  // Laplace's exponent is a distance, where the others' is a square.
  return kind == KernelKind::laplace ? std::sqrt(gamma) : gamma;
}

double target_deviation(const PilotView& view) {
  const Examples& pilot = view.examples();
  const double mean = mean_of(pilot.targets);
  double squares = 0;
  for (const double target : pilot.targets) squares += (target - mean) * (target - mean);
  const double deviation = std::sqrt(squares / static_cast<double>(pilot.size()));
  return deviation > 1e-12 * std::abs(mean) && std::isfinite(deviation) ? deviation : 1;
}

std::size_t basis_size(const Setup& setup, const Matrix& points) {
  if (setup.kernel.kind != KernelKind::linear) return 1 + setup.landmarks.rows();
  if (points.columns() > kMaxBasisSize) {
    fail("a linear ", option::model(kModelNames(setup.kind)), " takes at most ", kMaxBasisSize,
         " features, and there are ", points.columns(), "; use ", option::kernel("rbf"));
  }
  return 1 + points.columns();
}

Matrix basis_features(const Setup& setup, const Matrix& points, std::size_t count,
                      Context& context) {
  Matrix source = points;
  if (setup.kernel.kind != KernelKind::linear) {
    source = Matrix::dense(points.rows(), setup.landmarks.rows(),
                           kernel_values(setup.kernel, setup.landmarks, points, context));
  }
  std::vector<double> values(points.rows() * count);
  for (std::size_t i = 0; i < points.rows(); ++i) {
    const Matrix::Row row = source.row(i);
    values[i * count] = 1;
    for (std::size_t k = 0; k < row.values.size() && row.column(k) + 1 < count; ++k) {
      values[i * count + 1 + row.column(k)] = row.values[k];
    }
  }
  return Matrix::dense(points.rows(), count, std::move(values));
}

}  // namespace riskcert
