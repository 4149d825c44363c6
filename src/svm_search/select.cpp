#include "riskcert/select.hpp"

#include <algorithm>
#include <map>

#include "engine/learners.hpp"
#include "engine/model_state.hpp"
#include "riskcert/option_records.hpp"
#include "svm_search/method_search.hpp"

namespace riskcert {
namespace {

json::object selection_to_json(const std::vector<Candidate>& candidates, std::size_t folds) {
  json::array list;
  for (const Candidate& candidate : candidates) {
    json::object entry = options_to_json(candidate.options.model);
    entry.insert({{"method", name_of(candidate.options.claims.protocol.method.value())},
                  {"criterion", kCriterionNames(candidate.criterion)},
                  {"chosen", candidate.is_chosen}});
    if (!candidate.skipped.empty()) entry["skipped"] = candidate.skipped;
    if (candidate.is_dropped) entry["dropped"] = true;
    if (candidate.cv_estimate) entry["cv_estimate"] = *candidate.cv_estimate;
    if (candidate.upper)
      entry.insert({{"upper", *candidate.upper}, {"support", candidate.support}});
    list.push_back(std::move(entry));
  }
  return {{"criterion",
           kCriterionNames(std::ranges::find(candidates, true, &Candidate::is_chosen)->criterion)},
          {"folds", folds},
          {"candidates", std::move(list)}};
}

}  // namespace

void parse(std::string_view word, Criterion& value) { value = kCriterionNames.parse(word); }

Model select(const Table& table, const Search& search, const Control& control) {
  return select_in_parts(table, search, {}, control);
}

Model select_in_parts(const Table& table, const Search& given, const Elsewhere& elsewhere,
                      const Control& control) {
  const Stopwatch clock;
  const Deadline deadline(given.options.time_limit.value_or(kInfinity));
  Context context(control);
  Search search = given;
  search.options.claims.protocol =
      with_safe_seed(given.options.claims.protocol, table,
                     job_of(given.options.model.kind) != Job::detect, context);
  const std::vector<Path> paths =
      make_paths(table, split_for(table, search.options, context), search, context);
  const SegmentRunner segments(paths, elsewhere, context);

  // Hold-out is the quickest, so it goes first, and leaves what it spares of its time to the
  // others. Cross-validation takes none of that: it pays nothing for its choice, which must thus
  // not depend on how long another method spent on the certified rows.
  std::map<Method, Criterion, std::greater<>> methods;
  for (const Path& path : paths)
    methods.emplace(path.candidates.front().claims.protocol.method.value(), path.criterion);
  const double equal_share = deadline.seconds_left() / static_cast<double>(methods.size());
  std::vector<MethodResult> results;
  for (const auto& [method, criterion] : methods) {
    const double spared_share =
        deadline.seconds_left() / static_cast<double>(methods.size() - results.size());
    const Deadline share(criterion == Criterion::cv ? equal_share : spared_share);
    results.insert(results.begin(),
                   search_method(paths, method, search.exhaustive, segments, share, context));
  }

  MethodResult& best = *std::ranges::min_element(
      results, {}, [](const MethodResult& result) { return result.outcome.certificate.upper; });
  best.candidates[best.winner].is_chosen = true;
  const Options& options = best.candidates[best.winner].options;
  const TrainingPlan plan = plan_training(best.path->prepared, options);
  json::object details = conclude_svm(plan, options, best.outcome, deadline, context);

  std::vector<Candidate> candidates;
  for (const MethodResult& result : results)
    candidates.insert(candidates.end(), result.candidates.begin(), result.candidates.end());
  // Those bounds ranked the candidates, and are no claims if others took their beta.
  for (Candidate& candidate : candidates) {
    if (best.outcome.certificate.is_withheld() || plan.needs_answers) candidate.upper.reset();
  }
  if (candidates.size() > 1 && std::ranges::any_of(results, &MethodResult::is_cut_short)) {
    best.outcome.warnings.emplace_back(
        "the time limit cut the search short; the certificate is true, ", "but a longer ",
        option::time_limit, " may find a tighter one");
  }
  details["command"] = "select";
  details["selection"] = selection_to_json(candidates, search.folds);
  return model_of(plan, std::move(best.outcome), kSvmLearner, std::move(details), clock, context);
}

void check_test(const Table& table, const Table& test, const Search& search,
                const Control& control) {
  Context context(control);
  check_svm_test(
      table, test, search.options,
      [&](const Split& split) { return may_have_pilot(table, split, search); }, context);
}

}  // namespace riskcert
