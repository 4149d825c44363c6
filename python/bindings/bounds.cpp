#include "riskcert/bounds.hpp"

#include "bindings.hpp"
#include "bounds/json.hpp"
#include "riskcert/plan.hpp"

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

nb::tuple plan_rows(std::optional<std::string> name, std::optional<double> risk,
                    std::optional<std::string> require, std::optional<double> expect,
                    std::optional<double> power, std::optional<std::string> group,
                    bounds::Values fixed, double beta) {
  const SamplePlan plan = plan_sample({std::move(name), risk, std::move(require), expect, power,
                                       std::move(group), std::move(fixed), beta});
  return nb::make_tuple(plan.fewest.samples, plan.fewest.values,
                        to_text(to_json(plan.bound, plan.fewest.bound)), plan.power,
                        plan.steady_from, plan.counts);
}

}  // namespace

void bind_bounds(nb::module_& module) {
  module.def("describe_bounds", describe_bounds);
  module.def("evaluate_bound", evaluate_bound);
  module.def("evaluate_losses", evaluate_losses);
  module.def("plan", plan_rows, nb::arg().none(), nb::arg().none(), nb::arg().none(),
             nb::arg().none(), nb::arg().none(), nb::arg().none(), nb::arg(), nb::arg());
}

}  // namespace riskcert::python
