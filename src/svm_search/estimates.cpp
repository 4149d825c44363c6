// The resampling estimates of Efron, "Estimating the error rate of a prediction rule" (JASA 78,
// 1983).
#include <algorithm>
#include <numeric>

#include "core/random.hpp"
#include "engine/model_state.hpp"
#include "learners/svm/svm_predictor.hpp"
#include "results/details.hpp"
#include "riskcert/option_records.hpp"
#include "riskcert/select.hpp"
#include "svm_certify/plan.hpp"
#include "svm_search/trial.hpp"
#include "table/roles.hpp"

namespace riskcert {
namespace {

inline constexpr Names<Resampling, 4> kResamplingNames{
    &option::estimate, {"k-fold", "bootstrap", "jackknife", "leave-one-out"}};

constexpr std::uint64_t kResamplingStream = 0x726573616d70;

double mean(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

class Resampler {
 public:
  Resampler(const Model::State& state, const Table& table, const Control& control)
      : context_(control),
        svm_(svm_of(*state.predictor).svm()),
        seed_(state.protocol.seed),
        effort_(effort_of(svm_options_of(state), kUsualTolerance, {})),
        examples_{state.predictor->preprocessor().apply(table, context_),
                  targets_for(state.predictor->job(), table, state.classes),
                  first_indices(table.cells.rows())} {
    if (job_of(svm_options_of(state).model.kind) == Job::classify &&
        std::count(examples_.targets.begin(), examples_.targets.end(), -1) > 0) {
      fail(table.source, " has labels that the model's training table had not");
    }
    if (examples_.size() < 2 || !can_train(svm_, examples_))
      fail(table.source, " has too few rows or classes to resample");
  }

  Estimate k_fold(std::size_t folds, const Units* units) {
    if (folds < 2) fail(option::folds, " is ", folds, ", but must be at least 2");
    const std::size_t count = units == nullptr ? examples_.size() : units->size();
    folds = std::min(folds, count);
    const std::vector<std::size_t> order = Random(seed_, kResamplingStream).permutation(count);
    std::vector<std::size_t> numbers(examples_.size());
    for (std::size_t k = 0; k < count; ++k) {
      for (const std::size_t row : units == nullptr ? std::span(&order[k], 1) : (*units)[order[k]])
        numbers[row] = k;
    }
    std::vector<double> failed(examples_.size());
    each(folds, [&](std::size_t index) {
      const Fold fold(numbers, folds, index);
      const std::vector<double> found = failures(fold.training, examples_.select(fold.held_out));
      for (std::size_t i = 0; i < found.size(); ++i) failed[fold.held_out[i]] = found[i];
    });
    return {mean(failed), folds};
  }

  /// The .632 estimate: that much of the error on left-out rows, and the rest of the training
  /// error.
  Estimate bootstrap(std::size_t samples) {
    std::vector<double> failed(samples);
    std::vector<double> left_out(samples);
    each(samples, [&](std::size_t index) {
      Random random(seed_, kResamplingStream + 1 + index);
      std::vector<std::size_t> drawn(examples_.size());
      std::vector<bool> is_drawn(examples_.size());
      for (std::size_t& row : drawn) is_drawn[row = random.below(examples_.size())] = true;
      std::vector<std::size_t> others = examples_.origins;
      std::erase_if(others, [&](std::size_t row) { return is_drawn[row]; });
      const std::vector<double> found = failures(drawn, examples_.select(others));
      failed[index] = std::accumulate(found.begin(), found.end(), 0.0);
      left_out[index] = static_cast<double>(found.size());
    });
    const double apparent = mean(failures(examples_.origins, examples_));
    const double outside = mean(left_out) > 0 ? mean(failed) / mean(left_out) : apparent;
    return {0.368 * apparent + 0.632 * outside, samples + 1};
  }

  /// Leaving out a row whose coefficient is zero changes nothing, so only the others are refitted.
  /// The jackknife adds to the training error how much more often a row fails without itself than
  /// rows do in general.
  Estimate leave_one_out(bool is_jackknife) {
    Effort exact = effort_;
    exact.tolerance = 0;
    const Training whole = train(svm_, examples_, exact, context_);
    const std::vector<double> apparent = failures(whole.fit, examples_);
    const bool does_compress = family_of(svm_.setup().kind).compresses;
    const std::vector<std::size_t>& refitted =
        does_compress ? whole.fit.support_rows : examples_.origins;
    std::vector<double> own = apparent;
    std::vector<double> general(examples_.size(), mean(apparent));
    each(refitted.size(), [&](std::size_t index) {
      const std::size_t row = refitted[index];
      std::vector<std::size_t> rest = examples_.origins;
      std::erase(rest, row);
      const std::vector<double> found =
          failures(rest, is_jackknife ? examples_ : examples_.select(std::span(&row, 1)), &whole);
      own[row] = found[is_jackknife ? row : 0];
      general[row] = mean(found);
    });
    return {is_jackknife ? mean(apparent) + mean(own) - mean(general) : mean(own),
            refitted.size() + 1};
  }

 private:
  void each(std::size_t count, const std::function<void(std::size_t)>& task) {
    Context::Stage stage(context_, "resampling", count);
    context_.for_each(count, [&](std::size_t index) {
      task(index);
      stage.finish_step();
    });
  }

  std::vector<double> failures(const Fit& fit, const Examples& tested) {
    std::vector<double> failed =
        svm_.violations(fit, svm_.predict(fit, tested.points, context_), tested.targets);
    for (double& value : failed) value = value > 0 ? 1 : 0;
    return failed;
  }

  /// With one class left to train on, the answer is always that class.
  std::vector<double> failures(const std::vector<std::size_t>& rows, const Examples& tested,
                               const Training* start = nullptr) {
    const Examples training = examples_.select(rows);
    if (can_train(svm_, training))
      return failures(train(svm_, training, effort_, context_, start).fit, tested);
    std::vector<double> failed = tested.targets;
    for (double& value : failed) value = value == training.targets.front() ? 0 : 1;
    return failed;
  }

  Context context_;
  const HingeModel& svm_;
  std::uint64_t seed_;
  Effort effort_;
  Examples examples_;
};

}  // namespace

void parse(std::string_view word, Resampling& value) { value = kResamplingNames.parse(word); }

Estimate estimate(const Model& model, const Table& table, Resampling resampling, std::size_t count,
                  const Control& control) {
  Resampler resampler(model.state(), table, control);
  if (model.certificate().claims.front().unit != Unit::row &&
      (resampling != Resampling::k_fold || !has_units(table)))
    fail("these rows come in groups or blocks, which only ", option::estimate("k-fold"),
         " keeps whole, given the same ", option::group, " or ", option::time);
  const auto units =
      units_of(table, model.protocol().block, std::vector<std::uint64_t>(table.cells.rows()));
  if (resampling == Resampling::k_fold)
    return resampler.k_fold(count == 0 ? 10 : count, units.get());
  if (resampling == Resampling::bootstrap) return resampler.bootstrap(count == 0 ? 100 : count);
  return resampler.leave_one_out(resampling == Resampling::jackknife);
}

Result with_estimates(const Model& model, const Table& table,
                      const std::vector<Resampling>& resamplings, std::size_t folds,
                      const Control& control) {
  json::array list;
  for (const Resampling resampling : resamplings) {
    const Estimate found =
        estimate(model, table, resampling, resampling == Resampling::k_fold ? folds : 0, control);
    list.push_back(
        {{"estimate", kResamplingNames(resampling)}, {"error", found.error}, {"fits", found.fits}});
  }
  Result result = model.result();
  if (!list.empty()) add_details(result, {{"estimates", std::move(list)}});
  return result;
}

}  // namespace riskcert
