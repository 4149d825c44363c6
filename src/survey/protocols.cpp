#include "survey/protocols.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/random.hpp"
#include "engine/model_state.hpp"
#include "svm_certify/comparison.hpp"
#include "svm_certify/options.hpp"
#include "table/labels.hpp"

namespace riskcert {
namespace {

/// The survey's step 4 counts a bound that says nothing as 1.
double capped(const Bound& bound) { return std::min(bound.upper, 1.0); }

void record_bounds(TrialRecord& record, double test_error, double scenario, double complexity,
                   double compression) {
  record.set("test_error", test_error);
  for (const auto& [name, upper] : {std::pair{"scenario", scenario},
                                    {"complexity", complexity},
                                    {"compression", compression}}) {
    record.set(name, upper);
    record.set(concat(name, "_gap"), upper - test_error);
  }
}

void record_margins(TrialRecord& record, const Margins& margins) {
  if (margins.dimension) record.set("dimension", *margins.dimension);
  record.set("empirical", margins.error);
  record.set("ramp_loss", margins.ramp_loss);
  record.set("radius", margins.radius);
  record.set("norm", margins.norm);
}

double error_on(const Table& test, const Prepared& prepared, const HingeModel& svm, const Fit& fit,
                Context& context) {
  const std::vector<double> answers =
      svm.predict(fit, prepared.view.preprocessor().apply(test, context), context).values;
  const std::vector<double> labels = class_codes(test, prepared.view.classes());
  const double errors = std::transform_reduce(answers.begin(), answers.end(), labels.begin(), 0.0,
                                              std::plus(), std::not_equal_to());
  return errors / static_cast<double>(labels.size());
}

/// The pilot is all of the rows, which is just what a certificate may not do.
Prepared prepare_on_all_rows(const Table& table, Scale scale, Context& context) {
  const std::size_t rows = table.cells.rows();
  Labels labels = class_labels(table);
  Pilot pilot = Pilot::draw(rows, std::nextafter(1.0, 0.0), 0);
  Preprocessor preprocessor = Preprocessor::fit(table, pilot, scale);
  Examples examples{preprocessor.apply(table, context), std::move(labels.codes),
                    first_indices(rows)};
  PilotView view(table, Pilot::draw(rows, 0, 0), std::move(preprocessor), examples,
                 std::move(labels.classes));
  return {&table, Job::classify, std::move(pilot), std::move(examples), std::move(view)};
}

/// From the solver's own scores, in the feature space of the scaled kernel.
Margins solver_margins(const HingeModel& svm, const Examples& examples, const Training& training,
                       double scale, Context& context) {
  const Solution& solution = training.solutions.front();
  const Machine& machine = training.fit.machines.front();
  const std::vector<double> scores = solution.scores.empty()
                                         ? svm.evaluate(training.fit, examples.points, context)
                                         : solution.scores;
  Margins margins{.values = {}, .feature_norms = {}, .radius = 1};
  for (std::size_t i = 0; i < scores.size(); ++i) {
    const double decision = scores[i] + machine.offsets.front();
    const bool is_positive = examples.class_of(i) == 1;
    margins.error += (decision > 0) == is_positive ? 0 : 1;
    margins.ramp_loss += std::clamp(1 - (is_positive ? decision : -decision), 0.0, 1.0);
  }
  margins.error /= static_cast<double>(scores.size());
  margins.ramp_loss /= static_cast<double>(scores.size());
  if (svm.setup().kernel.kind == KernelKind::rbf) {
    const double square =
        std::inner_product(scores.begin(), scores.end(), solution.coefficients.begin(), 0.0);
    margins.norm = std::sqrt(std::max(square, 0.0));
    return margins;
  }
  double longest = 0;
  for (std::size_t i = 0; i < scores.size(); ++i)
    longest = std::max(longest, squared_norm(examples.points.row(i)));
  margins.radius = std::sqrt(longest) / scale;
  margins.norm = std::sqrt(squared_norm(machine.weights.row(0))) * scale;
  margins.dimension = examples.points.columns() + 1;
  return margins;
}

/// A model whose kernel scale comes from the pilot, with its certificate.
struct SoundFit {
  SoundFit(const Draw& draw, const StudySetting& setting, const Options& wanted, Context& context)
      : split(Split::by_position(draw.training.cells.rows(), wanted.claims.protocol.seed)),
        options(resolve(wanted, draw.training, split)),
        prepared(prepare(draw.training, split, options, context)),
        scale(setting.scale_for(prepared->view.examples().points)) {
    options.model = setting.model_at(scale);
    options.model.scale = wanted.model.scale;
    check_model_options(options.model);
    outcome = train_svm(prepared, options, {}, context);
    const SvmLearner& learner = svm_learner_of(outcome);
    test_error = error_on(draw.test, *prepared, learner.svm(), learner.training().fit, context);
  }

