#include "svm_search/race.hpp"

#include <algorithm>
#include <cmath>

namespace riskcert {
namespace {

constexpr std::size_t kFewestRehearsedRows = 250;

// Smaller samples foretell too little, and racing up to an eighth of the rows costs little.
constexpr double kMostDoublingsForeseen = 3.1;

// A fit whose support vectors are nearly all free has memorised its sample. It can stand still for
// several doublings of the rows, and then gain 30% on a smoother fit in one.
constexpr double kLateGain = 0.2;

/// A score of 0 is far ahead of any other, but not infinitely.
double lag_of(const Race::Mark& mark) {
  if (mark.trial.score == mark.best.score) return 0;
  return std::log(mark.trial.score / std::max(mark.best.score, 1e-3 * mark.trial.score));
}

}  // namespace

std::vector<std::size_t> rungs_below(std::size_t rows) {
  std::vector<std::size_t> rungs;
  for (rows /= 2; rows >= kFewestRehearsedRows; rows /= 2) rungs.insert(rungs.begin(), rows);
  return rungs;
}

void Race::record(std::size_t rows, const std::map<std::size_t, Trial>& trials) {
  const Trial& best = std::ranges::min_element(trials, {}, [](const auto& one) {
                        return one.second.score;
                      })->second;
  for (const auto& [candidate, trial] : trials) {
    Entry& entry = entries_[candidate];
    if (entry.latest && entry.latest->rows < rows) entry.earlier = entry.latest;
    entry.latest.reset();
    if (std::isfinite(trial.score)) entry.latest = {rows, trial, best};
  }
}

void Race::drop_stragglers() {
  for (Entry& entry : entries_) {
    if (entry.is_dropped || !entry.latest || !entry.earlier) continue;
    const Mark& mark = *entry.latest;
    const double doublings = doublings_left(mark);
    if (doublings > kMostDoublingsForeseen) continue;
    const double by_trend = doublings * std::max(gain(entry), 0.0);
    const double by_learning = kLateGain * doublings * (doublings - 1) *
                               std::max(mark.trial.free_share - mark.best.free_share, 0.0);
    // Two scores on the same rows share most of their error, but a trend multiplies the rest.
    const double by_luck = 0.75 * doublings * mark.trial.noise;
    const double hope = mark.trial.score * (1 - by_luck) * std::exp(-by_trend - by_learning);
    entry.is_dropped = hope > mark.best.score;
  }
}

std::vector<std::size_t> Race::recall_below(double score) {
  std::vector<std::size_t> recalled;
  for (std::size_t k = 0; k < entries_.size(); ++k) {
    if (!entries_[k].is_dropped) continue;
    const Trial& trial = entries_[k].latest.value().trial;
    if (trial.score * (1 + 3 * trial.noise) >= score) continue;
    entries_[k].is_dropped = false;
    recalled.push_back(k);
  }
  return recalled;
}

std::vector<std::size_t> Race::survivors() const {
  std::vector<std::size_t> candidates;
  for (std::size_t k = 0; k < entries_.size(); ++k) {
    if (!entries_[k].is_dropped) candidates.push_back(k);
  }
  return candidates;
}

double Race::outlook(std::size_t candidate) const {
  const Entry& entry = entries_[candidate];
  return entry.latest ? lag_of(*entry.latest) - gain(entry) / 2 : kInfinity;
}

std::optional<double> Race::seconds(std::size_t candidate, std::size_t rows,
                                    double least_power) const {
  const Entry& entry = entries_[candidate];
  if (!entry.latest) return std::nullopt;
  const double seconds = entry.latest->trial.seconds;
  const double power = entry.earlier ? std::log2(seconds / entry.earlier->trial.seconds) : 0;
  return seconds * std::pow(static_cast<double>(rows) / static_cast<double>(entry.latest->rows),
                            std::clamp(power, least_power, least_power + 1));
}

double Race::gain(const Entry& entry) {
  return entry.earlier && entry.latest ? lag_of(*entry.earlier) - lag_of(*entry.latest) : 0;
}

double Race::doublings_left(const Mark& mark) const {
  return std::log2(static_cast<double>(rows_) / static_cast<double>(mark.rows));
}

}  // namespace riskcert
