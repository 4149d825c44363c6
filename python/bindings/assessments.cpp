#include "bindings.hpp"
#include "riskcert/monitor.hpp"
#include "settings.hpp"

namespace riskcert::python {
namespace {

/// The result, and the model with its new rule if one was given.
nb::tuple assess_table(nb::handle given, const nb::dict& settings, std::optional<Model> model) {
  auto options = options_from<ClaimOptions>(settings);
  options.protocol.is_seed_given = has_seed(settings);
  const Result found = run_on(given, 0, [&](const Table& table, const Control& control) {
    if (!model) return assess(table, options, control);
    AssessedModel assessed = assess(*model, table, options, control);
    model = assessed.model;
    return assessed.assessment;
  });
  return nb::make_tuple(found, model);
}

Result watch_table(nb::handle given, const nb::dict& settings) {
  const auto options = options_from<MonitorOptions>(settings);
  return run_on(given, 0, [&](const Table& table, const Control& control) {
    Monitor monitor(options);
    monitor.add(table, control);
    return monitor.result();
  });
}

}  // namespace

void bind_assessments(nb::module_& module) {
  module.def("assess", assess_table, nb::arg(), nb::arg(), nb::arg().none());
  module.def("monitor", watch_table);
}

}  // namespace riskcert::python
