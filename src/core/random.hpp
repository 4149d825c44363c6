#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <numeric>
#include <utility>
#include <vector>

namespace riskcert {

/// The SplitMix64 finaliser (Steele, Lea and Flood, 2014): every input bit moves every output bit.
constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9ULL;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebULL;
  return bits ^ (bits >> 31U);
}

/// first, first + 1, ..., last - 1.
inline std::vector<std::size_t> indices_between(std::size_t first, std::size_t last) {
  std::vector<std::size_t> indices(last - first);
  std::iota(indices.begin(), indices.end(), first);
  return indices;
}

/// 0, 1, ..., count - 1.
inline std::vector<std::size_t> first_indices(std::size_t count) {
  return indices_between(0, count);
}

/// Seeded draws that, unlike <random>'s distributions, are the same in every standard library.
/// Stored models name their pilot by its seed, so the sequences must never change.
class Random {
 public:
  /// Different streams of one seed are independent, for example one for each trial.
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0)
      : state_(scramble(scramble(seed + kStep) + stream)) {}

  std::uint64_t bits() { return scramble(state_ += kStep); }

  /// Uniform on 0, ..., count - 1.
  std::uint64_t below(std::uint64_t count) {
    const std::uint64_t biased = (0 - count) % count;
    std::uint64_t draw = bits();
    while (draw < biased) draw = bits();
    return draw % count;
  }

  /// Uniform on the open interval (0, 1).
  double uniform() { return (static_cast<double>(bits() >> 12U) + 0.5) * 0x1p-52; }

  double normal() {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

  template <class T>
  void shuffle(std::vector<T>& items) {
    for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }

  std::vector<std::size_t> permutation(std::size_t count) {
    std::vector<std::size_t> order = first_indices(count);
    shuffle(order);
    return order;
  }

 private:
  static constexpr std::uint64_t kStep = 0x9e3779b97f4a7c15ULL;
  std::uint64_t state_;
};

}  // namespace riskcert
