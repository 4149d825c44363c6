#include "svm_certify/comparison.hpp"

#include <algorithm>
#include <cmath>

#include "bounds/json.hpp"
#include "svm_certify/pac_bayes.hpp"

namespace riskcert {
namespace {

// The compression theorems are about the exact optimum. They reach the fit through the loss
// "the optimum's margin is at most this", which is fixed beforehand and covers a smaller drift.
constexpr double kCoveredDrift = 0.02;

constexpr std::string_view kNotSvm = "it is computed for two-class SVMs only";

class Comparer {
 public:
  Comparer(const Prepared& prepared, const Options& options, const Outcome& outcome,
           const Evidence& evidence)
      : svm_(svm_learner_of(outcome).svm()),
        prepared_(prepared),
        options_(options),
        outcome_(outcome),
        margins_(evidence.margins),
        samples_(prepared.pilot.certified_rows().size()),
        beta_(options.claims.protocol.beta /
              static_cast<double>(options.claims.protocol.candidates)),
        is_scenario_(options.claims.protocol.method == Method::scenario) {
    const Certificate& certificate = outcome.certificate;
    list_.push_back(
        {certificate.bound, {.status = certificate.status, .upper = certificate.upper}});
  }

  std::vector<Compared> run(const Deadline& deadline, Context& context) {
    if (prepared_.pilot.units() != nullptr) return list_;  // the others need independent rows
    if (!margins_) {
      for (const char* name :
           {"scenario-two-sided", "compression-agnostic", "margin", "vc-agnostic", "pac-bayes"})
        refuse(name, kNotSvm);
      return list_;
    }
    add_optimum_bounds(*margins_);
    add_uniform_bounds(*margins_);
    add_pac_bayes(*margins_, deadline, context);
    return list_;
  }

 private:
  void refuse(std::string name, std::string_view reason) {
    list_.push_back({std::move(name), {.reason = std::string(reason)}});
  }

  /// Adds `bound()`, or the first reason that is not empty.
  template <class Compute>
  void add(std::string name, std::initializer_list<std::string_view> reasons, const Compute& bound,
           std::string assumes = {}) {
    for (const std::string_view reason : reasons) {
      if (!reason.empty()) return refuse(std::move(name), reason);
    }
    list_.push_back({std::move(name), bound(), std::move(assumes)});
  }

  static std::string_view unless(bool holds, std::string_view reason) {
    return holds ? "" : reason;
  }

  /// The sparse rows' largest index is itself read from the data, so every value is paid for.
  [[nodiscard]] double dimension_beta() const {
    const auto width = static_cast<double>(prepared_.examples.points.columns());
    return prepared_.examples.points.is_sparse() ? beta_ / (width * (width + 1)) : beta_;
  }

  void add_optimum_bounds(const Margins& margins) {
    const Compression& compression = svm_learner_of(outcome_).compression();
    bounds::Count support = compression.needs_longest_row ? 1 : 0;
    for (const std::size_t i : prepared_.pilot.certified_rows())
      support += is_scenario_ && compression.may_count[i] ? 1 : 0;
    support = std::min(support, samples_);
    const auto near_errors =
        std::count_if(margins.values.begin(), margins.values.end(),
                      [&](double margin) { return margin <= kCoveredDrift + compression.drift; });

    const std::string_view method = unless(is_scenario_, "it is about the optimum on all rows");
    const std::string_view near =
        unless(compression.drift < 1, "the fit cannot be proved near enough to the optimum");
    const std::string_view nearer = unless(compression.drift <= kCoveredDrift,
                                           "the fit cannot be proved near enough to the optimum");
    const std::string_view hard = unless(std::isinf(options_.model.c), "it needs a hard margin");
    const std::string_view finite = unless(margins.dimension.has_value(), no_dimension_);
    const std::string_view smooth =
        unless(method.empty() && !has_tied_values(prepared_.examples.points),
               "a feature has repeated values, so a hyperplane carries probability");
    // These bound the optimum's risk; the longest row costs one more dimension, as it does a row.
    const bounds::Count dimension = margins.dimension.value_or(0) + 1;

    add(
        "scenario-two-sided", {method, near, smooth},
        [&] {
          // For SVMs it holds at 1 - 3 beta, and its lower end is not about misclassification.
          Bound bound = bounds::scenario_two_sided(samples_, support, beta_ / 3);
          bound.lower.reset();
          return bound;
        },
        "no hyperplane carries probability");
    add(
        "scenario-wait-and-judge", {method, hard, near, smooth},
        [&] { return bounds::scenario_wait_and_judge(samples_, support, beta_); },
        "every sample is separable, and none is degenerate");
    add(
        "scenario-a-priori", {method, hard, finite, near},
        [&] { return bounds::scenario_a_priori(samples_, dimension, dimension_beta()); },
        "every sample is separable");
    add(
        "vc-hard-margin", {method, hard, finite, near},
        [&] { return bounds::vc_hard_margin(samples_, dimension, dimension_beta()); },
        "the distribution is separable");
    add("compression-realizable",
        {method, nearer, unless(near_errors == 0, "the model errs on its training rows")},
        [&] { return bounds::compression_realizable(samples_, support, beta_); });
    add("compression-agnostic", {method, nearer}, [&] {
      return bounds::compression_agnostic(
          samples_, support, static_cast<double>(near_errors) / static_cast<double>(samples_),
          beta_);
    });
  }

