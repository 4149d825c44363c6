// The ensemble of ridge regressions, as a `Predictor` and a `Learner`.
#pragma once

#include <memory>

#include "learners/learner.hpp"
#include "learners/ridge/ensemble.hpp"

namespace riskcert {

class RidgePredictor final : public Predictor {
 public:
  explicit RidgePredictor(ridge::Ensemble ensemble) : ensemble_(std::move(ensemble)) {}
  static std::shared_ptr<const Predictor> load(Preprocessor preprocessor, const Field& file,
                                               std::size_t classes);

  [[nodiscard]] const ridge::Ensemble& ensemble() const { return ensemble_; }

  [[nodiscard]] Job job() const override {
    return ensemble_.classes() > 0 ? Job::classify : Job::enclose;
  }
  [[nodiscard]] const Preprocessor& preprocessor() const override {
    return ensemble_.preprocessor();
  }
  [[nodiscard]] std::vector<std::string> review(const Table& table) const override {
    return ensemble_.review(table);
  }
  [[nodiscard]] Findings predict(const Table& table, const Wanted& wanted,
                                 Context& context) const override;
  [[nodiscard]] std::vector<double> violations(const Examples& examples,
                                               Context& context) const override;
  [[nodiscard]] std::optional<double> pilot_width(double coverage) const override {
    return job() == Job::enclose ? std::optional(ensemble_.residual_quantile(coverage))
                                 : std::nullopt;
  }
  [[nodiscard]] double own_threshold() const override { return 0.5; }
  [[nodiscard]] const Matrix& centres() const override { return ensemble_.centres(); }
  [[nodiscard]] json::object describe(const std::vector<std::string>& classes) const override;
  void store(json::object& stored) const override { stored["learnt"] = ensemble_.to_json(); }
  void check_same_as(const Predictor& again, const Examples& trained_on,
                     Context& context) const override;

 private:
  ridge::Ensemble ensemble_;
};

std::unique_ptr<Learner> make_ridge_learner();

}  // namespace riskcert
