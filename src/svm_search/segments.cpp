#include "svm_search/segments.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <numeric>

namespace riskcert {
namespace {

double number_or_infinity(const Field& object, std::string_view key) {
  const std::optional<Field> member = object.find(key);
  return member ? member->number() : kInfinity;
}

/// The costs as whole numbers of steps, none of them 0.
std::vector<std::vector<std::size_t>> steps_of(const Batch& batch) {
  double dearest = std::numeric_limits<double>::min();
  for (const std::vector<double>& costs : batch.costs)
    dearest = std::max(dearest, std::ranges::max(costs));
  std::vector<std::vector<std::size_t>> steps;
  for (const std::vector<double>& costs : batch.costs) {
    steps.emplace_back();
    for (const double cost : costs)
      steps.back().push_back(1 + static_cast<std::size_t>(1000 * (cost / dearest)));
  }
  return steps;
}

}  // namespace

std::vector<SegmentResult> SegmentRunner::run(const Batch& batch, const Deadline& deadline) const {
  // A winner that was certified elsewhere is trained again here, for which a limit leaves no time.
  const auto certifies_in_time = [&](const Segment& segment) {
    return segment.rows == 0 && paths_[segment.path].criterion == Criterion::certificate &&
           std::isfinite(deadline.seconds_left());
  };
  const bool stays =
      !elsewhere_ || batch.segments.size() < 2 || certifies_in_time(batch.segments[0]);
  return stays ? run_here(batch, deadline) : run_elsewhere(batch, deadline);
}

std::vector<SegmentResult> SegmentRunner::run_here(const Batch& batch,
                                                   const Deadline& deadline) const {
  const std::vector<std::vector<std::size_t>> steps = steps_of(batch);
  std::size_t total = 0;
  for (const auto& some : steps) total = std::accumulate(some.begin(), some.end(), total);
  Context::Stage stage(context_, batch.title, total);

  std::vector<SegmentResult> results(batch.segments.size());
  std::mutex mutex;
  std::optional<std::tuple<double, std::size_t, std::size_t, std::size_t>> tightest;
  const auto run_one = [&](std::size_t index) {
    const Segment& segment = batch.segments[index];
    // A solver's own progress is of use only if it has the machine, and runs once for a candidate.
    const bool is_followed = !batch.is_side_by_side &&
                             (segment.rows > 0 || paths_[segment.path].criterion != Criterion::cv);
    std::size_t done = 0;
    const auto follow_next = [&] {
      if (is_followed && done < segment.places.size()) stage.follow_reports(steps[index][done]);
    };
    follow_next();
    SegmentResult result = run_segment(paths_[segment.path], segment, deadline, context_, [&] {
      stage.finish_steps(steps[index][done++]);
      follow_next();
    });
    const std::lock_guard lock(mutex);
    if (result.best) {  // models are large, so only the tightest so far is kept
      const std::tuple entry{result.best->certificate.upper, segment.path, result.best_place,
                             index};
      if (tightest) (entry < *tightest ? results[std::get<3>(*tightest)] : result).best.reset();
      tightest = std::min(entry, tightest.value_or(entry));
    }
    results[index] = std::move(result);
  };
  if (batch.is_side_by_side) {
    context_.for_each(results.size(), run_one);
  } else {
    for (std::size_t index = 0; index < results.size(); ++index) run_one(index);
  }
  return results;
}

std::vector<SegmentResult> SegmentRunner::run_elsewhere(const Batch& batch,
                                                        const Deadline& deadline) const {
  std::vector<std::string> parts;
  parts.reserve(batch.segments.size());
  for (const Segment& segment : batch.segments) {
    parts.push_back(
        to_text(json::object{{"path", segment.path},
                             {"seed", paths_[segment.path].candidates.front().claims.protocol.seed},
                             {"places", to_array(segment.places)},
                             {"rows", segment.rows},
                             {"may_set_aside", segment.may_set_aside},
                             {"seconds", deadline.seconds_left()}}));
  }
  const std::vector<std::string> answers = elsewhere_(parts);
  std::vector<SegmentResult> results(parts.size());
  for (std::size_t index = 0; index < parts.size(); ++index) {
    const std::string name = concat("the result of part ", index);
    const json::value document = parse_json(answers.at(index), name);
    for (const Field& trial : Field(document, name).items()) {
      results[index].trials.push_back({number_or_infinity(trial, "score"), trial["support"].count(),
                                       trial["reason"].text(), trial["share"].number(),
                                       number_or_infinity(trial, "noise"),
                                       trial["free_share"].number(), trial["seconds"].number(),
                                       trial["is_cut_short"].boolean()});
    }
    if (results[index].trials.size() != batch.segments[index].places.size())
      fail(name, " belongs to another search");
  }
  return results;
}

std::string evaluate_part(const Table& table, const Search& search, std::string_view part,
                          const Control& control) {
  const json::value document = parse_json(part, "the part");
  const Field given(document, "the part");
  const Deadline deadline(number_or_infinity(given, "seconds"));
  const Segment segment{given["path"].count(), given["places"].counts(), given["rows"].count(),
                        given["may_set_aside"].boolean()};
  Context context(control);
  Search seeded = search;  // the seed may be a fresh one
  seeded.options.claims.protocol.seed = given["seed"].count();
  const std::vector<Path> paths =
      make_paths(table, split_for(table, seeded.options, context), seeded, context);
  const auto is_listed = [&](std::size_t at) { return at < paths[segment.path].candidates.size(); };
  if (segment.path >= paths.size() || !std::ranges::all_of(segment.places, is_listed) ||
      segment.rows > racing_rows(paths[segment.path]))
    fail("the part belongs to another search");
  json::array trials;
  for (const Trial& trial : run_segment(paths[segment.path], segment, deadline, context).trials) {
    trials.push_back(json::object{{"score", trial.score},
                                  {"support", trial.support},
                                  {"reason", trial.reason},
                                  {"share", trial.share},
                                  {"noise", trial.noise},
                                  {"free_share", trial.free_share},
                                  {"seconds", trial.seconds},
                                  {"is_cut_short", trial.is_cut_short}});
  }
  return to_text(trials);
}

}  // namespace riskcert
