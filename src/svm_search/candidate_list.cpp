#include "svm_search/candidate_list.hpp"

#include <algorithm>
#include <cmath>

namespace riskcert {
namespace {

// So many segments keep the threads busier than one large fit does.
constexpr std::size_t kManyHeats = 12;

/// A method's paths are consecutive.
std::span<const Path> paths_of(std::span<const Path> paths, Method method) {
  const auto has_method = [&](const Path& path) {
    return path.candidates.front().claims.protocol.method == method;
  };
  const auto first = std::ranges::find_if(paths, has_method);
  return {first, std::find_if_not(first, paths.end(), has_method)};
}

}  // namespace

CandidateList::CandidateList(std::span<const Path> paths, Method method)
    : paths_(paths_of(paths, method)),
      first_path_(paths_.data() - paths.data()),
      length_(paths_.front().candidates.size()),
      race_(size(), racing_rows(paths_.front())) {}

CandidateList::Indices CandidateList::cheapest() const {
  Indices indices;
  for (std::size_t index = 0; index < size(); index += length_) indices.push_back(index);
  return indices;
}

Batch CandidateList::batch(const Indices& candidates, std::size_t rows) const {
  const Path& first = paths_.front();
  const bool is_by_cv = rows == 0 && first.criterion == Criterion::cv;
  // A certified hold-out or Pick-to-Learn cannot start from the candidate before it.
  const bool runs_alone = rows == 0 && !is_by_cv && !counts_support(first);
  std::vector<std::pair<Segment, std::vector<double>>> segments;
  for (const std::size_t index : candidates) {
    const std::size_t path = first_path_ + index / length_;
    if (runs_alone || segments.empty() || segments.back().first.path != path)
      segments.push_back({{.path = path, .rows = rows}, {}});
    segments.back().first.places.push_back(index % length_);
    // Without a forecast: grids rise in C and usually in gamma, and so does the cost.
    const std::size_t guess = (1 + index % length_) * (1 + index / length_);
    segments.back().second.push_back(
        seconds_to_try(index, rows).value_or(static_cast<double>(guess)));
  }
  std::ranges::stable_sort(segments, {}, [](const auto& segment) { return segment.second.back(); });

  Batch batch{concat(is_by_cv ? "cross-validating " : "trying ",
                     count_of(candidates.size(), "candidate"),
                     rows > 0 ? concat(" on ", rows, " rows") : "")};
  for (auto& [segment, costs] : segments) {
    batch.segments.push_back(std::move(segment));
    batch.costs.push_back(std::move(costs));
  }
  batch.is_side_by_side =
      (rows > 0 ? rows : racing_rows(first)) <= kMostUnracedRows || segments.size() >= kManyHeats;
  return batch;
}

double CandidateList::seconds_of(const Batch& batch) const {
  double seconds = 0;
  for (const Segment& segment : batch.segments)
    seconds += seconds_to_try(index_of(segment, segment.places.back()), segment.rows).value_or(0);
  return seconds;
}

std::optional<double> CandidateList::seconds_to_certify(std::size_t index) const {
  const Prepared& prepared = *path(index).prepared;
  const Method method = options(index).claims.protocol.method.value();
  const std::optional<double> fit = seconds_to_fit(
      index, method == Method::scenario ? prepared.examples.size() : prepared.pilot.rows().size());
  constexpr double kFitsOfPicking = 5;
  return fit && method == Method::pick_to_learn ? kFitsOfPicking * *fit : fit;
}

std::optional<std::size_t> CandidateList::most_promising(double seconds) const {
  std::optional<std::size_t> best;
  for (std::size_t index = 0; index < size(); ++index) {
    const std::optional<double> needed = seconds_to_certify(index);
    if (needed && *needed <= seconds && (!best || race_.outlook(index) < race_.outlook(*best)))
      best = index;
  }
  return best;
}

std::optional<double> CandidateList::seconds_to_fit(std::size_t index, std::size_t rows) const {
  return race_.seconds(index, rows, is_linear(options(index).model) ? 1 : 2);
}

std::optional<double> CandidateList::seconds_to_try(std::size_t index, std::size_t rows) const {
  if (rows > 0) return seconds_to_fit(index, rows);
  const Path& its = path(index);
  if (its.criterion == Criterion::certificate) return seconds_to_certify(index);
  const std::optional<double> fit =
      seconds_to_fit(index, racing_rows(its) * (its.folds - 1) / its.folds);
  return fit ? static_cast<double>(its.folds) * *fit : fit;
}

}  // namespace riskcert
