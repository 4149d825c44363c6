// Checking and storing the options of `certify`.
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

/// Refuses values out of range, and options that belong to another kind of model.
void check_model_options(const ModelOptions& options);

}  // namespace riskcert
