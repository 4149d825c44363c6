#pragma once

#include <memory>

#include "learners/predictor.hpp"
#include "learners/svm/hinge_model.hpp"

namespace riskcert {

/// An SVM or one of its relatives: the solution of its learner's hinge programs.
class SvmPredictor final : public Predictor {
 public:
  SvmPredictor(Preprocessor preprocessor, std::shared_ptr<const HingeModel> svm, Fit fit)
      : preprocessor_(std::move(preprocessor)), svm_(std::move(svm)), fit_(std::move(fit)) {}
  /// From a model file's "predictor". Refuses one that lacks a part.
  static std::shared_ptr<const SvmPredictor> load(Preprocessor preprocessor, const Field& stored,
                                                  const Model::State& state);

  [[nodiscard]] const HingeModel& svm() const { return *svm_; }
  [[nodiscard]] const Fit& fit() const { return fit_; }

  [[nodiscard]] Job job() const override { return job_of(svm_->setup().kind); }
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
  std::shared_ptr<const HingeModel> svm_;
  Fit fit_;
};

/// Refuses a model of another kind.
const SvmPredictor& svm_of(const Model::State& state);

}  // namespace riskcert
