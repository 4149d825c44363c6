// The only file here that reads a model's state.
#include "bindings.hpp"
#include "claims/json.hpp"
#include "engine/model_state.hpp"
#include "learners/ridge/fitted.hpp"
#include "learners/ridge/ridge_predictor.hpp"
#include "learners/svm/svm_predictor.hpp"
#include "table/labels.hpp"
#include "table/matrix_json.hpp"
#include "table/roles.hpp"

namespace riskcert::python {
namespace {

nb::dict describe_fit(const Model& model) {
  const Fit& fit = svm_of(model.state()).fit();
  nb::list machines;
  for (const Machine& machine : fit.machines) {
    machines.append(nb::make_tuple(to_numpy(machine.terms.centres), to_numpy(machine.terms.weights),
                                   machine.offsets));
  }
  nb::dict parts;
  parts["classes"] = fit.classes;
  parts["support_rows"] = to_numpy(fit.support_rows);
  parts["machines"] = machines;
  parts["widening"] = fit.widening;
  return parts;
}

nb::list linear_weights(const Model& model) {
  nb::list rows;
  for (const Machine& machine : svm_of(model.state()).fit().machines)
    rows.append(to_numpy(machine.weights));
  return rows;
}

/// The centres of each learnt member, as the points that its kernel compares, and none for a
/// linear one. A regression's spread comes last.
std::string member_centres_json(const Model& model) {
  const ridge::Fitted& fitted =
      dynamic_cast<const RidgePredictor&>(*model.state().predictor).learnt().fitted();
  Context context({.threads = 1});
  json::array all;
  const auto add = [&](const ridge::Member& member) {
    const std::size_t count = member.recipe.is_linear() ? 0 : member.coefficients.columns();
    all.emplace_back(matrix_to_json(
        member.recipe.points(ridge::rows_between(fitted.centres, 0, count), context)));
  };
  for (const ridge::Member& member : fitted.members) add(member);
  if (fitted.spread) add(fitted.spread->member);
  return to_text(all);
}

/// The position of each label among the model's classes, or -1.
std::vector<double> find_classes(const Model& model, const std::vector<std::string>& labels) {
  Target target{.column = {.is_text = true, .words = labels}};
  for (std::size_t k = 0; k < labels.size(); ++k) target.cells.push_back(static_cast<double>(k));
  return class_codes({.cells = Matrix::dense(labels.size(), 1, target.cells), .target = target},
                     model.classes());
}

}  // namespace

Model assuming_unfitted_inputs(const Model& model) {
  Model::State state = model.state();
  assume(state.certificate, kUnfittedInputs);
  if (state.summary && state.summary->assessment)
    state.summary->assessment->certificate = state.certificate;
  return model_of(std::move(state));
}

void bind_internals(nb::class_<Model>& model) {
  model.def("describe_fit", describe_fit)
      .def("linear_weights", linear_weights)
      .def("member_centres_json", member_centres_json)
      .def("claims_json",
           [](const Model& self) { return to_text(to_json(self.certificate().claims)); })
      .def("warnings",
           [](const Model& self) {
             return warnings_in_python(self.certificate(), self.state().summary.value().warnings);
           })
      .def("training_json",
           [](const Model& self) {
             const Model::State* state = &self.state();
             while (state->base) state = state->base.get();
             return to_text(restated(result_to_json(*state)));
           })
      .def("roles", [](const Model& self) { return to_text(roles_to_json(self.schema().roles)); })
      .def("find_classes", find_classes)
      .def("preprocessing_json", [](const Model& self) {
        return to_text(self.state().predictor->preprocessor().to_json());
      });
}

}  // namespace riskcert::python
