#include "audit/subjects.hpp"
#include "claims/protocol.hpp"
#include "engine/model_state.hpp"
#include "learners/svm/svm_predictor.hpp"
#include "results/details.hpp"
#include "riskcert/sample.hpp"
#include "riskcert/select.hpp"
#include "svm_certify/plan.hpp"

namespace riskcert {
namespace {

using DistributionNames = std::vector<std::string_view>;

struct Variant {
  std::string_view name;
  DistributionNames distributions;
  ModelOptions model{};
  bool per_class = false;
};

DistributionNames two_classes() {
  return {"gaussians", "rings",       "separable", "label-noise",
          "discrete",  "heavy-tails", "rare-class"};
}

DistributionNames regressions() { return {"wave", "steps", "heavy-tails"}; }

std::vector<Variant> variants() {
  using enum ModelKind;
  using enum KernelKind;
  const DistributionNames normal_rows{"blob", "lattice", "heavy-tails"};
  return {
      {"svm-rbf", two_classes()},
      {"svm-rbf-C1000", two_classes(), {.c = 1000}},
      {"svm-linear", two_classes(), {.kernel = linear}},
      {"svm-linear-raw", two_classes(), {.scale = Scale::none, .kernel = linear, .c = 100}},
      {"svm-poly", two_classes(), {.kernel = poly, .degree = 2, .coef0 = 1}},
      {"svm-hard-linear", {"separable"}, {.kernel = linear, .c = kInfinity}},
      {"svm-hard-rbf", {"separable", "gaussians"}, {.c = kInfinity}},
      {"svm-per-class", two_classes(), {.kernel = linear}, true},
      {"svm-class-weights", two_classes(), {.class_weights = {.balanced = true}}},
      {"svm-multi-class", {"three-classes", "steps"}, {.c = 10}},
      {"svm-multi-per-class", {"three-classes"}, {.kernel = linear}, true},
      {"twin-linear", two_classes(), {.kind = twin, .kernel = linear}},
      {"twin-rbf", two_classes(), {.kind = twin}},
      {"svr-fixed-tube", regressions(), {.kind = svr, .tube = 0.5}},
      {"svr-optimised-tube", regressions(), {.kind = svr}},
      {"svr-linear", regressions(), {.kind = svr, .kernel = linear}},
      {"interval-soft", regressions(), {.kind = interval}},
      {"interval-hard", regressions(), {.kind = interval, .kernel = linear, .c = kInfinity}},
      {"svdd-rbf", normal_rows, {.kind = svdd}},
      {"svdd-linear", normal_rows, {.kind = svdd, .kernel = linear}},
      {"one-class", normal_rows, {.kind = one_class}},
      {"laplace-svm", two_classes(), {.kernel = laplace}},
      {"laplace-svdd", normal_rows, {.kind = svdd, .kernel = laplace}},
  };
}

Table training_sample(const AuditCase& trial, Options& options) {
  options.claims.protocol.beta = trial.beta;
  options.claims.protocol.seed = trial.seed;
  return sample(trial.distribution, trial.rows, trial.seed);
}

/// The scenario bound is so loose that no sample would expose a small slip in it. So the count and
/// the arithmetic are also checked: every certified row that shaped the model or fails must count,
/// and the bound must be the table's for that count.
bool follows_from_model(const Model& model, const Certificate& certificate, const Table& table,
                        double beta) {
  Context context({.threads = 1});
  const Options options = svm_options_of(model.state());
  const Pilot pilot = prepare(table, split_for(table, options, context), options, context)->pilot;
  std::vector<bool> must_count = model.failures(table, {.threads = 1});
  for (const std::size_t i : svm_of(*model.state().predictor).fit().support_rows)
    must_count[i] = true;
  const auto least = static_cast<std::uint64_t>(
      std::ranges::count_if(pilot.certified_rows(), [&](std::size_t i) { return must_count[i]; }));
  const double share =
      beta / static_cast<double>(certificate.candidates * certificate.claims.size());
  const auto formula = [&](const Claim& claim) {
    if (claim.focus)
      return bounds::scenario_tuned(claim.samples, claim.counted, *claim.focus, share);
    return certificate.method == Method::hold_out
               ? bounds::hold_out(claim.samples, claim.counted, share)
               : bounds::scenario_compression(claim.samples, claim.counted, share);
  };
  return certificate.support >= least && certificate.samples == pilot.certified_rows().size() &&
         std::ranges::all_of(certificate.claims, [&](const Claim& claim) {
           return claim.samples == 0 || claim.limit >= formula(claim).upper * (1 - 1e-12);
         });
}

Examined examine_certificate(const Model& model, const Certificate& certificate, const Table& table,
                             const AuditCase& trial) {
  std::vector<RiskClaim> claims;
  claims.reserve(certificate.classes.size());
  for (const ClassCertificate& part : certificate.classes)
    claims.push_back({part.upper, parse_number(part.label).value()});
  if (claims.empty()) claims.push_back({certificate.upper});
  const Finding finding = follows_from_model(model, certificate, table, trial.beta)
                              ? judge_model(trial.distribution, model, claims, trial.seed)
                              : Finding{Verdict::fails, certificate.upper};
  return examined_by(finding, certificate);
}

Subject certifying(std::string name, DistributionNames distributions, const Options& wanted,
                   const Mistake* mistake = nullptr) {
  return {std::move(name), std::move(distributions), [wanted, mistake](const AuditCase& trial) {
            Options options = wanted;
            const Table table = training_sample(trial, options);
            const Model model = certify(table, options, {.threads = 1});
            Certificate stated = model.certificate();
            if (mistake != nullptr) {
              Claim& claim = stated.claims.front();
              stated.support = claim.counted = mistake->support(claim.counted);
              stated.upper = claim.limit = mistake->upper(claim.samples, claim.counted, trial.beta);
            }
            return examine_certificate(model, stated, table, trial);
          }};
}

Subject selecting(std::string name, DistributionNames distributions, const Search& wanted) {
  return {std::move(name), std::move(distributions), [wanted](const AuditCase& trial) {
            Search search = wanted;
            const Table table = training_sample(trial, search.options);
            const Model model = select(table, search, {.threads = 1});
            return examine_certificate(model, model.certificate(), table, trial);
          }};
}

/// One of the bounds that are shown beside a certificate.
Subject comparing(std::string_view bound) {
  const auto examine = [bound](const AuditCase& trial) -> Examined {
    Options options{.model = {.kernel = KernelKind::linear}};
    const Table table = training_sample(trial, options);
    const Model model = certify(table, options, {.threads = 1});
    if (model.certificate().is_withheld()) return examined_by({}, model.certificate());
    for (const Field& entry : details_of(model.state().result)["comparison"].items()) {
      if (entry["bound"].text() != bound || !entry.find("upper")) continue;
      return {judge_model(trial.distribution, model, {{entry["upper"].number()}}, trial.seed),
              model.certificate().samples, model.certificate().support};
    }
    fail(bound, " does not apply");
  };
  return {concat("svm-linear/", bound), two_classes(), examine};
}

void add_searches(std::vector<Subject>& subjects, const std::vector<Method>& methods) {
  for (const Criterion criterion : {Criterion::certificate, Criterion::cv}) {
    const std::string_view name = criterion == Criterion::cv ? "select-cv/" : "select-certificate/";
    Search search{
        .methods = methods, .c = {1, 30}, .gamma = {0.1, 1.0}, .criterion = criterion, .folds = 3};
    subjects.push_back(selecting(concat(name, "all-methods"), two_classes(), search));
    for (const Method method : methods) {
      search.methods = {method};
      subjects.push_back(selecting(concat(name, kMethodNames(method)), two_classes(), search));
    }
  }
  subjects.push_back(selecting("select-svr/scenario", regressions(),
                               {.options = {.model = {.kind = ModelKind::svr}},
                                .c = {1, 10},
                                .gamma = {0.3, 1.0},
                                .tube = {0.5}}));
}

}  // namespace

std::vector<Subject> model_subjects() {
  const std::vector methods{Method::scenario, Method::pick_to_learn, Method::hold_out};
  std::vector<Subject> subjects;
  for (const Variant& variant : variants()) {
    for (const Method method : methods) {
      if (variant.model.kind == ModelKind::twin && method == Method::scenario) continue;
      subjects.push_back(certifying(concat(variant.name, "/", kMethodNames(method)),
                                    variant.distributions,
                                    {variant.model, {{.method = method}}, variant.per_class}));
    }
  }
  subjects.push_back(certifying("svm-rbf/max-picks", two_classes(),
                                {.claims = {{.method = Method::pick_to_learn, .max_picks = 3}}}));
  for (const std::string_view bound : {"scenario-two-sided", "compression-agnostic", "vc-agnostic",
                                       "pac-bayes", "pac-bayes-prior"}) {
    subjects.push_back(comparing(bound));
  }
  add_searches(subjects, methods);
  // A detector's bound is about the very event that its count measures, so it is nearly tight.
  subjects.push_back(
      certifying("svdd-tight/scenario", {"blob"},
                 {{.kind = ModelKind::svdd, .kernel = KernelKind::linear, .nu = 0.3}}));
  subjects.back().sizes = {1000};
  for (const Method method : {Method::scenario, Method::pick_to_learn}) {
    const Protocol tuned{.method = method, .bound = CompressionBound::tuned};
    subjects.push_back(
        certifying(concat("tuned-svm/", kMethodNames(method)), two_classes(), {{}, {tuned}}));
    subjects.push_back(
        certifying(concat("tuned-svdd/", kMethodNames(method)), {"blob", "lattice"},
                   {{.kind = ModelKind::svdd, .kernel = KernelKind::linear, .nu = 0.3}, {tuned}}));
  }
  for (const Mistake& mistake : mistakes()) {
    subjects.push_back(
        certifying(concat("unsound/support-", mistake.name), {"rings"}, {}, &mistake));
    subjects.back().sizes = {100, 300};
    subjects.back().fails_at_least = 0.95;
  }
  return subjects;
}

}  // namespace riskcert
