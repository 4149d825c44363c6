#pragma once

#include <memory>

#include "certify/predictor.hpp"
#include "models/learner.hpp"

namespace riskcert {

/// An SVM or one of its relatives: the solution of its learner's hinge programs.
class HingePredictor final : public Predictor {
 public:
  HingePredictor(Preprocessor preprocessor, std::shared_ptr<const Learner> learner, Fit fit)
      : preprocessor_(std::move(preprocessor)),
        learner_(std::move(learner)),
        fit_(std::move(fit)) {}
  /// From a model file's "predictor". Refuses one that lacks a part.
  static std::shared_ptr<const HingePredictor> load(Preprocessor preprocessor, const Field& stored,
                                                    const Model::State& state);

  [[nodiscard]] const Learner& learner() const { return *learner_; }
  [[nodiscard]] const Fit& fit() const { return fit_; }

  [[nodiscard]] Job job() const override { return job_of(learner_->setup().kind); }
  [[nodiscard]] const Preprocessor& preprocessor() const override { return preprocessor_; }
  [[nodiscard]] Findings predict(const Table& table, const Wanted& wanted,
                                 Context& context) const override;
  [[nodiscard]] std::string title() const override;
  [[nodiscard]] json::object describe(const std::vector<std::string>& classes) const override;
  void store(json::object& stored) const override;
  Assessment recertify(const Model::State& state, const Table& table, Verification& verification,
                       Context& context) const override;

 private:
  [[nodiscard]] Findings vote(const Table& table, const Wanted& wanted, Context& context) const;

  Preprocessor preprocessor_;
  std::shared_ptr<const Learner> learner_;
  Fit fit_;
};

/// Refuses a model of another kind.
const HingePredictor& hinge_of(const Model::State& state);

}  // namespace riskcert
