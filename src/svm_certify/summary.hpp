// What a training run found, besides its model and certificate.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "riskcert/assess.hpp"
#include "riskcert/select.hpp"
#include "svm_certify/comparison.hpp"

namespace riskcert {

inline constexpr Names<SolveStatus, 3> kSolveStatusNames{nullptr,
                                                         {"optimal", "inaccurate", "time-limit"}};
inline constexpr Names<Criterion, 2> kCriterionNames{&option::criterion, {"certificate", "cv"}};
inline constexpr Names<Resampling, 4> kResamplingNames{
    &option::estimate, {"k-fold", "bootstrap", "jackknife", "leave-one-out"}};

/// One of a search's candidates, and what is known of it.
struct Candidate {
  Options options;
  Criterion criterion;
  bool is_chosen = false;
  /// Why it was skipped, if it was.
  std::string skipped{};
  std::optional<double> cv_estimate{};
  std::optional<double> upper{};
  std::size_t support = 0;
  /// Whether it was skipped because it fell behind on a sample of the rows.
  bool is_dropped = false;
};

struct Summary {
  std::size_t rows = 0;
  std::size_t features = 0;
  std::size_t pilot_rows = 0;
  std::size_t repeated_rows = 0;

  SolveStatus status = SolveStatus::optimal;
  double objective = 0;
  double gap = 0;
  std::size_t training_rows = 0;
  std::size_t picks = 0;
  double seconds = 0;

  std::vector<Compared> comparison{};
  Measurements evidence{};
  std::vector<Message> warnings{};
  /// Empty unless it was a search.
  std::vector<Candidate> candidates{};
  std::size_t folds = 0;
  /// Only from `fit`, which has no comparison, evidence or gap: its claims, and its options.
  std::optional<Assessment> assessment{};
  json::object options{};

  [[nodiscard]] const Candidate& chosen() const;
};

}  // namespace riskcert
