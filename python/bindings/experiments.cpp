#include "bindings.hpp"
#include "riskcert/study.hpp"
#include "settings.hpp"

namespace riskcert::python {
namespace {

/// Each table's source is its data set's name.
Experiment make_study(const nb::list& tables, const nb::dict& settings) {
  const auto options = options_from<StudyOptions>(settings);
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
  module.def("audit",
             [](const nb::dict& settings) { return audit(options_from<AuditOptions>(settings)); });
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
