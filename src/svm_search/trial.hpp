#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "svm_certify/plan.hpp"
#include "svm_search/grid.hpp"

namespace riskcert {

inline constexpr std::string_view kOutOfTime = "the time limit was reached";

/// Some candidates of one path, tried in turn. Unless a deadline cuts it short, it gives the same
/// on any thread or machine.
struct Segment {
  std::size_t path = 0;
  /// Positions in the path, ascending.
  std::vector<std::size_t> places{};
  /// If above 0, each candidate is only rehearsed: trained on so many rows, and not certified.
  std::size_t rows = 0;
  /// Whether a candidate whose rough fit is poor may be ranked by that fit, and left unfinished.
  bool may_set_aside = false;
};

/// How one candidate did. Lower scores are better.
struct Trial {
  /// Its bound, or a guess at that if it was set aside; or its mean loss in cross-validation or in
  /// a rehearsal.
  double score = kInfinity;
  std::size_t support = 0;
  /// Why it was skipped or set aside. It still counts in the union bound.
  std::string reason{};
  /// The share of the rows that count against it, in the worst class if classes are bounded.
  double share = 0;
  /// A rehearsal's standard error, relative to its score.
  double noise = 0;
  /// The share of a rehearsal's support vectors that C does not hold back.
  double free_share = 0;
  /// Since its segment began, so about what it would take without the candidates before it.
  double seconds = 0;
  bool is_cut_short = false;
};

Trial trial_of(const Outcome& outcome);

struct SegmentResult {
  /// One for each place.
  std::vector<Trial> trials;
  /// The first of the tightest that were certified, and its place.
  std::optional<Outcome> best{};
  std::size_t best_place = 0;
};

/// Cross-validation reads the pilot alone, and so does a rehearsal unless it `counts_support`.
/// `on_trial` is called after each candidate.
SegmentResult run_segment(const Path& path, const Segment& segment, const Deadline& deadline,
                          Context& context, const std::function<void()>& on_trial = {});

/// Whether the path is judged by the scenario bound, and so by the support among all rows.
bool counts_support(const Path& path);

/// The rows from which rehearsals draw: all of them if it `counts_support`, or else the pilot.
std::size_t racing_rows(const Path& path);

/// Whether its programs are linear in few enough features that a fit's cost is linear in the rows.
bool is_linear(const ModelOptions& options);

/// The places whose unit's number leaves `fold` when it is divided by `folds`, and the others.
struct Fold {
  Fold(const std::vector<std::size_t>& units, std::size_t folds, std::size_t fold);
  std::vector<std::size_t> held_out;
  std::vector<std::size_t> training;
};

}  // namespace riskcert
