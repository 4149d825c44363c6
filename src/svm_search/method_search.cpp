// The order of a search's work. On a large table the candidates race on growing samples, and only
// the finalists are trained on all rows. The list and its shares of beta were fixed beforehand, so
// which of them are trained may depend on anything; but a choice by cross-validation, which pays
// nothing, sees the pilot alone.
//
// A time limit adds spares: cheap candidates that are certified early. They count only if the limit
// then cuts the usual work short, so a generous limit changes nothing.
#include "svm_search/method_search.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "riskcert/rounding.hpp"
#include "svm_search/candidate_list.hpp"

namespace riskcert {
namespace {

// Forecasts of time are rough: work is sure to fit only if it would take this share of what is
// left.
constexpr double kSafeShare = 0.25;

class MethodSearch {
 public:
  MethodSearch(const std::vector<Path>& paths, Method method, bool is_exhaustive,
               const SegmentRunner& segments, const Deadline& deadline, Context& context)
      : list_(paths, method),
        first_(list_.path(0)),
        is_by_cv_(first_.criterion == Criterion::cv),
        is_exhaustive_(is_exhaustive),
        is_raced_(!is_exhaustive && list_.size() > 1 && racing_rows(first_) > kMostUnracedRows),
        segments_(segments),
        deadline_(deadline),
        allowed_(deadline.seconds_left()),
        context_(context),
        trials_(list_.size()) {}

  MethodResult run() {
    const bool is_hurried = std::isfinite(allowed_) && list_.size() > 1;
    const std::vector<std::size_t> rungs = rungs_below(racing_rows(first_));
    if (is_hurried) {
      if (!rungs.empty()) rehearse(list_.cheapest(), rungs[0], share_of_time(kSafeShare));
      certify_spare(list_.most_promising().value_or(0));
    }
    if (is_hurried || is_raced_) climb(rungs);
    for (const double share : {kSafeShare, 1.0}) {
      const double seconds = share * deadline_.seconds_left();
      if (is_hurried && (is_cut_short_ || list_.seconds_of(finals(finalists())) > seconds))
        certify_spare(list_.most_promising(seconds));
    }
    hold_finals(finalists());
    if (!is_cut_short_) hold_finals(list_.race().recall_below(share_to_beat()));
    return is_by_cv_ ? conclude(choose_by_cv()) : conclude_by_certificate();
  }

 private:
  using Indices = CandidateList::Indices;

  [[nodiscard]] Deadline share_of_time(double share) const {
    return Deadline(share * deadline_.seconds_left());
  }

  /// Cross-validation leaves time for the fit that it chooses: half, or more if that needs it.
  [[nodiscard]] Deadline end_of_cv() const {
    if (std::isinf(allowed_)) return {};
    const double fit = list_.seconds_to_certify(list_.most_promising().value_or(0)).value_or(0);
    return deadline_.earlier_by(std::max(allowed_ / 2, std::min(2 * fit, allowed_)));
  }

  /// Returns each one's trial, by candidate, and keeps the tightest outcome.
  std::map<std::size_t, Trial> run_batch(Batch batch, const Deadline& deadline,
                                         std::map<std::size_t, Outcome>& outcomes) {
    if (batch.is_side_by_side && std::isinf(allowed_)) {  // the threads end together
      std::ranges::reverse(batch.segments);
      std::ranges::reverse(batch.costs);
    }
    std::vector<SegmentResult> results = segments_.run(batch, deadline);
    std::map<std::size_t, Trial> trials;
    for (std::size_t h = 0; h < results.size(); ++h) {
      const Segment& segment = batch.segments[h];
      for (std::size_t k = 0; k < segment.places.size(); ++k)
        trials[list_.index_of(segment, segment.places[k])] = std::move(results[h].trials[k]);
      if (std::optional<Outcome>& best = results[h].best)
        outcomes.insert_or_assign(list_.index_of(segment, results[h].best_place), *std::move(best));
    }
    return trials;
  }

  /// Says whether all finished. If not, only the very first rehearsal is better than none.
  bool rehearse(const Indices& candidates, std::size_t rows, const Deadline& deadline) {
    const std::map<std::size_t, Trial> trials =
        run_batch(list_.batch(candidates, rows), deadline, outcomes_);
    const bool is_whole =
        std::ranges::none_of(trials, [](const auto& entry) { return entry.second.is_cut_short; });
    if (is_whole || !list_.most_promising()) list_.race().record(rows, trials);
    return is_whole;
  }

