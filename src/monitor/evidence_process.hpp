// Evidence against "each loss has a mean of at most `risk`, given the past", and a bound on the
// average of those means. Both hold at all times at once, and neither needs independence.
#pragma once

#include <array>
#include <cstdint>

namespace riskcert {

/// For each stake s, M = (M + w_t) (1 + s (loss - risk)), with weights w_t that sum to at most 1.
/// With the weight that is not yet spent, M is a supermartingale, so by Ville's inequality the
/// average over the stakes ever reaches 1 / alpha with a chance of at most alpha. The weights start
/// a new bet at every loss, so a long good history hides no late change (compare Shin, Ramdas and
/// Rinaldo's e-detectors, arXiv:2203.03532).
class EvidenceProcess {
 public:
  explicit EvidenceProcess(double risk);

  /// `loss` is from 0 to 1. `row` is where its unit began, for `likeliest_start`.
  void add(double loss, std::uint64_t row);

  [[nodiscard]] double evidence() const;
  /// Where the bet that has gained most was placed.
  [[nodiscard]] std::uint64_t likeliest_start() const;
  [[nodiscard]] std::uint64_t count() const { return count_; }
  [[nodiscard]] double mean() const { return total_ / static_cast<double>(count_); }
  /// With confidence 1 - beta, the average mean is at most this, however often one asks.
  [[nodiscard]] double upper(double beta) const;

 private:
  struct Bet {
    double stake = 0;
    double wealth = 0;
    /// The most that one unit bet at a single row would now be worth, and that row.
    double best = 0;
    std::uint64_t start = 0;
  };

  double risk_;
  std::array<Bet, 6> bets_;
  std::uint64_t count_ = 0;
  double total_ = 0;
  double unspent_ = 1;
};

}  // namespace riskcert
