#include "riskcert/select.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "certify/model_state.hpp"
#include "core/options.hpp"
#include "select/parts.hpp"
#include "select/trial.hpp"

namespace riskcert {
namespace {

struct Choice {
  std::size_t path;
  std::size_t at;
};

class Selection {
 public:
  Selection(const Table& table, const Search& search, const Control& control)
      : table_(table),
        search_(search),
        context_(control),
        deadline_(search.options.time_limit.value_or(kInfinity)),
        paths_(make_paths(table, split_for(table, search.options, context_), search, context_)),
        results_(paths_.size()) {}

  [[nodiscard]] std::size_t size() const { return paths_.size(); }

  const std::vector<Trial>& evaluate(std::size_t index) {
    if (index >= size()) fail("part ", index, " is beyond the search's ", size(), " parts");
    const Path& path = paths_[index];
    // Cross-validation leaves half of the time for the fit that it chooses.
    const double reserve = search_.options.time_limit.value_or(0) / 2;
    results_[index] =
        path.criterion == Criterion::certificate
            ? certify_path(path, path.candidates.size(), deadline_, context_)
            : cross_validate_path(
                  path, search_.folds,
                  std::isfinite(reserve) ? deadline_.earlier_by(reserve) : deadline_, context_);
    return results_[index].trials;
  }

  void evaluate_all() {
    Context::Stage stage(context_, "trying candidates", size());
    context_.for_each(size(), [&](std::size_t index) {
      evaluate(size() - 1 - index);  // grids usually rise in gamma, and the slowest should go first
      stage.finish_step();
    });
  }

  void adopt(std::size_t index, std::vector<Trial> trials) {
    if (trials.size() != paths_[index].candidates.size())
      fail("part ", index, " belongs to another search");
    results_[index].trials = std::move(trials);
  }

  /// Certifies each method's best candidate, and returns the tightest.
  Model conclude() {
    std::optional<Outcome> best;
    Choice chosen{};
    for (const auto& [method, choice] : best_of_each_method()) {
      Outcome outcome = outcome_of(choice);
      certified_[{choice.path, choice.at}] = outcome.certificate;
      if (!best || outcome.certificate.upper < best->certificate.upper) {
        best = std::move(outcome);
        chosen = choice;
      }
    }
    const Path& path = paths_[chosen.path];
    const Options& options = path.candidates[chosen.at];
    Model::State state =
        assemble(table_, *path.prepared, options, path.prepared->learner(options.model, context_),
                 std::move(best).value(), deadline_, context_);
    state.summary->candidates = candidates(chosen);
    state.summary->folds = search_.folds;
    state.summary->seconds = clock_.seconds();
    return model_of(std::move(state));
  }

 private:
  [[nodiscard]] const Trial& trial(Choice choice) const {
    return results_[choice.path].trials[choice.at];
  }

  /// If all were skipped it is the first, whose run then reports the error or meets the time limit.
  [[nodiscard]] std::map<Method, Choice> best_of_each_method() const {
    std::map<Method, Choice> best;
    for (std::size_t index = 0; index < size(); ++index) {
      for (std::size_t at = 0; at < paths_[index].candidates.size(); ++at) {
        const Choice choice{index, at};
        Choice& leader =
            best.try_emplace(paths_[index].candidates[at].protocol.method.value(), choice)
                .first->second;
        if (trial(choice).score < trial(leader).score) leader = choice;
      }
    }
    return best;
  }

  Outcome outcome_of(Choice choice) {
    const Path& path = paths_[choice.path];
    if (path.criterion == Criterion::certificate && trial(choice).reason.empty()) {
      std::optional<Outcome>& kept = results_[choice.path].best;
      if (!kept)
        kept = certify_path(path, choice.at + 1, {}, context_).best;  // it was tried elsewhere
      return std::move(kept).value();
    }
    const Options& options = path.candidates[choice.at];
    return run_method(*path.prepared->learner(options.model, context_), *path.prepared, options,
                      {deadline_}, context_);
  }

  [[nodiscard]] std::vector<Candidate> candidates(Choice chosen) const {
    std::vector<Candidate> list;
    for (std::size_t index = 0; index < size(); ++index) {
      const Path& path = paths_[index];
      for (std::size_t at = 0; at < path.candidates.size(); ++at) {
        const Trial& result = trial({index, at});
        Candidate& entry = list.emplace_back(Candidate{path.candidates[at],
                                                       path.criterion,
                                                       index == chosen.path && at == chosen.at,
                                                       result.reason,
                                                       {},
                                                       {},
                                                       result.support});
        if (result.reason.empty())
          (path.criterion == Criterion::cv ? entry.cv_estimate : entry.upper) = result.score;
        if (const auto found = certified_.find({index, at}); found != certified_.end()) {
          entry.skipped.clear();
          entry.upper = found->second.upper;
          entry.support = found->second.support;
        }
      }
    }
    return list;
  }

  Stopwatch clock_;
  const Table& table_;
  const Search& search_;
  Context context_;
  Deadline deadline_;
  std::vector<Path> paths_;
  std::vector<PathResult> results_;
  std::map<std::pair<std::size_t, std::size_t>, Certificate> certified_;
};

}  // namespace

void parse(std::string_view word, Criterion& value) { value = kCriterionNames.parse(word); }

Model select(const Table& table, const Search& search, const Control& control) {
  Selection selection(table, search, control);
  selection.evaluate_all();
  return selection.conclude();
}

std::size_t count_parts(const Table& table, const Search& search) {
  return Selection(table, search, {}).size();
}

std::string evaluate_part(const Table& table, const Search& search, std::size_t part,
                          const Control& control) {
  Selection selection(table, search, control);
  json::array trials;
  for (const Trial& trial : selection.evaluate(part)) {
    trials.push_back(
        json::object{{"score", trial.score}, {"support", trial.support}, {"reason", trial.reason}});
  }
  return to_text(trials);
}

Model select_from(const Table& table, const Search& search, const std::vector<std::string>& parts,
                  const Control& control) {
  Selection selection(table, search, control);
  if (parts.size() != selection.size())
    fail("the search has ", selection.size(), " parts, not ", parts.size());
  for (std::size_t index = 0; index < parts.size(); ++index) {
    const std::string name = concat("part ", index);
    const json::value document = parse_json(parts[index], name);
    std::vector<Trial> trials;
    for (const Field& trial : Field(document, name).items()) {
      const std::optional<Field> score = trial.find("score");
      trials.push_back(
          {score ? score->number() : kInfinity, trial["support"].count(), trial["reason"].text()});
    }
    selection.adopt(index, std::move(trials));
  }
  return selection.conclude();
}

}  // namespace riskcert
