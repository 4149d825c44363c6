#include "assess/assess.hpp"
#include "assess/options.hpp"
#include "bindings.hpp"
#include "riskcert/monitor.hpp"
#include "saved/saved.hpp"
#include "settings.hpp"

namespace riskcert::python {
namespace {

/// The JSON, the text, the warnings, and the model with its new rule if one was given.
nb::tuple assess_table(nb::handle given, const nb::dict& settings, std::optional<Model> model) {
  const auto options = options_from<ClaimOptions>(settings);
  std::vector<Message> warnings;
  const Assessment found = run_on(given, 0, [&](const Table& table, const Control& control) {
    if (!model) return assess(table, options, control, warnings);
    AssessedModel assessed = assess(*model, table, options, control, warnings);
    model = assessed.model;
    return assessed.assessment;
  });
  return nb::make_tuple(
      found.json(),
      assessment_text(found, "the given model", "the model under a new rule", spell_in_python),
      warnings_in_python(found.certificate, warnings), model);
}

nb::tuple watch_table(nb::handle given, const nb::dict& settings) {
  MonitorOptions options{options_from<ClaimOptions>(settings)};
  read(settings, option::risk, options.risk);
  read(settings, option::alpha, options.alpha);
  const Watch watch = run_on(given, 0, [&](const Table& table, const Control& control) {
    Monitor monitor(options);
    monitor.add(table, control);
    return monitor.result();
  });
  return nb::make_tuple(watch.json(), watch.text());
}

}  // namespace

void bind_assessments(nb::module_& module) {
  module.def("assess", assess_table, nb::arg(), nb::arg(), nb::arg().none());
  module.def("monitor", watch_table);
}

}  // namespace riskcert::python
