// The options of `certify`, each with the list of `Search` that holds its candidates.
#pragma once

#include "claims/protocol.hpp"
#include "features/preprocessor.hpp"
#include "learners/svm/family.hpp"
#include "riskcert/select.hpp"

namespace riskcert {

inline std::string_view name_of(ModelKind kind) { return kModelNames(kind); }
inline std::string_view name_of(KernelKind kind) { return kKernelNames(kind); }
inline std::string_view name_of(Scale scale) { return kScaleNames(scale); }

template <>
struct OptionValue<ClassWeights> {
  static void check(const OptionSpec& spec, const ClassWeights& weights);
  static void write(const OptionSpec& spec, const ClassWeights& weights, json::object& object);
  static void read(const OptionSpec& spec, ClassWeights& weights, const Field& object);
};

template <Either<ModelOptions> Given, class Visit>
void for_each_option(Given& model, const Visit& visit) {
  visit(option::model, model.kind);
  visit(option::scale, model.scale, &Search::scales);
  visit(option::kernel, model.kernel, &Search::kernels);
  visit(option::c, model.c, &Search::c);
  visit(option::gamma, model.gamma, &Search::gamma);
  visit(option::degree, model.degree, &Search::degree);
  visit(option::coef0, model.coef0, &Search::coef0);
  visit(option::tube, model.tube, &Search::tube);
  visit(option::nu, model.nu, &Search::nu);
  visit(option::class_weight, model.class_weights, &Search::class_weights);
}

template <Either<Options> Given, class Visit>
void for_each_option(Given& options, const Visit& visit) {
  for_each_option(options.model, visit);
  for_each_option(options.protocol, [&]<class T>(const OptionSpec& spec, T& value) {
    if constexpr (Either<T, std::optional<Method>>) {
      visit(spec, value, &Search::methods);
    } else {
      visit(spec, value);
    }
  });
  visit(option::per_class, options.per_class);
  visit(option::time_limit, options.time_limit);
  visit(option::cache_mb, options.cache_mb);
}

/// Refuses values out of range, and options that belong to another kind of model.
void check_model_options(const ModelOptions& options);
void check_options(const Options& options);

}  // namespace riskcert
