// A permutation test of "within each stratum, every order of the rows is as likely as any other".
// It is exact for any distribution, so rare losses and heavy tails raise no extra false alarms.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

namespace riskcert {

struct Sequence {
  /// Numbers in each row. The test pools them, so they should have like scales.
  std::size_t width = 1;
  std::vector<double> values{};
  /// Stratum k is the rows from `starts[k]` up to `starts[k + 1]`.
  std::vector<std::size_t> starts{0};

  [[nodiscard]] std::size_t rows() const { return values.size() / width; }
  void end_stratum() {
    if (rows() > starts.back()) starts.push_back(rows());
  }
};

enum class Pattern { alike, rises, falls };

/// The pattern that none of so many `shuffles` matches, if there is one. A random order shows one
/// with a chance of at most 1 / (shuffles + 1).
std::optional<Pattern> find_pattern(const Sequence& sequence, std::size_t shuffles);

}  // namespace riskcert
