#pragma once

#include <memory>
#include <optional>

#include "learners/learner.hpp"
#include "learners/svm/compression.hpp"
#include "learners/svm/svm_predictor.hpp"
#include "learners/svm/training.hpp"

namespace riskcert {

/// The effort that `options` allow, at the given tolerance.
Effort effort_of(const Options& options, double tolerance, const Deadline& deadline);

/// An SVM or one of its relatives, with its settings fitted on the pilot.
class SvmLearner final : public Learner {
 public:
  /// `start` speeds up `prove`, and must outlive that. Pick-to-Learn may use only its own rounds.
  SvmLearner(const Options& options, const PilotView& pilot, Context& context,
             const Training* start = nullptr);

  void follow(const Predictor& stored, const Certificate& certificate, bool lacks_slack) override;
  Trained train(const PilotView& view, const TrainingLimits& limits, Context& context) override;
  std::optional<Trained> refit(const PilotView& pilot, const Examples& picks,
                               const Deadline& deadline, Context& context) override;
  double expected_share(const PilotView& view, Method method, Context& context) override;
  Trained prove(const PilotView& pilot, const Examples& all, const Conclude& conclude,
                const Deadline& deadline, Context& context) override;
  /// The proof for any training on all rows, however rough. It widens a tube or region as far as
  /// the certificate needs.
  Certificate prove_training(Training training, const Examples& all, const Conclude& conclude,
                             const Refinement& refinement, const Deadline& deadline,
                             Context& context);
  /// After `train` or `refit`, whose certificates do not need the duality gap and |w|.
  void measure_gap(const PilotView& pilot, const Examples& picks, const Deadline& deadline,
                   Context& context);

  [[nodiscard]] const HingeModel& svm() const { return *svm_; }
  [[nodiscard]] const Training& training() const { return training_; }
  [[nodiscard]] const Compression& compression() const { return compression_; }

 private:
  struct Stored {
    Fit fit;
    Certificate certificate;
    bool lacks_slack;
  };

  void prove_stored(const Stored& stored, const Examples& all, const Conclude& conclude,
                    Context& context);
  [[nodiscard]] Effort round_effort(const PilotView& pilot, std::size_t rows,
                                    const Deadline& deadline) const;
  [[nodiscard]] Trained trained(const PilotView& pilot) const;

  Options options_;
  std::shared_ptr<const HingeModel> svm_;
  const Training* start_;
  std::optional<Stored> stored_;
  Training training_{};
  Compression compression_{};
};

}  // namespace riskcert
