#include "svm_search/trial.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/random.hpp"

namespace riskcert {
namespace {

// Enough to compare candidates, though far too rough for a certificate.
constexpr double kRankingTolerance = 0.02;
constexpr std::uint64_t kRehearsalStream = 0x72616365;
constexpr std::size_t kMostJudgingRows = 10'000;

Trial out_of_time() { return {.reason = std::string(kOutOfTime), .is_cut_short = true}; }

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
                          Budget(options.claims.protocol))
                   .limit,
               support, concat("about ", support, " of ", certified.size(), " rows would count")};
}

/// Whether C holds back so little that a larger one would give much the same fit.
bool is_saturated(const Training& training) {
  return *std::max_element(training.shares_at_bound.begin(), training.shares_at_bound.end()) < 0.04;
}

/// The mean loss over all rows or, for a certificate per class, over the worst class.
class MeanLoss {
 public:
  explicit MeanLoss(const Path& path)
      : path_(path),
        groups_(path.candidates.front().per_class ? path.prepared->view.classes().size() : 1) {}

  void add_failures(const HingeModel& svm, const Fit& fit, const Examples& held_out,
                    Context& context) {
    const Predictions predictions = svm.predict(fit, held_out.points, context);
    const std::vector<double> violations = svm.violations(fit, predictions, held_out.targets);
    for (std::size_t i = 0; i < held_out.size(); ++i) {
      double loss = violations[i] > 0 ? 1 : 0;
      if (!predictions.lower.empty() && path_.criterion == Criterion::cv) {
        // The interval score (Gneiting and Raftery, JASA 102, 2007) weighs width against misses.
        loss = predictions.upper[i] - predictions.lower[i] +
               2 / path_.interval_level * std::max(violations[i], 0.0);
      }
      add(held_out, i, loss);
    }
  }

  void add_support(const Fit& fit, const Examples& trained_on) {
    std::vector<bool> is_support(path_.prepared->examples.size());
    for (const std::size_t row : fit.support_rows) is_support[row] = true;
    for (std::size_t i = 0; i < trained_on.size(); ++i)
      add(trained_on, i, is_support[trained_on.origins[i]] ? 1 : 0);
  }

  [[nodiscard]] Trial trial() const {
    if (std::ranges::max(groups_, {}, &Sums::rows).rows == 0)
      fail("the pilot is too small to cross-validate on");
    const Sums worst = std::ranges::max(groups_, {}, &Sums::mean);
    // For rare failures this is one over the root of their number.
    const double noise = worst.losses > 0 ? std::sqrt(worst.squares) / worst.losses : 1;
    return {.score = worst.mean(), .noise = noise};
  }

 private:
  struct Sums {
    double rows = 0;
    double losses = 0;
    double squares = 0;

    [[nodiscard]] double mean() const { return losses / std::max(rows, 1.0); }
  };

  void add(const Examples& examples, std::size_t i, double loss) {
    Sums& sums = groups_[groups_.size() > 1 ? examples.class_of(i) : 0];
    ++sums.rows;
    sums.losses += loss;
    sums.squares += loss * loss;
  }

  const Path& path_;
  std::vector<Sums> groups_;
};

/// What the fits along a path have in common. The kernel values are computed on first use.
class PathEffort {
 public:
  PathEffort(const Path& path, const Examples& examples, double tolerance, const Deadline& deadline)
      : examples_(examples), effort_(effort_of(path.candidates.front(), tolerance, deadline)) {
    effort_.evaluations = 2;  // for its offsets, and then for its loss or its certificate
  }

  const Effort& get(const HingeModel& svm, Context& context) {
    if (!shared_) shared_ = share_kernel(svm, examples_, effort_.cache_bytes, context);
    effort_.shared = shared_ ? &*shared_ : nullptr;
    return effort_;
  }

 private:
  const Examples& examples_;
  Effort effort_;
  std::optional<SharedKernel> shared_;
};

class SegmentRun {
 public:
  SegmentRun(const Path& path, const Segment& segment, const Deadline& deadline, Context& context,
             const std::function<void()>& on_trial)
      : path_(path),
        prepared_(*path.prepared),
        segment_(segment),
        deadline_(deadline),
        context_(context),
        on_trial_(on_trial) {}

  SegmentResult certify() {
    SegmentResult result;
    std::optional<Training> previous;
    std::optional<Trial> weak;
    PathEffort effort(path_, prepared_.examples, kRankingTolerance, deadline_);
    result.trials = try_in_turn([&](const HingeModel& svm, std::size_t place) {
      const Options& options = path_.candidates[place];
      if (segment_.may_set_aside && !is_linear(options.model)) {
        if (!weak || !is_saturated(previous.value())) {
          if (!train_further(previous, svm, prepared_.examples, effort)) return out_of_time();
          weak = set_aside(previous.value().fit, prepared_, options);
        }
        if (weak) return *weak;
      }
      // Scores that were carried along the path have gathered too much rounding for a tiny gap.
      for (std::size_t k = 0; previous && k < previous->solutions.size(); ++k)
        previous->solutions[k].scores.clear();
      Outcome outcome =
          train_svm(path_.prepared, options, deadline_, context_, previous ? &*previous : nullptr);
      Trial trial = trial_of(outcome);
      previous = svm_learner_of(outcome).training();
      if (!result.best || trial.score < result.best->certificate.upper) {
        result.best = std::move(outcome);
        result.best_place = place;
      }
      return trial;
    });
    return result;
  }

