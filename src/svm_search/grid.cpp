#include "svm_search/grid.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "riskcert/option_records.hpp"
#include "svm_certify/options.hpp"

namespace riskcert {
namespace {

constexpr std::size_t kMaxCandidates = 100'000;
// The scenario method's usual pilot is too small to cross-validate on.
constexpr double kScenarioTuningPilot = 0.3;

/// A candidate before the pilot is known: default grids are multiples of what it will give.
struct Draft {
  ModelOptions options;
  double gamma_factor = 1;
};

/// Replaces each draft by one for each distinct value, if `applies` to it and there are any.
template <class Value, class Set, class Applies>
void vary(std::vector<Draft>& drafts, const std::vector<Value>& values, const Set& set,
          const Applies& applies) {
  std::vector<Draft> varied;
  for (const Draft& draft : drafts) {
    if (values.empty() || !applies(draft.options)) {
      varied.push_back(draft);
      continue;
    }
    for (auto value = values.begin(); value != values.end(); ++value) {
      if (std::find(values.begin(), value, *value) == value)
        set(varied.emplace_back(draft), *value);
    }
    if (varied.size() > kMaxCandidates)
      fail("the lists make more than ", kMaxCandidates, " candidates");
  }
  drafts = std::move(varied);
}

/// All but C.
std::vector<Draft> make_drafts(const Search& search, Criterion criterion, bool is_sparse) {
  const auto always = [](const ModelOptions&) { return true; };
  const auto has_degree = [](const ModelOptions& options) {
    return family_of(options.kernel).has_degree;
  };
  const auto has_gamma = [](const ModelOptions& options) {
    return family_of(options.kernel).has_gamma;
  };
  std::vector<Draft> drafts{{search.options.model}};
  // One outlier in the pilot can ruin standard scaling, and cross-validation finds that out for
  // free.
  const bool tries_robust = search.scales.empty() && !search.options.model.scale &&
                            criterion == Criterion::cv && !is_sparse;
  vary(
      drafts, tries_robust ? std::vector{Scale::standard, Scale::robust} : search.scales,
      [](Draft& d, Scale v) { d.options.scale = v; }, always);
  vary(
      drafts, search.kernels, [](Draft& d, KernelKind v) { d.options.kernel = v; }, always);
  vary(
      drafts, search.degree, [](Draft& d, unsigned v) { d.options.degree = v; }, has_degree);
  vary(
      drafts, search.coef0, [](Draft& d, double v) { d.options.coef0 = v; }, has_degree);
  vary(
      drafts, search.tube, [](Draft& d, double v) { d.options.tube = v; }, always);
  vary(
      drafts, search.nu, [](Draft& d, double v) { d.options.nu = v; }, always);
  vary(
      drafts, search.class_weights,
      [](Draft& d, const ClassWeights& v) { d.options.class_weights = v; }, always);
  vary(
      drafts, search.gamma, [](Draft& d, std::optional<double> v) { d.options.gamma = v; },
      has_gamma);
  if (search.gamma.empty()) {
    const auto set = [](Draft& d, double v) { d.options.gamma.reset(), d.gamma_factor = v; };
    vary(drafts, std::vector<double>{1.0 / 16, 0.25, 1, 4}, set,
         [](const ModelOptions& options) { return family_of(options.kernel).is_bounded; });
  }
  return drafts;
}

std::vector<double> c_values(const Search& search, bool is_by_support) {
  std::vector<double> values = search.c;
  const ModelKind kind = search.options.model.kind;
  if (values.empty()) {
    values.assign(family_of(kind).prices.begin(), family_of(kind).prices.end());
    std::erase(values, 0);
    // A narrower margin holds fewer rows, so the scenario bound likes a larger C than the error
    // does.
    for (double& c : values) c *= is_by_support && kind == ModelKind::svm ? 10 : 1;
  }
  for (const double c : values) {
    if (!(c > 0)) fail(option::c, " is ", c, ", but must be above 0");
  }
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

std::vector<Method> methods_of(const Search& search, const Table& table) {
  if (search.methods.empty())
    return {method_for(search.options.claims.protocol, table,
                       default_method(search.options.model.kind))};
  std::vector<Method> methods = search.methods;
  std::sort(methods.begin(), methods.end());
  methods.erase(std::unique(methods.begin(), methods.end()), methods.end());
  return methods;
}

// Where the width is free, the bound is about nu whatever the model, and says nothing of its worth.
Criterion default_criterion(const Search& search, Method method) {
  const ModelOptions& model = search.options.model;
  const bool has_one_tube = search.tube.size() == 1 || (search.tube.empty() && model.tube);
  const bool is_free = job_of(model.kind) == Job::enclose && !has_one_tube;
  return method == Method::scenario && !is_free ? Criterion::certificate : Criterion::cv;
}

double interval_level(const Search& search) {
  constexpr double kUsualLevel = 0.1;
  if (search.nu.empty()) return search.options.model.nu.value_or(kUsualLevel);
  return search.nu.size() == 1 ? search.nu.front() : kUsualLevel;
}

/// The options that all of one method's candidates share, the pilot above all.
Options shared_options(const Table& table, const Split& split, const Search& search,
                       const std::vector<Draft>& drafts, Method method, Criterion criterion) {
  Options options = search.options;
  options.claims.protocol.method = method;
  if (method != Method::pick_to_learn && search.methods.size() > 1)
    options.claims.protocol.max_picks.reset();
  if (method == Method::hold_out && search.methods.size() > 1)
    options.claims.protocol.bound.reset();
  const bool scales_c = search.c.empty() && options.model.kind == ModelKind::svr;
  if (method == Method::scenario && (criterion == Criterion::cv || scales_c)) {
    options.claims.protocol.pilot = options.claims.protocol.pilot.value_or(
        criterion == Criterion::cv ? kScenarioTuningPilot : 0.1);
  }
  double pilot = 0;
  for (const Draft& draft : drafts) {
    options.model = draft.options;
    pilot = std::max(pilot, resolve(options, table, split).claims.protocol.pilot.value());
  }
  if (pilot == 0 && criterion == Criterion::cv)
    fail(option::criterion("cv"), " works on the pilot, so ", option::pilot, " must be above 0");
  options.claims.protocol.pilot = pilot;
  return options;
}

}  // namespace

bool may_have_pilot(const Table& table, const Split& split, const Search& search) {
  return std::ranges::any_of(methods_of(search, table), [&](Method method) {
    const Criterion criterion = search.criterion.value_or(default_criterion(search, method));
    const std::vector<Draft> drafts = make_drafts(search, criterion, table.cells.is_sparse());
    return shared_options(table, split, search, drafts, method, criterion).claims.protocol.pilot !=
           0;
  });
}

std::vector<Path> make_paths(const Table& table, const Split& split, const Search& search,
                             Context& context) {
  if (search.folds < 2 || search.folds > 1000)
    fail(option::folds, " is ", search.folds, ", but must be from 2 to 1000");
  const std::vector<Method> methods = methods_of(search, table);

  std::vector<Path> paths;
  for (const Method method : methods) {
    const Criterion criterion = search.criterion.value_or(default_criterion(search, method));
    const std::vector<Draft> drafts = make_drafts(search, criterion, table.cells.is_sparse());
    const std::vector<double> prices =
        c_values(search, method == Method::scenario && criterion == Criterion::certificate);
    Options options = shared_options(table, split, search, drafts, method, criterion);
    // The methods share beta equally, and a choice by the certificate divides its part again.
    const std::size_t choices =
        methods.size() * (criterion == Criterion::cv ? 1 : drafts.size() * prices.size());
    if (__builtin_mul_overflow(options.claims.protocol.candidates, choices,
                               &options.claims.protocol.candidates))
      fail(option::candidates, " is too large");

    std::map<Scale, std::shared_ptr<const Prepared>> by_scale;
    for (const Draft& draft : drafts) {
      options.model = draft.options;
      options = resolve(options, table, split);
      std::shared_ptr<const Prepared>& prepared = by_scale[options.model.scale.value()];
      if (!prepared) prepared = prepare(table, split, options, context);
      const PilotView& pilot = prepared->view;
      if (family_of(options.model.kernel).has_gamma && !options.model.gamma) {
        options.model.gamma = draft.gamma_factor * default_gamma(options.model.kernel, pilot);
      }
      // A regression's C is in the units of its target.
      const double unit =
          search.c.empty() && options.model.kind == ModelKind::svr && pilot.examples().size() > 0
              ? target_deviation(pilot)
              : 1;
      Path& path =
          paths.emplace_back(Path{prepared, {}, criterion, interval_level(search), search.folds});
      for (const double c : prices) {
        options.model.c = c * unit;
        check_model_options(options.model);
        path.candidates.push_back(options);
      }
    }
  }
  return paths;
}

}  // namespace riskcert
