#include "svm_certify/options.hpp"

#include "learners/svm/setup.hpp"
#include "table/cells.hpp"

namespace riskcert {

void parse(std::string_view word, ModelKind& value) { value = kModelNames.parse(word); }
void parse(std::string_view word, KernelKind& value) { value = kKernelNames.parse(word); }
void parse(std::string_view word, Scale& value) { value = kScaleNames.parse(word); }

void OptionValue<ClassWeights>::check(const OptionSpec& spec, const ClassWeights& weights) {
  for (const auto& [label, weight] : weights.by_label) {
    if (weight >= 1e-12 && weight <= 1e12) continue;
    fail(spec, " of ", in_quotes(label), " is ", weight, ", but must be ",
         weight > 0 ? "from 1e-12 to 1e+12" : "above 0");
  }
}

void OptionValue<ClassWeights>::write(const OptionSpec& /*spec*/, const ClassWeights& weights,
                                      json::object& object) {
  object["balanced"] = weights.balanced;
  object["class_weights"] = json::object(weights.by_label.begin(), weights.by_label.end());
}

void OptionValue<ClassWeights>::read(const OptionSpec& /*spec*/, ClassWeights& weights,
                                     const Field& object) {
  weights.balanced = object["balanced"].boolean();
  const Field stored = object["class_weights"];
  for (const std::string& label : stored.keys()) weights.by_label[label] = stored[label].number();
}

void check_model_options(const ModelOptions& options) {
  check_limits(options);
  check_model_kind(options);
}

void check_options(const Options& options) {
  check_limits(options);
  check_model_kind(options.model);
  check_options(options.claims);
  const ModelFamily& family = family_of(options.model.kind);
  if (!family.compresses && options.claims.protocol.method == Method::scenario) {
    fail("every row shapes a ", family.title, ", so ", option::method("scenario"),
         " has nothing to count; use pick-to-learn or hold-out");
  }
  if (options.per_class && family.job != Job::classify)
    fail(option::per_class, " does not apply to ", option::model(family.name));
}

}  // namespace riskcert
