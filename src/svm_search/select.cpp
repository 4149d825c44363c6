#include "riskcert/select.hpp"

#include <algorithm>
#include <map>

#include "core/options.hpp"
#include "engine/model_state.hpp"
#include "svm_search/method_search.hpp"

namespace riskcert {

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
  search.options.protocol = with_safe_seed(
      given.options.protocol, table, job_of(given.options.model.kind) != Job::detect, context);
  const std::vector<Path> paths =
      make_paths(table, split_for(table, search.options, context), search, context);
  const SegmentRunner segments(paths, elsewhere, context);

  // Hold-out is the quickest, so it goes first, and leaves what it spares of its time to the
  // others. Cross-validation takes none of that: it pays nothing for its choice, which must thus
  // not depend on how long another method spent on the certified rows.
  std::map<Method, Criterion, std::greater<>> methods;
  for (const Path& path : paths)
    methods.emplace(path.candidates.front().protocol.method.value(), path.criterion);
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
  const Prepared& prepared = *best.path->prepared;
  Model::State state = assemble(table, prepared, options, prepared.svm(options.model, context),
                                std::move(best.outcome), deadline, context);
  Summary& summary = state.summary.value();
  for (const MethodResult& result : results) {
    summary.candidates.insert(summary.candidates.end(), result.candidates.begin(),
                              result.candidates.end());
  }
  for (Candidate& candidate : summary.candidates) {
    if (state.certificate.is_withheld()) candidate.upper.reset();
  }
  if (summary.candidates.size() > 1 && std::ranges::any_of(results, &MethodResult::is_cut_short)) {
    summary.warnings.emplace_back("the time limit cut the search short; the certificate is true, ",
                                  "but a longer ", option::time_limit, " may find a tighter one");
  }
  summary.folds = search.folds;
  summary.seconds = clock.seconds();
  return model_of(std::move(state));
}

}  // namespace riskcert
