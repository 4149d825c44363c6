#include "select/trial.hpp"

#include <algorithm>

namespace riskcert {
namespace {

constexpr std::string_view kOutOfTime = "the time limit was reached";
// Enough to compare candidates, though far too rough for a certificate.
constexpr double kRankingTolerance = 0.02;

/// A candidate with more support vectors than other rows is the dearest to finish, and rarely
/// wins. It is ranked by that count, and certified only if it does.
std::optional<Trial> set_aside(const Fit& fit, const Prepared& prepared, const Options& options) {
  const std::vector<std::size_t>& certified = prepared.pilot.certified_rows();
  const auto is_certified = [&](std::size_t row) {
    return std::binary_search(certified.begin(), certified.end(), row);
  };
  const auto support = static_cast<std::size_t>(
      std::count_if(fit.support_rows.begin(), fit.support_rows.end(), is_certified));
  if (2 * support <= certified.size() || options.per_class) return std::nullopt;
  return Trial{make_claim(subject_of("error"), CompressionCount{certified.size(), support},
                          Budget(options.protocol))
                   .limit,
               support, concat("about ", support, " of ", certified.size(), " rows would count")};
}

/// Whether C holds back so little that a larger one would give much the same fit.
bool is_saturated(const Training& training) {
  return *std::max_element(training.shares_at_bound.begin(), training.shares_at_bound.end()) < 0.04;
}

/// The mean loss over all rows or, for a certificate per class, over the worst class.
class HeldOutLoss {
 public:
  HeldOutLoss(const Options& options, std::size_t classes, double level)
      : options_(options),
        level_(level),
        sums_(options.per_class ? classes : 1),
        counts_(sums_.size()) {}

  void add(const Learner& learner, const Fit& fit, const Examples& held_out, Context& context) {
    const Predictions predictions = learner.predict(fit, held_out.points, context);
    const std::vector<double> violations = learner.violations(fit, predictions, held_out.targets);
    for (std::size_t i = 0; i < held_out.size(); ++i) {
      double loss = violations[i] > 0 ? 1 : 0;
      if (!predictions.lower.empty()) {
        // The interval score (Gneiting and Raftery, JASA 102, 2007) weighs width against misses.
        loss =
            predictions.upper[i] - predictions.lower[i] + 2 / level_ * std::max(violations[i], 0.0);
      }
      const std::size_t group = options_.per_class ? held_out.class_of(i) : 0;
      sums_[group] += loss;
      ++counts_[group];
    }
  }

  [[nodiscard]] double value() const {
    if (*std::max_element(counts_.begin(), counts_.end()) == 0)
      fail("the pilot is too small to cross-validate on");
    double worst = 0;
    for (std::size_t k = 0; k < sums_.size(); ++k)
      worst = std::max(worst, sums_[k] / std::max(counts_[k], 1.0));
    return worst;
  }

 private:
  const Options& options_;
  double level_;
  std::vector<double> sums_;
  std::vector<double> counts_;
};

/// What the fits along a path have in common. The kernel values are computed on first use.
class PathEffort {
 public:
  PathEffort(const Path& path, const Examples& examples, const Deadline& deadline)
      : examples_(examples),
        effort_(effort_of(path.candidates.front(), kRankingTolerance, deadline)) {
    effort_.evaluations = 2;  // for its offsets, and then for its loss or its certificate
  }

  const Effort& get(const Learner& learner, Context& context) {
    if (!shared_) shared_ = share_kernel(learner, examples_, effort_.cache_bytes, context);
    effort_.shared = shared_ ? &*shared_ : nullptr;
    return effort_;
  }

 private:
  const Examples& examples_;
  Effort effort_;
  std::optional<SharedKernel> shared_;
};

template <class Attempt>
std::vector<Trial> try_in_turn(std::size_t count, const Deadline& deadline,
                               const Attempt& attempt) {
  std::vector<Trial> trials(count, {.reason = std::string(kOutOfTime)});
  for (std::size_t at = 0; at < count && !deadline.has_passed(); ++at) {
    try {
      trials[at] = attempt(at);
    } catch (const Error& error) {
      trials[at] = {.reason = error.what()};
    }
  }
  return trials;
}

}  // namespace

Fold::Fold(const std::vector<std::size_t>& units, std::size_t folds, std::size_t fold) {
  for (std::size_t i = 0; i < units.size(); ++i)
    (units[i] % folds == fold ? held_out : training).push_back(i);
}

PathResult certify_path(const Path& path, std::size_t count, const Deadline& deadline,
                        Context& context) {
  const Prepared& prepared = *path.prepared;
  PathResult result;
  std::optional<Training> previous;
  std::optional<Trial> weak;
  PathEffort effort(path, prepared.examples, deadline);
  result.trials = try_in_turn(count, deadline, [&](std::size_t at) {
    const Options& options = path.candidates[at];
    const std::unique_ptr<Learner> learner = prepared.learner(options.model, context);
    if (options.protocol.method == Method::scenario && options.model.kernel != KernelKind::linear) {
      if (!weak || !is_saturated(previous.value())) {
        previous = train(*learner, prepared.examples, effort.get(*learner, context), context,
                         previous ? &*previous : nullptr);
        weak = set_aside(previous->fit, prepared, options);
      }
      if (weak) return *weak;
      // Scores that were carried along the path have gathered too much rounding for a tiny gap.
      for (Solution& solution : previous->solutions) solution.scores.clear();
    }
    Outcome outcome = run_method(*learner, prepared, options,
                                 {deadline, previous ? &*previous : nullptr}, context);
    Trial trial{outcome.certificate.upper, outcome.certificate.support};
    previous = outcome.training;
    if (!result.best || trial.score < result.best->certificate.upper)
      result.best = std::move(outcome);
    return trial;
  });
  return result;
}

PathResult cross_validate_path(const Path& path, std::size_t folds, const Deadline& deadline,
                               Context& context) {
  const Examples& pilot = path.prepared->pilot_examples;
  std::vector<std::optional<Training>> previous(folds);
  PathEffort effort(path, pilot, deadline);
  return {try_in_turn(path.candidates.size(), deadline, [&](std::size_t at) {
    const Options& options = path.candidates[at];
    const std::unique_ptr<Learner> learner = path.prepared->learner(options.model, context);
    HeldOutLoss loss(options, path.prepared->classes.size(), path.interval_level);
    for (std::size_t index = 0; index < std::min(folds, pilot.size()); ++index) {
      const Fold fold(path.prepared->pilot.unit_numbers(), folds, index);
      const Examples training = pilot.select(fold.training);
      if (!can_train(*learner, training) || fold.held_out.empty()) continue;
      std::optional<Training>& latest = previous[index];
      latest = train(*learner, training, effort.get(*learner, context), context,
                     latest ? &*latest : nullptr);
      if (latest->status == SolveStatus::time_limit)
        return Trial{.reason = std::string(kOutOfTime)};
      loss.add(*learner, latest->fit, pilot.select(fold.held_out), context);
    }
    return Trial{loss.value()};
  })};
}

}  // namespace riskcert
