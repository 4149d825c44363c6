// The scenario method's proof, for a new SVM and for a stored one: docs/proof.md.
#include <algorithm>
#include <cmath>

#include "learners/svm/svm_learner.hpp"

namespace riskcert {
namespace {

/// A program in kernel features is itself a little different on a processor that rounds them
/// otherwise. Its model is widened by this much more than the drift, so as to verify there too.
double slack_of(const HingeModel& svm, double drift) {
  return family_of(svm.setup().kind).landmarks > 0 ? std::min(drift / 4, 1e-5) : 0;
}

/// An interval's mean features are sums of kernel values, whose last digits differ by processor.
bool is_same_setup(Setup found, const Setup& stored) {
  const auto is_near = [](double a, double b) {
    return std::abs(a - b) <= 1e-11 * (1 + std::abs(a));
  };
  if (std::ranges::equal(found.mean_features, stored.mean_features, is_near))
    found.mean_features = stored.mean_features;
  return to_json(found) == to_json(stored);
}

}  // namespace

Certificate SvmLearner::prove_training(Training training, const Examples& all,
                                       const Conclude& conclude, const Refinement& refinement,
                                       const Deadline& deadline, Context& context) {
  training_ = std::move(training);
  compression_ = compress(*svm_, all, training_, refinement, context, deadline);
  if (compression_.is_cut) training_.status = SolveStatus::time_limit;
  // A row that the fit misclassifies is within the optimum's margin only if the two are this close.
  const bool is_classifier = job_of(svm_->setup().kind) == Job::classify;
  const double drift = compression_.drift;
  const bool is_near = drift < (is_classifier ? 1 : kInfinity);
  Certificate certificate =
      conclude(is_near ? compression_.may_count : std::vector<bool>(all.size(), true),
               compression_.needs_longest_row ? 1 : 0);
  const bool is_widened = !is_classifier && certificate.status == Status::ok;
  training_.fit.widening = is_widened ? drift + slack_of(*svm_, drift) : 0;
  return certificate;
}

void SvmLearner::follow(const Predictor& stored, const Certificate& certificate, bool lacks_slack) {
  const SvmPredictor& model = svm_of(stored);
  if (!is_same_setup(svm_->setup(), model.svm().setup()))
    fail("the stored preprocessing or settings are not those that the pilot gives");
  svm_ = model.shared_svm();
  stored_ = {model.fit(), certificate, lacks_slack};
}

void SvmLearner::prove_stored(const Stored& stored, const Examples& all, const Conclude& conclude,
                              Context& context) {
  const Training restored = restore(*svm_, all, stored.fit, context);
  if (to_json(restored.fit) != to_json(stored.fit))
    fail("the stored support vectors are not rows of the data");
  // The drift is inflated by more than 1e-6, for the rounding of its own sums.
  const auto is_wide_enough = [&] {
    const double drift = training_.fit.widening > 0 ? compression_.drift : 0;
    const double forgiven = stored.lacks_slack ? slack_of(*svm_, drift) / 4 : 0;
    return stored.certificate.upper >= 1 || stored.fit.widening + forgiven >= drift * (1 - 1e-6);
  };
  const Certificate found = prove_training(restored, all, conclude, {}, {}, context);
  // Another processor's rounding may have proved a little more. Extended precision proves that too.
  if (!is_wide_enough() || found.support > stored.certificate.support)
    prove_training(restored, all, conclude, {.is_thorough = true}, {}, context);
  if (!is_wide_enough())
    fail("the model is widened by ", stored.fit.widening, ", but its duality gap needs ",
         compression_.drift);
  training_.fit = stored.fit;
}

}  // namespace riskcert
