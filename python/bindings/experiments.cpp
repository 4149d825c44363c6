#include "bindings.hpp"
#include "riskcert/study.hpp"
#include "settings.hpp"

namespace riskcert::python {
namespace {

template <class ExperimentOptions>
ExperimentOptions experiment_options(const nb::dict& settings) {
  ExperimentOptions options;
  read(settings, option::trials, options.trials);
  read(settings, option::setting, options.settings);
  read(settings, option::beta, options.beta);
  read(settings, option::seed, options.seed);
  return options;
}

/// Each table's source is its data set's name.
Experiment make_study(const nb::list& tables, const nb::dict& settings) {
  auto options = experiment_options<StudyOptions>(settings);
  read(settings, option::protocol, options.protocol);
  read(settings, option::scale, options.scale);
  std::vector<DataSet> data;
  for (const nb::handle table : tables) {
    data.push_back({nb::cast<std::string>(table.attr("source")), table_from(table)});
  }
  const nb::gil_scoped_release released;
  return study(std::move(data), options);
}

}  // namespace

void bind_experiments(nb::module_& module) {
  module.def("study", make_study);
  module.def("audit", [](const nb::dict& settings) {
    return audit(experiment_options<AuditOptions>(settings));
  });
  nb::class_<Experiment>(module, "Experiment")
      .def("pending", &Experiment::pending)
      .def("store", &Experiment::store)
      .def("run",
           [](const Experiment& self, const std::string& folder, std::size_t threads) {
             return run_interruptibly(
                 threads, [&](const Control& control) { return self.run(folder, {}, control); });
           })
      .def("compute",
           [](const Experiment& self, const std::vector<std::size_t>& trials, std::size_t threads) {
             return run_interruptibly(
                 threads, [&](const Control& control) { return self.compute(trials, control); });
           });
}

}  // namespace riskcert::python