  /// A table that is not raced rehearses only to learn what fits in the time.
  void climb(const std::vector<std::size_t>& rungs) {
    for (const std::size_t rows : rungs) {
      const Indices runners = list_.race().survivors();
      const Deadline deadline = is_by_cv_ ? end_of_cv() : share_of_time(0.5);
      if (list_.seconds_of(list_.batch(runners, rows)) > deadline.seconds_left() ||
          !rehearse(runners, rows, deadline)) {
        is_cut_short_ = is_raced_;
        return;
      }
      if (is_raced_) list_.race().drop_stragglers();
      if (is_raced_ ? list_.race().survivors().size() == 1
                    : list_.seconds_of(finals(runners)) < kSafeShare * deadline_.seconds_left())
        return;
    }
  }

  [[nodiscard]] bool looks_better_than_spares(std::size_t index) const {
    return std::ranges::all_of(spares_, [&](const auto& spare) {
      return list_.race().outlook(index) < list_.race().outlook(spare.first);
    });
  }

  /// Cross-validation has no spares: it has not paid for a choice between two certificates.
  void certify_spare(std::optional<std::size_t> index) {
    if (!is_by_cv_ && index && looks_better_than_spares(*index))
      run_batch(list_.batch({*index}, 0), deadline_, spares_);
  }

  /// Those that have survived or, once time is short, those of them that still seem worth it.
  [[nodiscard]] Indices finalists() const {
    Indices indices = list_.race().survivors();
    if (is_cut_short_)
      std::erase_if(indices, [&](auto k) { return is_by_cv_ || !looks_better_than_spares(k); });
    return indices;
  }

  [[nodiscard]] Batch finals(const Indices& candidates) const {
    Batch batch = list_.batch(candidates, 0);
    for (Segment& segment : batch.segments)
      segment.may_set_aside = counts_support(first_) && !is_exhaustive_ && !is_raced_;
    return batch;
  }

  void hold_finals(Indices candidates) {
    // Hold-out and Pick-to-Learn must not run a spare again: the clock could give it a second
    // model, for one share of beta.
    for (const Segment& segment : finals(candidates).segments) {
      const std::size_t index = list_.index_of(segment, segment.places.front());
      if (segment.places.size() == 1 && !segment.may_set_aside && adopt_spare(index))
        std::erase(candidates, index);
    }
    if (candidates.empty()) return;
    const Batch batch = finals(candidates);
    held_.insert(held_.end(), batch.segments.begin(), batch.segments.end());
    for (auto& [index, trial] : run_batch(batch, is_by_cv_ ? end_of_cv() : deadline_, outcomes_)) {
      is_cut_short_ |= trial.is_cut_short;
      trials_[index] = std::move(trial);
    }
  }

  bool adopt_spare(std::size_t index) {
    const auto spare = spares_.find(index);
    if (spare == spares_.end()) return false;
    is_cut_short_ |= trials_[index].emplace(trial_of(spare->second)).is_cut_short;
    outcomes_.insert_or_assign(index, std::move(spare->second));
    spares_.erase(spare);
    return true;
  }

  [[nodiscard]] double score(std::size_t index) const {
    return trials_[index] ? trials_[index].value().score : kInfinity;
  }

  /// If all were skipped it is the first, whose run then reports the error or meets the time limit.
  [[nodiscard]] std::size_t best_scored() const {
    std::size_t best = 0;
    for (std::size_t index = 1; index < trials_.size(); ++index)
      best = score(index) < score(best) ? index : best;
    return best;
  }

  /// A finalist can fail on all rows, or lose to rounding there what a sample did not show.
  [[nodiscard]] double share_to_beat() const {
    const std::size_t best = best_scored();
    if (std::isinf(score(best))) return kInfinity;
    return counts_support(first_) ? trials_[best].value().share : 0;
  }

  std::size_t choose_by_cv() {
    std::size_t choice = best_scored();
    const std::size_t favourite = list_.most_promising().value_or(choice);
    if (is_cut_short_ && std::isinf(score(favourite))) choice = favourite;
    // The other methods make do with part of the pilot, but an unfinished fit here is vacuous.
    const double seconds = deadline_.seconds_left();
    if (list_.options(choice).claims.protocol.method != Method::scenario ||
        list_.seconds_to_certify(choice).value_or(0) <= seconds)
      return choice;
    is_cut_short_ = true;
    return list_.most_promising(seconds / 2).value_or(0);
  }

