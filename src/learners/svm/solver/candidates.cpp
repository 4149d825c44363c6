#include "learners/svm/solver/candidates.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/random.hpp"

namespace riskcert {
namespace {

// Added to the rank of a hinge that may not move, or that may. A branch would often be
// mispredicted.
constexpr std::array<double, 2> kBarriers{kInfinity, 0};

/// Keeps the hinges of least rank. Most of a long list fail one comparison, which is predictable.
class Shortlist {
 public:
  explicit Shortlist(std::size_t count) : count_(count) {}

  void offer(double rank, std::size_t j) {
    if (!(rank < cutoff_)) return;
    entries_.emplace_back(rank, j);
    if (entries_.size() > 2 * count_) trim();
  }

  void append_to(std::vector<std::size_t>& hinges) {
    if (entries_.size() > count_) trim();
    for (const auto& [rank, j] : entries_) hinges.push_back(j);
  }

 private:
  void trim() {
    const auto end = entries_.begin() + static_cast<std::ptrdiff_t>(count_);
    std::nth_element(entries_.begin(), end, entries_.end());
    cutoff_ = end->first;
    entries_.resize(count_);
  }

  std::size_t count_;
  double cutoff_ = kInfinity;
  std::vector<std::pair<double, std::size_t>> entries_;
};

}  // namespace

std::vector<std::size_t> Candidates::draw(const Optimality& optimality,
                                          std::span<const std::size_t> hinges, std::size_t count) {
  // The worst violators tend to be neighbours, of which one would do, so all clear violators get
  // the same chance. With many free hinges the violations are scattered, and larger ones get more.
  const double clear = 0.005 * optimality.violation;
  const bool are_scattered = optimality.free.size() > 1000;
  // For each offset, one list of those that may rise and one of those that may fall.
  const std::size_t lists = 2 * program_.offsets.size();
  std::vector<std::vector<std::size_t>> found(lists);
  context_.for_ranges(
      lists, hinges.size() < 2000 ? lists : 1, [&](std::size_t list, std::size_t end) {
        for (; list < end; ++list) {
          Random random(draws_, list);
          Shortlist shortlist(count / lists);
          const bool rises = list % 2 == 0;
          for (const std::size_t j : hinges) {
            const double push = rises ? optimality.excess(j) : -optimality.excess(j);
            const double keenness = std::max(push, 0.0);
            const double weight =
                are_scattered ? std::sqrt(std::sqrt(keenness)) : std::min(keenness, clear);
            const bool may_move = rises ? state_.can_rise(j) : state_.can_fall(j);
            const double rank = keenness - push - weight * random.uniform();
            if (state_.hinge(j).offset == list / 2)
              shortlist.offer(rank + kBarriers.at(static_cast<std::size_t>(may_move)), j);
          }
          shortlist.append_to(found[list]);
        }
      });
  ++draws_;
  std::vector<std::size_t> drawn;
  for (const auto& some : found) drawn.insert(drawn.end(), some.begin(), some.end());
  std::ranges::sort(drawn);
  drawn.erase(std::unique(drawn.begin(), drawn.end()), drawn.end());
  return drawn;
}

}  // namespace riskcert
