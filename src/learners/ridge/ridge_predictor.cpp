#include "learners/ridge/ridge_predictor.hpp"

#include <algorithm>

#include "core/random.hpp"
#include "core/row_hash.hpp"
#include "engine/prepared.hpp"
#include "fit/methods.hpp"

namespace riskcert {

std::size_t likeliest(std::span<const double> probabilities) {
  return std::ranges::max_element(probabilities) - probabilities.begin();
}

Model::State state_of(ridge::Ensemble learnt, const FitOptions& options,
                      std::vector<std::string> classes) {
  Model::State state{
      .classes = std::move(classes),
      .predictor = std::make_shared<const RidgePredictor>(std::move(learnt), options)};
  state.options.protocol = options.claims.protocol;
  state.options.time_limit = options.time_limit;
  return state;
}

void RidgePredictor::load(const Field& file, Model::State& state) {
  ridge::Ensemble learnt = ridge::Ensemble::from_json(file["predictor"]["learnt"]);
  if (learnt.classes() != state.classes.size() ||
      (learnt.classes() == 0) != file.find("half_width").has_value())
    file.reject("has a predictor that does not fit its classes or its half-width");
  Model::State loaded =
      state_of(std::move(learnt), options_from_json<FitOptions>(file["options"]), {});
  state.predictor = std::move(loaded.predictor);
  state.options = std::move(loaded.options);
}

Findings RidgePredictor::predict(const Table& table, const Wanted& wanted, Context& context) const {
  constexpr std::size_t kBlockRows = std::size_t{1} << 15U;
  const std::size_t classes = learnt_.classes();
  if (classes == 0) {
    ridge::Outputs found = learnt_.predict(table, context);
    return {{.values = std::move(found.centres), .spreads = std::move(found.spreads)}};
  }
  const std::size_t rows = table.cells.rows();
  const bool keeps_all = wanted.all_scores || classes == 2;
  Findings found;
  std::vector<double> all;
  all.reserve(keeps_all ? rows * classes : 0);
  std::vector<double> later;
  for (std::size_t first = 0; first == 0 || first < rows; first += kBlockRows) {
    const std::vector<double> block =
        learnt_.predict(table, indices_between(first, std::min(first + kBlockRows, rows)), context)
            .probabilities;
    if (keeps_all) all.insert(all.end(), block.begin(), block.end());
    for (std::size_t at = 0; at < block.size(); at += classes) {
      const std::span<const double> probabilities = std::span(block).subspan(at, classes);
      const std::size_t answer = likeliest(probabilities);
      found.predictions.values.push_back(static_cast<double>(answer));
      if (wanted.sureness) found.sureness.push_back(probabilities[answer]);
      if (wanted.probability_of) found.probability.push_back(probabilities[*wanted.probability_of]);
      if (classes == 2) later.push_back(probabilities[1]);
    }
  }
  if (keeps_all) found.predictions.probabilities = Matrix::dense(rows, classes, std::move(all));
  if (classes == 2) found.predictions.scores = Matrix::dense(rows, 1, std::move(later));
  return found;
}

json::object RidgePredictor::describe(const std::vector<std::string>& classes) const {
  const Column target = learnt_.schema().target.value_or(Column{});
  json::object object{
      {"kind", "learnt"},
      {"task", name_of(classes.empty() ? Task::regress : Task::classify)},
      {"target",
       target.name.empty() && target.position > 0 ? concat(target.position) : target.name},
      {"description", title()}};
  if (!classes.empty()) object["classes"] = to_array(classes);
  const json::object summary = learnt_.summary();
  object.insert(summary.begin(), summary.end());
  return object;
}

Assessment RidgePredictor::recertify(const Model::State& state, const Table& table,
                                     Verification& verification, Context& context) const {
  const Lesson lesson = prepare_lesson(table, options_, context);
  const Replay& replay = state.replay;
  if (digest_of(lesson.labels.classes, row_hashes(preprocessor().apply(table, context), context),
                lesson.labels.codes) != replay.data_digest)
    fail("these are not the rows, in the same order, that the model was trained on");
  verification.is_other_data = false;
  verification.checked.emplace_back("the data are the training data");

  ridge::SearchLimits limits;
  if (replay.status == SolveStatus::time_limit) limits.steps = replay.steps;
  ridge::Ensemble again = ridge::search(lesson.examples(), lesson.pilot, limits, context).predictor;
  std::optional<Judged> picked;
  if (lesson.protocol().method == Method::pick_to_learn) {
    picked =
        pick_to_learn(lesson, again, {}, replay.is_complete ? kUnlimited : replay.rounds, context);
    again = picked->predictor;
  }
  if (lesson.labels.classes != state.classes || !learnt_.is_same_as(again, context))
    fail("replaying the training gives another model");
  verification.checked.emplace_back("replaying the training gives this model");
  verification.checked.emplace_back("the certified rows were counted again");
  Judged judged = picked ? *std::move(picked) : hold_out(lesson, learnt_, context);
  check_assumptions(lesson, state.options.protocol, judged);
  return std::move(judged.assessment);
}

}  // namespace riskcert
