#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "riskcert/model.hpp"

namespace riskcert {

/// Chooses a model and certifies the choice. Its result lists the candidates under "selection".
Model select(const Table& table, const Search& search = {}, const Control& control = {});

/// As for `certify`.
void check_test(const Table& table, const Table& test, const Search& search,
                const Control& control = {});

// A search in parts, for running it on several machines.

/// Gives each part's `evaluate_part`, in order. Parts and their results are JSON text, which means
/// something only to the same release.
using Elsewhere = std::function<std::vector<std::string>(const std::vector<std::string>& parts)>;

/// Equals `select`. It calls `elsewhere` once for each batch of parts that can run side by side.
Model select_in_parts(const Table& table, const Search& given, const Elsewhere& elsewhere,
                      const Control& control = {});

std::string evaluate_part(const Table& table, const Search& search, std::string_view part,
                          const Control& control = {});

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
/// The model's result, with these estimates in it. `folds` is the `count` for k-fold.
Result with_estimates(const Model& model, const Table& table,
                      const std::vector<Resampling>& resamplings, std::size_t folds = 0,
                      const Control& control = {});

}  // namespace riskcert
