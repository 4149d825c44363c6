#pragma once

#include <memory>
#include <vector>

#include "riskcert/select.hpp"
#include "svm_certify/plan.hpp"

namespace riskcert {

inline constexpr Names<Criterion, 2> kCriterionNames{&option::criterion, {"certificate", "cv"}};

/// Candidates that differ only in C, which rises, so that each can start from the one before.
struct Path {
  std::shared_ptr<const Prepared> prepared;
  /// Resolved, with each one's share of beta in `protocol.candidates`.
  std::vector<Options> candidates;
  Criterion criterion;
  /// The share of misses that cross-validation asks of an interval. All paths have the same.
  double interval_level;
  std::size_t folds;
};

/// Whether some candidate has a pilot. No rows are prepared to find out.
bool may_have_pilot(const Table& table, const Split& split, const Search& search);

/// Every candidate of a search. The list depends on the pilot and the number of rows only.
std::vector<Path> make_paths(const Table& table, const Split& split, const Search& search,
                             Context& context);

}  // namespace riskcert
