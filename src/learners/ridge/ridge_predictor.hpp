#pragma once

#include "engine/model_state.hpp"
#include "fit/options.hpp"
#include "learners/ridge/ensemble.hpp"

namespace riskcert {

/// The position of the first of a row's largest probabilities.
std::size_t likeliest(std::span<const double> probabilities);

/// What `fit` learnt, with the options that it was learnt by.
class RidgePredictor final : public Predictor {
 public:
  RidgePredictor(ridge::Ensemble learnt, FitOptions options)
      : learnt_(std::move(learnt)), options_(std::move(options)) {}
  /// Sets the state's predictor and options from a model file. Its classes must be set.
  static void load(const Field& file, Model::State& state);

  [[nodiscard]] const ridge::Ensemble& learnt() const { return learnt_; }

  [[nodiscard]] Job job() const override {
    return learnt_.classes() > 0 ? Job::classify : Job::enclose;
  }
  [[nodiscard]] const Preprocessor& preprocessor() const override { return learnt_.preprocessor(); }
  [[nodiscard]] std::vector<std::string> review(const Table& table) const override {
    return learnt_.review(table);
  }
  [[nodiscard]] Findings predict(const Table& table, const Wanted& wanted,
                                 Context& context) const override;
  [[nodiscard]] std::string title() const override { return learnt_.description(); }
  [[nodiscard]] json::object describe(const std::vector<std::string>& classes) const override;
  void store(json::object& stored) const override { stored["learnt"] = learnt_.to_json(); }
  Assessment recertify(const Model::State& state, const Table& table, Verification& verification,
                       Context& context) const override;
  [[nodiscard]] const Matrix& centres() const { return learnt_.centres(); }

 private:
  ridge::Ensemble learnt_;
  FitOptions options_;
};

/// A state with this predictor and its options, and no claims yet.
Model::State state_of(ridge::Ensemble learnt, const FitOptions& options,
                      std::vector<std::string> classes);

}  // namespace riskcert