  SegmentResult cross_validate() {
    const Examples& pilot = prepared_.view.examples();
    std::vector<std::optional<Training>> previous(path_.folds);
    PathEffort effort(path_, pilot, kRankingTolerance, deadline_);
    return {try_in_turn([&](const HingeModel& svm, std::size_t /*place*/) {
      MeanLoss loss(path_);
      for (std::size_t index = 0; index < std::min(path_.folds, pilot.size()); ++index) {
        const Fold fold(prepared_.pilot.unit_numbers(), path_.folds, index);
        const Examples training = pilot.select(fold.training);
        if (!can_train(svm, training) || fold.held_out.empty()) continue;
        if (!train_further(previous[index], svm, training, effort)) return out_of_time();
        loss.add_failures(svm, previous[index].value().fit, pilot.select(fold.held_out), context_);
      }
      return loss.trial();
    })};
  }

  /// Each rehearsal's rows begin with those of the smaller ones, so that they can be compared.
  SegmentResult rehearse_support() {
    std::vector<std::size_t> rows =
        Random(path_.candidates.front().claims.protocol.seed, kRehearsalStream)
            .permutation(prepared_.examples.size());
    rows.resize(segment_.rows);
    const Examples sample = prepared_.examples.select(rows);
    // A rough linear fit has no zeros to count.
    const double tolerance = is_linear(path_.candidates.front().model) ? 0 : kRankingTolerance;
    return rehearse(sample, tolerance, [&](MeanLoss& loss, const HingeModel&, const Fit& fit) {
      loss.add_support(fit, sample);
    });
  }

  /// The start of the pilot trains, and its end judges.
  SegmentResult rehearse_failures() {
    const Examples& pilot = prepared_.view.examples();
    const std::vector<std::size_t> rows = first_indices(pilot.size());
    const Examples judging =
        pilot.select(std::span(rows).last(std::min(rows.size() / 2, kMostJudgingRows)));
    return rehearse(pilot.select(std::span(rows).first(segment_.rows)), kRankingTolerance,
                    [&](MeanLoss& loss, const HingeModel& svm, const Fit& fit) {
                      loss.add_failures(svm, fit, judging, context_);
                    });
  }

 private:
  template <class Judge>
  SegmentResult rehearse(const Examples& sample, double tolerance, const Judge& judge) {
    std::optional<Training> previous;
    PathEffort effort(path_, sample, tolerance, deadline_);
    return {try_in_turn([&](const HingeModel& svm, std::size_t /*place*/) {
      if (!can_train(svm, sample)) return Trial{};
      if (!train_further(previous, svm, sample, effort)) return out_of_time();
      MeanLoss loss(path_);
      judge(loss, svm, previous.value().fit);
      Trial trial = loss.trial();
      const std::vector<double>& held = previous.value().shares_at_bound;
      trial.free_share =
          1 - std::reduce(held.begin(), held.end()) / static_cast<double>(held.size());
      return trial;
    })};
  }

  /// Replaces `latest` by a fit that starts from it, and says whether that finished in time.
  bool train_further(std::optional<Training>& latest, const HingeModel& svm,
                     const Examples& examples, PathEffort& effort) {
    latest = train(svm, examples, effort.get(svm, context_), context_, latest ? &*latest : nullptr);
    return latest->status != SolveStatus::time_limit;
  }

  template <class Attempt>
  std::vector<Trial> try_in_turn(const Attempt& attempt) {
    std::vector<Trial> trials(segment_.places.size(), out_of_time());
    for (std::size_t k = 0; k < trials.size() && !deadline_.has_passed(); ++k) {
      const std::size_t place = segment_.places[k];
      try {
        trials[k] = attempt(
            *make_hinge_model(fit_setup(path_.candidates[place].model, prepared_.view, context_)),
            place);
      } catch (const Error& error) {
        trials[k] = {.reason = error.what()};
      }
      trials[k].seconds = clock_.seconds();
      if (on_trial_) on_trial_();
      if (trials[k].is_cut_short) break;
    }
    return trials;
  }

  Stopwatch clock_;
  const Path& path_;
  const Prepared& prepared_;
  const Segment& segment_;
  const Deadline& deadline_;
  Context& context_;
  const std::function<void()>& on_trial_;
};

}  // namespace

Trial trial_of(const Outcome& outcome) {
  const Certificate& certificate = outcome.certificate;
  Trial trial{.score = certificate.upper, .support = certificate.support};
  for (const Claim& claim : certificate.claims) {
    trial.share = std::max(trial.share, static_cast<double>(claim.counted) /
                                            std::max(1.0, static_cast<double>(claim.samples)));
  }
  trial.is_cut_short = outcome.is_cut_short();
  return trial;
}

bool counts_support(const Path& path) {
  return path.criterion == Criterion::certificate &&
         path.candidates.front().claims.protocol.method == Method::scenario;
}

std::size_t racing_rows(const Path& path) {
  return counts_support(path) ? path.prepared->examples.size() : path.prepared->pilot.rows().size();
}

bool is_linear(const ModelOptions& options) {
  return options.kernel == KernelKind::linear || family_of(options.kind).landmarks > 0;
}

Fold::Fold(const std::vector<std::size_t>& units, std::size_t folds, std::size_t fold) {
  for (std::size_t i = 0; i < units.size(); ++i)
    (units[i] % folds == fold ? held_out : training).push_back(i);
}

SegmentResult run_segment(const Path& path, const Segment& segment, const Deadline& deadline,
                          Context& context, const std::function<void()>& on_trial) {
  SegmentRun run(path, segment, deadline, context, on_trial);
  if (segment.rows > 0)
    return counts_support(path) ? run.rehearse_support() : run.rehearse_failures();
  return path.criterion == Criterion::cv ? run.cross_validate() : run.certify();
}

}  // namespace riskcert