  void add_uniform_bounds(const Margins& margins) {
    add("margin", {}, [&] {
      return bounds::margin(samples_, margins.ramp_loss, margins.radius, margins.norm, beta_);
    });
    add("vc-agnostic", {unless(margins.dimension.has_value(), no_dimension_)}, [&] {
      return bounds::vc_agnostic(samples_, margins.dimension.value(), margins.error,
                                 dimension_beta());
    });
  }

  void add_pac_bayes(const Margins& margins, const Deadline& deadline, Context& context) {
    const double offset = svm_learner_of(outcome_).training().fit.machines[0].offsets[0];
    const double norm = std::max(std::hypot(margins.norm, offset), 1e-300);
    std::vector<double> normalised = margins.values;
    for (std::size_t i = 0; i < normalised.size(); ++i) {
      // The norms are upper bounds, which must not shrink a negative margin.
      const double slack = normalised[i] < 0 ? 1.001 : 1;
      normalised[i] *=
          slack / (norm * std::sqrt(margins.feature_norms[i] * margins.feature_norms[i] + 1));
    }
    const PacBayes pac_bayes(normalised);
    add("pac-bayes", {}, [&] { return pac_bayes.plain(beta_); });
    add("pac-bayes-prior",
        {unless(classes_in(svm_, prepared_.view.examples()).size() == 2,
                "it needs a pilot with both classes"),
         unless(!deadline.has_passed(), "the time limit left no time to learn a prior")},
        [&] { return pac_bayes.with_prior(cosine_with_pilot(norm, deadline, context), beta_); });
  }

  /// Between (w, b) and the same of a model trained on the pilot alone, rounded down.
  [[nodiscard]] double cosine_with_pilot(double norm, const Deadline& deadline,
                                         Context& context) const {
    const Examples& pilot = prepared_.view.examples();
    const Context::Stage quiet(context);
    const Fit prior =
        train(svm_, pilot, effort_of(options_, kUsualTolerance, deadline), context).fit;
    const Machine& machine = prior.machines[0];
    const auto inner_product = [&](const Fit& other) {
      const bool is_linear = machine.weights.rows() == 1;
      const std::vector<double> values =
          svm_.evaluate(other, is_linear ? machine.weights : prior.centres, context);
      double sum = machine.offsets[0] * other.machines[0].offsets[0] + (is_linear ? values[0] : 0);
      for (std::size_t t = 0; !is_linear && t < machine.terms.centres.size(); ++t)
        sum += machine.terms.weights[t] * values[machine.terms.centres[t]];
      return sum;
    };
    const double cosine = inner_product(svm_learner_of(outcome_).training().fit) /
                          (norm * std::sqrt(inner_product(prior)));
    return std::isfinite(cosine) ? std::min(cosine, 1.0) - 1e-6 : -1;
  }

  const HingeModel& svm_;
  const Prepared& prepared_;
  const Options& options_;
  const Outcome& outcome_;
  const std::optional<Margins>& margins_;
  bounds::Count samples_;
  double beta_;
  bool is_scenario_;
  std::string no_dimension_ =
      concat("the ", family_of(options_.model.kernel).title, " kernel has no finite VC dimension");
  std::vector<Compared> list_;
};

}  // namespace

std::vector<Compared> compare_bounds(const Prepared& prepared, const Options& options,
                                     const Outcome& outcome, const Evidence& evidence,
                                     const Deadline& deadline, Context& context) {
  return Comparer(prepared, options, outcome, evidence).run(deadline, context);
}

json::array to_json(const std::vector<Compared>& comparison) {
  json::array list;
  for (const Compared& entry : comparison) {
    json::object object = to_json(entry.name, entry.bound);
    if (!entry.assumes.empty()) object["assumes"] = entry.assumes;
    list.push_back(std::move(object));
  }
  return list;
}

}  // namespace riskcert
