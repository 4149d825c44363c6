#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "riskcert/model.hpp"

namespace riskcert {

enum class Criterion {
  /// The tightest certificate. Every candidate pays for its share of beta.
  certificate,
  /// The best cross-validation score on the pilot, which costs nothing.
  cv,
};
void parse(std::string_view word, Criterion& value);

/// The candidates are all combinations of the lists. An empty list stands for the one value in
/// `options`, except that empty `c`, `gamma` and `scales` stand for default grids.
struct Search {
  Options options{};
  std::vector<Method> methods{};
  std::vector<Scale> scales{};
  std::vector<KernelKind> kernels{};
  std::vector<double> c{};
  /// An empty entry is "scale".
  std::vector<std::optional<double>> gamma{};
  std::vector<unsigned> degree{};
  std::vector<double> coef0{};
  std::vector<double> tube{};
  std::vector<double> nu{};
  std::vector<ClassWeights> class_weights{};

  /// Default: the certificate for the scenario method, and cross-validation for the other methods
  /// and for tubes whose width is free.
  std::optional<Criterion> criterion{};
  std::size_t folds = 5;
  /// Train every candidate to the end. Otherwise those of a large table race on growing samples of
  /// its rows, and the ones that fall behind are dropped.
  bool exhaustive = false;
};

/// Chooses a model and certifies the choice. Its report lists the candidates under "selection".
Model select(const Table& table, const Search& search = {}, const Control& control = {});

enum class Resampling { k_fold, bootstrap, jackknife, leave_one_out };
void parse(std::string_view word, Resampling& value);

/// A guess at the failure rate. It is no bound, and promises nothing.
struct Estimate {
  double error = 0;
  /// How many models were trained for it.
  std::size_t fits = 0;
};

/// Resamples the model's training table, with the model's preprocessing and settings held fixed.
/// `count` is the number of folds or bootstrap samples; 0 means 10 folds or 100 samples.
Estimate estimate(const Model& model, const Table& table, Resampling resampling,
                  std::size_t count = 0, const Control& control = {});

}  // namespace riskcert