  MethodResult conclude_by_certificate() {
    if (!is_cut_short_) {
      const std::size_t best = best_scored();
      if (!outcomes_.contains(best)) certify_again(best);
      if (!is_cut_short_) return result(best);
    }
    while (!spares_.empty()) {
      const auto& [index, outcome] = *spares_.begin();
      if (outcomes_.contains(index) && score(index) <= outcome.certificate.upper) {
        spares_.erase(spares_.begin());
      } else {
        adopt_spare(index);
      }
    }
    if (outcomes_.empty()) return conclude(best_scored());
    return result(std::ranges::min_element(outcomes_, {}, [](const auto& entry) {
                    return entry.second.certificate.upper;
                  })->first);
  }

  /// For a winner that was set aside, failed, or was tried on another machine.
  void certify_again(std::size_t index) {
    if (trials_[index].value().reason.empty()) {
      const Segment& segment = *std::ranges::find_if(held_, [&](const Segment& one) {
        return std::ranges::any_of(
            one.places, [&](std::size_t at) { return list_.index_of(one, at) == index; });
      });
      outcomes_.emplace(index, run_segment(list_.path(index), segment, {}, context_).best.value());
    } else {
      is_cut_short_ = trials_[index].emplace(trial_of(certify(index))).is_cut_short;
    }
  }

  const Outcome& certify(std::size_t index) {
    Outcome outcome =
        train_svm(list_.path(index).prepared, list_.options(index), deadline_, context_);
    return outcomes_.emplace(index, std::move(outcome)).first->second;
  }

  MethodResult conclude(std::size_t winner) {
    certify(winner);
    return result(winner);
  }

  MethodResult result(std::size_t winner) {
    std::vector<Candidate> candidates;
    for (std::size_t index = 0; index < list_.size(); ++index)
      candidates.push_back(describe(index));
    Outcome& outcome = outcomes_.at(winner);
    Candidate& chosen = candidates[winner];
    chosen.skipped.clear();
    chosen.is_dropped = false;
    chosen.upper = outcome.certificate.upper;
    chosen.support = outcome.certificate.support;
    return {std::move(candidates), winner, &list_.path(winner), std::move(outcome), is_cut_short_};
  }

  [[nodiscard]] Candidate describe(std::size_t index) const {
    Candidate candidate{list_.options(index), first_.criterion};
    const std::optional<Trial>& trial = trials_[index];
    if (!trial && list_.race().is_dropped(index)) {
      candidate.is_dropped = true;
      candidate.skipped = why_dropped(list_.race().mark(index).value());
    } else if (!trial || (trial->is_cut_short && trial->score >= 1)) {
      candidate.skipped = kOutOfTime;
    } else {
      candidate.skipped = trial->reason;
      candidate.support = trial->support;
      if (trial->reason.empty())
        (is_by_cv_ ? candidate.cv_estimate : candidate.upper) = trial->score;
    }
    return candidate;
  }

  [[nodiscard]] std::string why_dropped(const Race::Mark& mark) const {
    const bool is_rate = !is_by_cv_ || job_of(list_.options(0).model.kind) != Job::enclose;
    const auto shown = [&](double score) { return is_rate ? percent(score) : figure(score); };
    const std::string_view measure = counts_support(first_) ? "support"
                                     : is_rate              ? "failures"
                                                            : "interval score";
    return concat("fell behind on ", mark.rows, " rows (", measure, " ", shown(mark.trial.score),
                  ", best ", shown(mark.best.score), ")");
  }

  CandidateList list_;
  const Path& first_;
  bool is_by_cv_;
  bool is_exhaustive_;
  bool is_raced_;
  const SegmentRunner& segments_;
  const Deadline& deadline_;
  double allowed_;
  Context& context_;

  /// On all rows, or in cross-validation.
  std::vector<std::optional<Trial>> trials_;
  std::vector<Segment> held_;
  std::map<std::size_t, Outcome> outcomes_;
  std::map<std::size_t, Outcome> spares_;
  bool is_cut_short_ = false;
};

}  // namespace

MethodResult search_method(const std::vector<Path>& paths, Method method, bool is_exhaustive,
                           const SegmentRunner& segments, const Deadline& deadline,
                           Context& context) {
  return MethodSearch(paths, method, is_exhaustive, segments, deadline, context).run();
}

}  // namespace riskcert
