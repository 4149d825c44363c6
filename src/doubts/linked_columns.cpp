#include "doubts/linked_columns.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "table/samples.hpp"

namespace riskcert {
namespace {

using Scores = std::vector<std::vector<float>>;

constexpr std::size_t kRowsForLinks = 1024;
constexpr std::size_t kProbesForLinks = 48;
constexpr std::size_t kLinkCandidates = 32;
constexpr std::size_t kLinkRounds = 4;
// A mean squared difference. Between unrelated rows it is about 2.
constexpr float kLinked = 0.6F;

/// For each column, the mean squared difference from the two rows that are nearest in the others.
std::vector<float> spreads_under(const Scores& scores, std::span<const float> weights,
                                 std::size_t round) {
  const std::size_t rows = scores.front().size();
  std::vector<float> spreads(scores.size());
  std::vector<float> distances(rows);
  std::vector<std::size_t> order(rows);
  for (std::size_t k = 0; k < kProbesForLinks; ++k) {
    const std::size_t probe = (k * rows / kProbesForLinks + round) % rows;
    const auto square = [&](std::size_t j, std::size_t i) {
      return (scores[j][i] - scores[j][probe]) * (scores[j][i] - scores[j][probe]);
    };
    std::ranges::fill(distances, 0);
    for (std::size_t j = 0; j < scores.size(); ++j) {
      for (std::size_t i = 0; i < rows; ++i) distances[i] += weights[j] * square(j, i);
    }
    distances[probe] = HUGE_VALF;
    std::iota(order.begin(), order.end(), 0);
    const std::span near = std::span(order).first(kLinkCandidates);
    std::ranges::nth_element(order, order.begin() + kLinkCandidates, {},
                             [&](std::size_t i) { return std::pair(distances[i], i); });
    for (std::size_t j = 0; j < scores.size(); ++j) {
      std::ranges::partial_sort(near, near.begin() + 2, {}, [&](std::size_t i) {
        return std::pair(distances[i] - weights[j] * square(j, i), i);
      });
      spreads[j] += (square(j, near[0]) + square(j, near[1])) / (2 * kProbesForLinks);
    }
  }
  return spreads;
}

}  // namespace

std::vector<ColumnScores> linked_columns(std::span<const ColumnScores> columns, std::size_t rows) {
  if (columns.empty() || rows <= 2 * kLinkCandidates) return {};
  const std::vector<std::size_t> sample = scattered_sample(rows, kRowsForLinks);
  Scores scores(columns.size());
  for (std::size_t j = 0; j < columns.size(); ++j) {
    for (const std::size_t row : sample)
      scores[j].push_back(static_cast<float>(columns[j].clipped_score(row)));
  }
  // Each round weighs the tight columns more, which finds truer neighbours for the next.
  std::vector<float> weights(columns.size(), 1);
  std::vector<float> spreads;
  for (std::size_t round = 0; round < kLinkRounds; ++round) {
    spreads = spreads_under(scores, weights, round);
    std::ranges::transform(spreads, weights.begin(),
                           [](float spread) { return 1 / ((spread + 0.1F) * (spread + 0.1F)); });
  }
  std::vector<ColumnScores> linked;
  for (std::size_t j = 0; j < columns.size(); ++j) {
    if (spreads[j] < kLinked) linked.push_back(columns[j]);
  }
  return linked;
}

}  // namespace riskcert
