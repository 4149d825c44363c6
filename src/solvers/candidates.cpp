#include "solvers/candidates.hpp"

#include <algorithm>
#include <cmath>

namespace riskcert {

std::vector<std::size_t> Candidates::draw(const Survey& survey, std::span<const std::size_t> hinges,
                                          std::size_t count) {
  // The worst violators tend to be neighbours, of which one would do, so all clear violators get
  // the same chance. With many free hinges the violations are scattered, and larger ones get more.
  const double clear = 0.005 * survey.violation;
  const bool is_local = survey.free.size() > 1000;
  const auto rank = [&](double push) {
    return push > 0 ? -(is_local ? std::sqrt(std::sqrt(push)) : std::min(push, clear)) *
                          random_.uniform()
                    : -push;
  };
  std::vector<std::vector<std::pair<double, std::size_t>>> queues(2 * program_.offsets.size());
  for (auto& queue : queues) queue.reserve(hinges.size());
  for (const std::size_t j : hinges) {
    const std::size_t g = state_.hinge(j).offset;
    if (state_.can_rise(j)) queues[2 * g].emplace_back(rank(survey.excess(j)), j);
    if (state_.can_fall(j)) queues[2 * g + 1].emplace_back(rank(-survey.excess(j)), j);
  }
  std::vector<std::size_t> drawn;
  for (auto& queue : queues) {
    const auto end =
        queue.begin() + static_cast<std::ptrdiff_t>(std::min(queue.size(), count / queues.size()));
    std::nth_element(queue.begin(), end, queue.end());
    for (auto entry = queue.begin(); entry != end; ++entry) drawn.push_back(entry->second);
  }
  std::ranges::sort(drawn);
  drawn.erase(std::unique(drawn.begin(), drawn.end()), drawn.end());
  return drawn;
}

}  // namespace riskcert
