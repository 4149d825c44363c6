// Recomputes the certificate of a stored SVM or one of its relatives.
#include <algorithm>
#include <cmath>
#include <set>

#include "core/random.hpp"
#include "core/row_hash.hpp"
#include "engine/model_state.hpp"
#include "learners/svm/svm_predictor.hpp"
#include "numerics/linear.hpp"

namespace riskcert {
namespace {

/// Up to the rounding by which processors differ. A difference of two kernel expansions that is
/// zero at the centres of both is zero everywhere, so `points` must hold those.
bool is_same_model(const HingeModel& svm, const Fit& a, const Fit& b, const Matrix& points,
                   Context& context) {
  const auto is_near = [](double difference, double scale) {
    return std::abs(difference) <= 1e-6 * scale + 1e-12;
  };
  if (a.classes != b.classes || a.training_rows != b.training_rows ||
      !is_near(a.widening - b.widening, a.widening)) {
    return false;
  }
  constexpr std::size_t kValuesPerBlock = std::size_t{1} << 21U;
  const std::size_t block_rows = kLanes * (2 + kValuesPerBlock / kLanes / a.machines.size());
  double scale = 0;
  double farthest = 0;
  for (std::size_t first = 0; first < points.rows(); first += block_rows) {
    const Matrix block =
        points.select(indices_between(first, std::min(first + block_rows, points.rows())));
    const std::vector<double> expected = svm.evaluate(a, block, context);
    const std::vector<double> found = svm.evaluate(b, block, context);
    for (std::size_t i = 0; i < expected.size(); ++i) {
      if (std::isnan(expected[i] - found[i])) return false;
      scale = std::max(scale, std::abs(expected[i]));
      farthest = std::max(farthest, std::abs(expected[i] - found[i]));
    }
  }
  if (!is_near(farthest, scale)) return false;
  for (std::size_t index = 0; index < a.machines.size(); ++index) {
    const Machine& first = a.machines[index];
    const Machine& second = b.machines[index];
    if (first.weights.rows() == 1 && !is_near(distance(first.weights.row(0), second.weights.row(0)),
                                              std::sqrt(squared_norm(first.weights.row(0))))) {
      return false;
    }
    // An offset can dwarf the function, so its own size earns it only a few roundings.
    for (std::size_t g = 0; g < first.offsets.size(); ++g) {
      if (!is_near(first.offsets[g] - second.offsets[g], scale + 2e-9 * std::abs(first.offsets[g])))
        return false;
    }
  }
  return true;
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

class Verifier {
 public:
  Verifier(const Model::State& state, const SvmPredictor& predictor, const Prepared& prepared,
           Verification& result, Context& context)
      : state_(state),
        prepared_(prepared),
        predictor_(predictor),
        svm_(predictor.svm()),
        fit_(predictor.fit()),
        result_(result),
        context_(context) {}

  Outcome run() {
    if (digest_of(prepared_.classes, row_hashes(prepared_.examples.points, context_),
                  prepared_.examples.targets) != state_.replay.data_digest) {
      fail("these are not the rows, in the same order, that the model was trained on");
    }
    result_.is_other_data = false;
    result_.checked.emplace_back("the data are the training data");
    if (!prepared_.preprocessor.encodes_like(predictor_.preprocessor()) ||
        prepared_.classes != state_.classes ||
        !is_same_setup(prepared_.svm(state_.options.model, context_)->setup(), svm_.setup())) {
      fail("the stored preprocessing or settings are not those that the pilot gives");
    }
    result_.checked.emplace_back("the preprocessing and settings follow from the pilot");
    if (state_.options.protocol.method == Method::scenario) return recompute();
    const bool is_cut = state_.replay.status == SolveStatus::time_limit;
    if (is_cut && state_.replay.rounds != 1)
      fail("the model says that a time limit cut its first fit, but it has more rounds");
    return is_cut && state_.version == 1 ? recount() : replay(is_cut);
  }

 private:
  Outcome recompute() {
    const Training training = restore(svm_, prepared_.examples, fit_, context_);
    if (to_json(training.fit) != to_json(fit_))
      fail("the stored support vectors are not rows of the data");
    const auto outcome_at = [&](const Refinement& refinement) {
      return certify_by_scenario(svm_, prepared_, state_.options, training, refinement, context_);
    };
    // The drift is inflated by more than 1e-6, for the rounding of its own sums.
    const auto is_wide_enough = [&](const Outcome& outcome) {
      const double drift = outcome.training.fit.widening > 0 ? outcome.compression.drift : 0;
      const double forgiven =
          state_.version == 1 ? slack_of(svm_, drift) / 4 : 0;  // it has no slack
      return state_.certificate.upper >= 1 || fit_.widening + forgiven >= drift * (1 - 1e-6);
    };
    Outcome outcome = outcome_at({});
    // Another processor's rounding may have proved a little more. Extended precision proves that
    // too.
    if (!is_wide_enough(outcome) || outcome.certificate.support > state_.certificate.support)
      outcome = outcome_at({.is_thorough = true});
    if (!is_wide_enough(outcome)) {
      fail("the model is widened by ", fit_.widening, ", but its duality gap needs ",
           outcome.compression.drift);
    }
    result_.checked.emplace_back("the duality gap and the support count were recomputed");
    return outcome;
  }

  Outcome replay(bool is_cut) {
    const Run run{.max_rounds = state_.replay.is_complete ? kUnlimited : state_.replay.rounds,
                  .max_pilot_rows = is_cut ? fit_.training_rows : kUnlimited};
    Outcome outcome = run_method(svm_, prepared_, state_.options, run, context_);
    std::set<std::size_t> counted(outcome.picks.picked.begin(), outcome.picks.picked.end());
    counted.insert(outcome.picks.failing.begin(), outcome.picks.failing.end());
    const std::vector<std::size_t> failing = failing_rows();
    std::vector<std::size_t> trained_on = prepared_.pilot.rows();
    trained_on.insert(trained_on.end(), outcome.picks.picked.begin(), outcome.picks.picked.end());
    check_centres(trained_on);
    if (!is_same_model(svm_, outcome.training.fit, fit_,
                       prepared_.examples.points.select(trained_on), context_) ||
        !std::includes(counted.begin(), counted.end(), failing.begin(), failing.end())) {
      fail("replaying the training gives another model");
    }
    result_.checked.emplace_back("replaying the training gives this model and its count");
    return outcome;
  }

  void check_centres(const std::vector<std::size_t>& trained_on) const {
    const std::set<std::size_t> allowed(trained_on.begin(), trained_on.end());
    const Fit& fit = fit_;
    bool are_rows = fit.centres.rows() == 0 || fit.centres.rows() == fit.support_rows.size();
    for (std::size_t t = 0; are_rows && t < fit.support_rows.size(); ++t) {
      are_rows =
          allowed.contains(fit.support_rows[t]) &&
          (fit.centres.rows() == 0 ||
           distance(fit.centres.row(t), prepared_.examples.points.row(fit.support_rows[t])) == 0);
    }
    if (!are_rows) fail("the stored support vectors are not among the rows that it may train on");
  }

  [[nodiscard]] std::vector<std::size_t> failing_rows() const {
    const Examples others = prepared_.examples.select(prepared_.pilot.certified_rows());
    const std::vector<double> violations =
        svm_.violations(fit_, svm_.predict(fit_, others.points, context_), others.targets);
    std::vector<std::size_t> failing;
    for (std::size_t i = 0; i < others.size(); ++i) {
      if (violations[i] > 0) failing.push_back(others.origins[i]);
    }
    return failing;
  }

  /// In a file of version 1, the clock stopped the solver at a point that cannot be found again.
  Outcome recount() {
    check_centres(prepared_.pilot.rows());
    result_.is_partial = true;
    result_.checked.emplace_back("the failures on the certified rows were recounted");
    std::vector<bool> counts(prepared_.examples.size());
    for (const std::size_t i : failing_rows()) counts[i] = true;
    const Protocol& protocol = state_.options.protocol;
    const Budget budget(protocol);
    Certificate certificate = conclude(
        question_about(svm_, fit_, prepared_, state_.options, context_), protocol, prepared_.pilot,
        counts,
        protocol.method == Method::hold_out ? budget : budget.timed(1, state_.replay.is_complete));
    return {.training = {}, .certificate = std::move(certificate), .counted = std::move(counts)};
  }

  const Model::State& state_;
  const Prepared& prepared_;
  const SvmPredictor& predictor_;
  const HingeModel& svm_;
  const Fit& fit_;
  Verification& result_;
  Context& context_;
};

}  // namespace

Assessment SvmPredictor::recertify(const Model::State& state, const Table& table,
                                   Verification& verification, Context& context) const {
  const Split split = state.version == 1
                          ? Split::by_position(table.cells.rows(), state.options.protocol.seed)
                          : split_for(table, state.options, context);
  const Prepared prepared = prepare(table, split, resolve(state.options, table, split), context);
  Outcome outcome = Verifier(state, *this, prepared, verification, context).run();
  check_assumptions(table, prepared.pilot, state.options.protocol, outcome);
  Certificate& certificate = outcome.certificate;
  // The claim is about the stored tube, which was found to be wide enough.
  for (Claim& claim : certificate.claims) claim.tolerance = svm_->half_width(fit_);
  return {std::move(certificate)};
}

}  // namespace riskcert
