#include "riskcert/bounds.hpp"

#include "bindings.hpp"
#include "bounds/json.hpp"

namespace riskcert::python {
namespace {

nb::list describe_bounds() {
  nb::list rows;
  for (const bounds::Description& row : bounds::table()) {
    rows.append(nb::make_tuple(row.name, row.source, row.inputs, row.conditions, row.reads_losses));
  }
  return rows;
}

std::string evaluate_bound(std::string_view name, const bounds::Values& values, double beta) {
  check_beta(beta);
  return to_text(to_json(name, bounds::evaluate(name, values, beta)));
}

std::string evaluate_losses(std::string_view name, nb::handle losses, const bounds::Values& values,
                            double beta) {
  check_beta(beta);
  return to_text(to_json(name, bounds::evaluate(name, to_vector<double>(losses), values, beta)));
}

nb::tuple plan_rows(std::string_view name, double risk, const bounds::Values& fixed, double beta) {
  const bounds::Plan plan = bounds::plan(name, risk, fixed, beta);
  return nb::make_tuple(plan.samples, plan.values, to_text(to_json(name, plan.bound)));
}

}  // namespace

void bind_bounds(nb::module_& module) {
  module.def("describe_bounds", describe_bounds);
  module.def("evaluate_bound", evaluate_bound);
  module.def("evaluate_losses", evaluate_losses);
  module.def("plan", plan_rows);
}

}  // namespace riskcert::python
