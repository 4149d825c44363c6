#include "learners/svm/fit.hpp"

#include <algorithm>
#include <cmath>

#include "table/matrix_json.hpp"

namespace riskcert {
namespace {

Machine machine_from_json(const Field& stored, const Fit& fit) {
  Machine machine{.hinges = stored["hinges"].counts(),
                  .terms = {stored["centres"].counts(), stored["coefficients"].numbers()},
                  .weights = matrix_from_json(stored["weights"]),
                  .offsets = stored["offsets"].numbers()};
  const std::vector<std::size_t>& used = machine.terms.centres;
  if (machine.weights.rows() > 1 || machine.terms.weights.size() != machine.hinges.size() ||
      used.size() != (machine.offsets.empty() ? 0 : machine.hinges.size())) {
    stored.reject("has lists whose lengths disagree");
  }
  const std::size_t centres =
      machine.weights.rows() == 1 ? fit.support_rows.size() : fit.centres.rows();
  if (!std::is_sorted(used.begin(), used.end()) || (!used.empty() && used.back() >= centres)) {
    stored["centres"].reject("must list stored centres in order");
  }
  return machine;
}

}  // namespace

Expansions expansions_of(const Kernel& kernel, const Fit& fit, Context& context) {
  std::vector<Terms> functions;
  functions.reserve(fit.machines.size());
  for (const Machine& machine : fit.machines) functions.push_back(machine.terms);
  return {kernel, fit.centres, std::move(functions), choose_form(kernel, fit.centres), context};
}

json::object to_json(const Setup& setup) {
  return {{"kind", kModelNames(setup.kind)},
          {"kernel", kKernelNames(setup.kernel.kind)},
          {"gamma", setup.kernel.gamma},
          {"coef0", setup.kernel.coef0},
          {"degree", setup.kernel.degree},
          {"C", setup.c},
          {"tube", or_null(setup.tube)},
          {"nu", setup.nu},
          {"class_weights", to_array(setup.class_weights)},
          {"landmarks", matrix_to_json(setup.landmarks)},
          {"mean_features", to_array(setup.mean_features)},
          {"target_mean", setup.target_mean},
          {"target_deviation", setup.target_deviation}};
}

Setup setup_from_json(const Field& stored) {
  const std::optional<Field> c = stored.find("C");
  const std::optional<Field> tube = stored.find("tube");
  if (stored["degree"].number() > option::degree.limits.most)
    stored["degree"].reject("is over the limit");
  return {.kind = kModelNames.parse(stored["kind"].text()),
          .kernel = {kKernelNames.parse(stored["kernel"].text()), stored["gamma"].number(),
                     stored["coef0"].number(), static_cast<unsigned>(stored["degree"].count())},
          .c = c ? c->number() : kInfinity,
          .tube = tube ? std::optional(tube->number()) : std::nullopt,
          .nu = stored["nu"].number(),
          .class_weights = stored["class_weights"].numbers(),
          .landmarks = matrix_from_json(stored["landmarks"]),
          .mean_features = stored["mean_features"].numbers(),
          .target_mean = stored["target_mean"].number(),
          .target_deviation = stored["target_deviation"].number()};
}

json::object to_json(const Fit& fit) {
  json::array machines;
  for (const Machine& machine : fit.machines) {
    machines.push_back(json::object{{"coefficients", to_array(machine.terms.weights)},
                                    {"offsets", to_array(machine.offsets)},
                                    {"weights", matrix_to_json(machine.weights)},
                                    {"centres", to_array(machine.terms.centres)},
                                    {"hinges", to_array(machine.hinges)}});
  }
  return {{"classes", to_array(fit.classes)},
          {"training_rows", fit.training_rows},
          {"widening", fit.widening},
          {"machines", std::move(machines)},
          {"support_rows", to_array(fit.support_rows)},
          {"centres", matrix_to_json(fit.centres)}};
}

Fit fit_from_json(const Field& stored) {
  Fit fit{.classes = stored["classes"].counts(),
          .support_rows = stored["support_rows"].counts(),
          .centres = matrix_from_json(stored["centres"]),
          .training_rows = stored["training_rows"].count(),
          .widening = stored["widening"].number()};
  for (const Field& machine : stored["machines"].items()) {
    fit.machines.push_back(machine_from_json(machine, fit));
  }
  return fit;
}

}  // namespace riskcert
