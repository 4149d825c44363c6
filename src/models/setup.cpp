#include "models/setup.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/random.hpp"
#include "data/cells.hpp"
#include "kernels/expansion.hpp"

namespace riskcert {
namespace {

constexpr std::size_t kTwinLandmarks = 200;
// Each landmark can add two rows to an interval's support.
constexpr std::size_t kIntervalLandmarks = 40;
constexpr std::size_t kMaxBasisSize = 2000;

void check_within(std::string_view option, double value, double least, double most) {
  if (value >= least && value <= most) return;
  if (least > 0 && !(value > 0)) fail(option, " is ", value, ", but must be above 0");
  fail(option, " is ", value, ", but must be from ", least, " to ", most);
}

bool uses_basis(ModelKind kind) { return kind == ModelKind::twin || kind == ModelKind::interval; }

double mean_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

std::vector<double> fit_class_weights(const ClassWeights& wanted, const PilotExamples& pilot,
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
    const auto place = std::find(classes.begin(), classes.end(), category_name(label));
    if (place == classes.end())
      fail("--class-weight names \"", label, "\", which no row has as its label");
    weights[place - classes.begin()] *= weight;
  }
  return weights;
}

void fit_basis(Setup& setup, const PilotExamples& pilot, Context& context) {
  if (setup.kernel.kind != KernelKind::linear) {
    const std::size_t most = setup.kind == ModelKind::twin ? kTwinLandmarks : kIntervalLandmarks;
    setup.landmarks = pilot.points.select(first_indices(std::min(most, pilot.size())));
  }
  if (setup.kind != ModelKind::interval) return;
  setup.target_mean = mean_of(pilot.targets);
  setup.target_deviation = target_deviation(pilot);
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

Job job_of(ModelKind kind) {
  if (kind == ModelKind::svm || kind == ModelKind::twin) return Job::classify;
  return kind == ModelKind::svr || kind == ModelKind::interval ? Job::enclose : Job::detect;
}

void check_model_options(const ModelOptions& options) {
  const Job job = job_of(options.kind);
  const auto refuse_if = [&](bool is_misplaced, std::string_view option) {
    if (is_misplaced) fail(option, " does not apply to --model ", kModelNames(options.kind));
  };
  const bool may_be_hard = options.kind == ModelKind::svm || options.kind == ModelKind::interval;
  refuse_if(options.c == kInfinity && !may_be_hard, "-C inf");
  if (options.c != kInfinity) check_within("-C", options.c, 1e-30, 1e30);
  refuse_if(options.c != 1 && job == Job::detect, "-C (--nu takes its place)");
  if (options.gamma) check_within("--gamma", *options.gamma, 1e-300, 1e300);
  check_within("--degree", options.degree, 1, kMaxDegree);
  if (options.coef0 < 0)
    fail("--coef0 is ", options.coef0, ", but a negative one gives no valid kernel");
  check_within("--coef0", options.coef0, 0, 1e30);

  refuse_if(options.tube && options.kind != ModelKind::svr, "--tube");
  if (options.tube) check_within("--tube", *options.tube, 0, 1e100);
  refuse_if(options.nu && job == Job::classify, "--nu");
  if (options.nu && options.tube)
    fail("--tube fixes the tube and --nu optimises it; give one of them");
  if (options.nu && options.c == kInfinity)
    fail("--nu lets rows fall outside, which -C inf forbids");
  if (options.nu && !(*options.nu >= 1e-12 && *options.nu < 1)) {
    fail("--nu is ", *options.nu, ", but must be at least 1e-12 and below 1");
  }

  const ClassWeights& weights = options.class_weights;
  refuse_if((weights.balanced || !weights.by_label.empty()) && job != Job::classify,
            "--class-weight");
  for (const auto& [label, weight] : weights.by_label) {
    check_within(concat("--class-weight of \"", label, "\""), weight, 1e-12, 1e12);
  }
}

std::optional<std::string> fitted_option(const ModelOptions& options) {
  if (options.scale != Scale::none) return "the scaling (--scale none needs no pilot)";
  if (family_of(options.kernel).has_gamma && !options.gamma) return "--gamma scale";
  if (options.class_weights.balanced) return "--class-weight balanced";
  if (uses_basis(options.kind)) return concat("--model ", kModelNames(options.kind));
  return std::nullopt;
}

Setup fit_setup(const ModelOptions& options, const PilotExamples& pilot,
                const std::vector<std::string>& classes, Context& context) {
  Setup setup{
      .kind = options.kind, .kernel = {options.kernel}, .c = options.c, .tube = options.tube};
  if (family_of(options.kernel).has_gamma) {
    setup.kernel.gamma = options.gamma ? *options.gamma : default_gamma(pilot);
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
  if (uses_basis(options.kind)) fit_basis(setup, pilot, context);
  return setup;
}

bool uses_first_column(const Matrix& points) {
  for (std::size_t i = 0; i < points.rows(); ++i) {
    if (!points.row(i).values.empty() && points.row(i).column(0) == 0) return true;
  }
  return false;
}

double default_gamma(const PilotExamples& pilot) {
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
  return gamma >= 1e-300 && gamma <= 1e300 ? gamma : 1;
}

double target_deviation(const PilotExamples& pilot) {
  const double mean = mean_of(pilot.targets);
  double squares = 0;
  for (const double target : pilot.targets) squares += (target - mean) * (target - mean);
  const double deviation = std::sqrt(squares / static_cast<double>(pilot.size()));
  return deviation > 1e-12 * std::abs(mean) && std::isfinite(deviation) ? deviation : 1;
}

std::size_t basis_size(const Setup& setup, const Matrix& points) {
  if (setup.kernel.kind != KernelKind::linear) return 1 + setup.landmarks.rows();
  if (points.columns() > kMaxBasisSize) {
    fail("a linear --model ", kModelNames(setup.kind), " takes at most ", kMaxBasisSize,
         " features, and there are ", points.columns(), "; use --kernel rbf");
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