  /// A draw's rows are in random order.
  Split split;
  Options options;
  std::shared_ptr<const Prepared> prepared;
  double scale;
  Outcome outcome{};
  double test_error = 0;
};

void record_comparison(TrialRecord& record, const SoundFit& fit, Context& context) {
  const Evidence evidence = gather_evidence(*fit.prepared, fit.outcome, context);
  std::map<std::string, double> uppers;
  for (const Compared& entry :
       compare_bounds(*fit.prepared, fit.options, fit.outcome, evidence, {}, context))
    uppers[entry.name] = capped(entry.bound);
  const Margins& margins = evidence.margins.value();
  record_margins(record, margins);
  record.set("margin", uppers.at("margin"));
  if (margins.dimension) record.set("vc", uppers.at("vc-agnostic"));
  record.set("pac_bayes", uppers.at("pac-bayes"));
  record.set("pac_bayes_prior", uppers.at("pac-bayes-prior"));
  // The smaller of two bounds is not one, so the kernel decides which to use.
  record_bounds(record, fit.test_error, fit.outcome.certificate.upper,
                uppers.at(margins.dimension ? "vc-agnostic" : "margin"),
                uppers.at("compression-agnostic"));
}

}  // namespace

void follow_paper(const Draw& draw, const StudySetting& setting, const StudyOptions& options,
                  TrialRecord& record, Context& context) {
  const Prepared prepared = prepare_on_all_rows(draw.training, options.scale, context);
  const Examples& examples = prepared.examples;
  const double scale = setting.scale_for(examples.points);
  const ModelOptions model = setting.model_at(scale);
  check_model_options(model);
  const std::unique_ptr<HingeModel> svm =
      make_hinge_model(fit_setup(model, prepared.view, context));
  const Training training = train(*svm, examples, {.tolerance = kUsualTolerance}, context);
  const Margins margins = solver_margins(*svm, examples, training, scale, context);
  const double test_error = error_on(draw.test, prepared, *svm, training.fit, context);

  const std::size_t m = examples.size();
  const std::size_t k = training.fit.support_rows.size();
  const double beta = options.beta;
  double complexity =
      capped(bounds::margin(m, margins.ramp_loss, margins.radius, margins.norm, beta));
  record.set("margin", complexity);
  if (margins.dimension) {
    const double vc = capped(bounds::vc_agnostic(m, *margins.dimension, margins.error, beta));
    record.set("vc", vc);
    complexity = std::min(complexity, vc);
  }
  record.set("status", kSolveStatusNames(training.status));
  record.set("kernel_scale", scale);
  record.set("samples", m);
  record.set("support", k);
  record_margins(record, margins);
  record_bounds(record, test_error, capped(bounds::scenario_two_sided(m, k, beta)), complexity,
                capped(bounds::compression_agnostic(m, k, margins.error, beta)));
}

void certify_soundly(const Draw& draw, const StudySetting& setting, const StudyOptions& options,
                     std::uint64_t seed, TrialRecord& record, Context& context) {
  const auto fit_by = [&](Method method) {
    // The default gamma asks for a pilot, which the median distance needs too.
    Options wanted{.model = {.scale = options.scale},
                   .claims = {{.method = method, .beta = options.beta, .seed = seed}}};
    wanted.model.gamma = setting.fixed_scale;
    return SoundFit(draw, setting, wanted, context);
  };
  const SoundFit scenario = fit_by(Method::scenario);
  record.set("status", kSolveStatusNames(scenario.outcome.trained.status));
  record.set("kernel_scale", scenario.scale);
  record.set("samples", scenario.outcome.certificate.samples);
  record.set("support", scenario.outcome.certificate.support);
  record_comparison(record, scenario, context);

  for (const auto& [method, name] :
       {std::pair{Method::hold_out, "hold_out"}, {Method::pick_to_learn, "pick_to_learn"}}) {
    try {
      const SoundFit fit = fit_by(method);
      record.set(name, fit.outcome.certificate.upper);
      record.set(concat(name, "_test_error"), fit.test_error);
    } catch (const Error& error) {
      record.set("note", concat(name, ": ", error.what()));
    }
  }
}

}  // namespace riskcert
