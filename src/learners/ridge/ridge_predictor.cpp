#include "learners/ridge/ridge_predictor.hpp"

#include <algorithm>
#include <limits>

#include "core/random.hpp"
#include "table/cells.hpp"
#include "table/samples.hpp"

namespace riskcert {
namespace {

/// The position of the first of a row's largest probabilities.
std::size_t likeliest(std::span<const double> probabilities) {
  return std::ranges::max_element(probabilities) - probabilities.begin();
}

class RidgeLearner final : public Learner {
 public:
  Trained train(const PilotView& pilot, const TrainingLimits& limits, Context& context) override {
    const ridge::SearchResult found =
        ridge::search(pilot, {limits.deadline, limits.steps}, context);
    start_ = found.predictor;
    trained_ = {std::make_shared<const RidgePredictor>(found.predictor),
                found.is_complete ? SolveStatus::optimal : SolveStatus::time_limit, found.steps};
    return trained_;
  }

  std::optional<Trained> refit(const PilotView& /*pilot*/, const Examples& picks,
                               const Deadline& /*deadline*/, Context& context) override {
    if (!refitter_) refitter_.emplace(start_.value(), context);
    const Examples added =
        picks.select(indices_between(std::exchange(known_picks_, picks.size()), picks.size()));
    trained_.predictor = std::make_shared<const RidgePredictor>(refitter_->add(added, context));
    return trained_;
  }

  [[nodiscard]] std::size_t rows_per_first_pick() const override { return 250; }

  double expected_share(const PilotView& pilot, Method /*method*/, Context& /*context*/) override {
    return static_cast<double>(start_.value().expected_picks(pilot.certified_rows())) /
           static_cast<double>(pilot.certified_rows());
  }

 private:
  std::optional<ridge::Ensemble> start_;
  Trained trained_;
  std::optional<ridge::Refitter> refitter_;
  std::size_t known_picks_ = 0;
};

}  // namespace

std::unique_ptr<Learner> make_ridge_learner() { return std::make_unique<RidgeLearner>(); }

std::shared_ptr<const Predictor> RidgePredictor::load(Preprocessor preprocessor, const Field& file,
                                                      std::size_t classes) {
  ridge::Ensemble ensemble =
      ridge::Ensemble::from_json(file["predictor"]["learnt"], std::move(preprocessor));
  if (ensemble.classes() != classes || (classes == 0) != file.find("half_width").has_value())
    file.reject("has a predictor that does not fit its classes or its half-width");
  return std::make_shared<const RidgePredictor>(std::move(ensemble));
}

// For a wrong answer, how much likelier it was thought than the label.
std::vector<double> RidgePredictor::violations(const Examples& examples, Context& context) const {
  const std::vector<double> all = ensemble_.predict(examples.points, context).probabilities;
  const std::size_t classes = ensemble_.classes();
  std::vector<double> amounts(examples.size());
  for (std::size_t k = 0; k < amounts.size(); ++k) {
    const auto chances = std::span(all).subspan(k * classes, classes);
    const std::size_t answer = likeliest(chances);
    const std::size_t label = examples.class_of(k);
    if (answer != label)
      amounts[k] = chances[answer] - chances[label] + std::numeric_limits<double>::min();
  }
  return amounts;
}

Findings RidgePredictor::predict(const Table& table, const Wanted& wanted, Context& context) const {
  constexpr std::size_t kBlockRows = std::size_t{1} << 15U;
  const std::size_t classes = ensemble_.classes();
  if (classes == 0) {
    ridge::Outputs found = ensemble_.predict(table, context);
    return {{.values = std::move(found.centres), .spreads = std::move(found.spreads)}};
  }
  const std::size_t rows = table.cells.rows();
  const bool keeps_all = wanted.probabilities || classes == 2;
  Findings found;
  std::vector<double> all;
  all.reserve(keeps_all ? rows * classes : 0);
  std::vector<double> later;
  for (std::size_t first = 0; first == 0 || first < rows; first += kBlockRows) {
    const std::vector<double> block =
        ensemble_
            .predict(table, indices_between(first, std::min(first + kBlockRows, rows)), context)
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
  const Column target = preprocessor().schema().target.value_or(Column{});
  json::object object{{"kind", "learnt"},
                      {"task", classes.empty() ? "regress" : "classify"},
                      {"target", stored_name(target)},
                      {"description", ensemble_.description()}};
  if (!classes.empty()) object["classes"] = to_array(classes);
  const json::object summary = ensemble_.summary();
  object.insert(summary.begin(), summary.end());
  return object;
}

void RidgePredictor::check_same_as(const Predictor& again, const Examples& /*trained_on*/,
                                   Context& context) const {
  if (!ensemble_.is_same_as(dynamic_cast<const RidgePredictor&>(again).ensemble_, context))
    fail("replaying the training gives another model");
}

}  // namespace riskcert
