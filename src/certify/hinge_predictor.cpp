#include "certify/hinge_predictor.hpp"

#include <algorithm>
#include <cmath>

#include "certify/model_state.hpp"
#include "claims/rounding.hpp"

namespace riskcert {

std::shared_ptr<const HingePredictor> HingePredictor::load(Preprocessor preprocessor,
                                                           const Field& stored,
                                                           const Model::State& state) {
  std::shared_ptr<const Learner> learner = make_learner(setup_from_json(stored["setup"]));
  Fit fit = fit_from_json(stored["fit"]);
  const auto is_known = [&](std::size_t k) { return k < state.classes.size(); };
  if (learner->setup().kind != state.options.model.kind || !learner->can_use(fit) ||
      !std::ranges::all_of(fit.classes, is_known)) {
    stored.reject("does not have the parts that this kind of model needs");
  }
  return std::make_shared<const HingePredictor>(std::move(preprocessor), std::move(learner),
                                                std::move(fit));
}

Predictions HingePredictor::predict(const Table& table, Context& context) const {
  return learner_->predict(fit_, preprocessor_.apply(table, context), context);
}

// The answer's narrowest win over another class.
std::vector<double> HingePredictor::sureness(const Predictions& predictions) const {
  std::vector<double> margins = learner_->violations(fit_, predictions, predictions.values);
  for (double& margin : margins) margin = -margin;
  return margins;
}

std::string HingePredictor::title() const {
  const Setup& setup = learner_->setup();
  const KernelFamily& kernel = family_of(setup.kernel.kind);
  std::string title = concat(family_of(setup.kind).title, ", ", kernel.title, " kernel");
  if (job() != Job::detect)
    title += std::isinf(setup.c) ? ", hard constraints" : ", C = " + figure(setup.c);
  if (kernel.has_gamma) title += ", gamma = " + figure(setup.kernel.gamma);
  if (kernel.has_degree) title += concat(", degree = ", setup.kernel.degree);
  if (setup.nu > 0) title += ", nu = " + figure(setup.nu);
  return title;
}

json::object HingePredictor::describe(const std::vector<std::string>& classes) const {
  const Setup& setup = learner_->setup();
  const KernelFamily& kernel = family_of(setup.kernel.kind);
  json::object object{{"kind", kModelNames(setup.kind)},
                      {"kernel", kernel.name},
                      {"C", job() == Job::detect ? json::value() : json::value(setup.c)},
                      {"gamma", kernel.has_gamma ? json::value(setup.kernel.gamma) : json::value()},
                      {"support_vectors", fit_.support_rows.size()}};
  if (kernel.has_degree)
    object.insert({{"degree", setup.kernel.degree}, {"coef0", setup.kernel.coef0}});
  if (setup.nu > 0) object["nu"] = setup.nu;
  if (const std::optional<double> tube = learner_->half_width(fit_)) object["tube"] = *tube;
  if (!classes.empty()) {
    object["classes"] = to_array(classes);
    object["class_weights"] = to_array(setup.class_weights);
  }
  return object;
}

void HingePredictor::store(json::object& stored) const {
  stored["setup"] = to_json(learner_->setup());
  stored["fit"] = to_json(fit_);
}

const HingePredictor& hinge_of(const Model::State& state) {
  const auto* hinge = dynamic_cast<const HingePredictor*>(state.predictor.get());
  if (hinge == nullptr) fail("that needs a model from certify or select");
  return *hinge;
}

}  // namespace riskcert
