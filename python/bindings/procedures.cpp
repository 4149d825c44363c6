#include <cstdint>

#include "bindings.hpp"
#include "claims/json.hpp"
#include "programs/external.hpp"
#include "programs/options.hpp"
#include "riskcert/procedure.hpp"
#include "riskcert/program.hpp"
#include "settings.hpp"

namespace riskcert::python {
namespace {

nb::object row_array(Procedure::Rows rows) {
  return to_numpy(std::vector<std::int64_t>(rows.begin(), rows.end()));
}

/// The GIL stays held, for all the work is in the callbacks. What they raise passes through.
nb::tuple certify_callbacks(nb::handle ranks, const nb::callable& solve,
                            const nb::callable& violations, const nb::callable& can_solve,
                            nb::handle values, const std::string& event,
                            std::optional<double> tolerance, const nb::dict& settings) {
  const std::vector<std::int64_t> order = to_vector<std::int64_t>(ranks);
  const Procedure procedure{
      .solve = [&](Procedure::Rows rows) { solve(row_array(rows)); },
      .violations =
          [&](Procedure::Rows rows) { return to_vector<double>(violations(row_array(rows))); },
      .precedes = [&](std::size_t i, std::size_t j) { return order[i] < order[j]; },
      .can_solve = [&](Procedure::Rows rows) { return nb::cast<bool>(can_solve(row_array(rows))); },
      .event = event,
      .tolerance = tolerance,
      .values = table_from(values)};
  std::vector<Message> warnings;
  ProcedureResult result = certify_procedure(
      order.size(), procedure, options_from<Protocol>(settings), {.threads = 1}, warnings);
  assume(result.certificate, kUnfittedInputs);
  json::object report{{"seed", result.seed}};
  add_certificate(result.certificate, report);
  return nb::make_tuple(to_document(report), row_array(result.pilot), row_array(result.picks),
                        warnings_in_python(result.certificate, warnings));
}

/// Python has no exit status, so a risk that is not met is a warning too.
nb::tuple answer_with(ProgramResult result, const std::vector<Message>& warnings) {
  assume(result.decision.certificate, kUnfittedInputs);
  for (ProgramDecision& decision : result.sweep) assume(decision.certificate, kUnfittedInputs);
  std::vector<std::string> texts = warnings_in_python(result.decision.certificate, warnings);
  for (const Requirement& requirement : result.requirements) {
    if (!requirement.is_met() && !result.decision.certificate.is_withheld())
      texts.push_back(requirement.text);
  }
  return nb::make_tuple(result.json(), texts);
}

SolveOptions solve_options(const nb::dict& settings) {
  auto options = options_from<SolveOptions>(settings);
  options.is_tolerance_given = !settings.contains("default_tolerance");
  return options;
}

nb::tuple solve_program(const Program& program, nb::handle scenarios, const nb::dict& settings) {
  const auto options = solve_options(settings);
  const Table table = table_from(scenarios);
  std::vector<Message> warnings;
  ProgramResult result = run_interruptibly(
      0, [&](const Control& control) { return solve(program, table, options, control, warnings); });
  return answer_with(std::move(result), warnings);
}

programs::External::Answer answer_from(const nb::tuple& given) {
  constexpr Names<programs::External::Status, 3> kStatuses{nullptr,
                                                           {"optimal", "boxed", "infeasible"}};
  const auto numbers = [](nb::handle array) {
    return array.is_none() ? std::vector<double>() : to_vector<double>(array);
  };
  return {kStatuses.parse(nb::cast<std::string_view>(given[0])), numbers(given[1]),
          nb::cast<double>(given[2]), numbers(given[3])};
}

/// A vector is one column.
Matrix residuals_from(nb::handle array) {
  const auto view = nb::cast<nb::ndarray<const double, nb::c_contig, nb::device::cpu>>(array);
  const std::size_t rows = view.ndim() == 0 ? 0 : view.shape(0);
  return Matrix::view(rows, rows == 0 ? 0 : view.size() / rows, view.data(),
                      std::make_shared<decltype(view)>(view));
}

/// The GIL stays held here too.
nb::tuple solve_external(nb::handle scenarios, std::vector<std::string> variables,
                         bool is_maximised, bool has_integers, bool takes_penalty,
                         const nb::callable& new_solver, const nb::callable& violations,
                         const nb::dict& settings) {
  const programs::External external{
      .scenarios = table_from(scenarios),
      .variables = std::move(variables),
      .is_maximised = is_maximised,
      .has_integers = has_integers,
      .takes_penalty = takes_penalty,
      .new_solver =
          [&](bool is_soft) {
            return [solve = new_solver(is_soft)](Procedure::Rows rows,
                                                 std::optional<double> penalty, bool is_relaxed) {
              return answer_from(nb::cast<nb::tuple>(solve(row_array(rows), penalty, is_relaxed)));
            };
          },
      .residuals =
          [&](std::span<const double> values, Procedure::Rows rows) {
            return residuals_from(
                violations(to_numpy(std::vector(values.begin(), values.end())), row_array(rows)));
          }};
  std::vector<Message> warnings;
  ProgramResult result =
      programs::solve(external, solve_options(settings), {.threads = 1}, warnings);
  return answer_with(std::move(result), warnings);
}

}  // namespace

void bind_procedures(nb::module_& module) {
  module.def("certify_procedure", certify_callbacks, nb::arg(), nb::arg(), nb::arg(), nb::arg(),
             nb::arg(), nb::arg(), nb::arg().none(), nb::arg());
  module.def("solve_external", solve_external, nb::arg("scenarios"), nb::arg("variables"),
             nb::arg("is_maximised"), nb::arg("has_integers"), nb::arg("takes_penalty"),
             nb::arg("new_solver"), nb::arg("violations"), nb::arg("settings"));
  module.def("fresh_seed", [] {
    Protocol protocol;
    draw_fresh_seed(protocol);
    return protocol.seed;
  });
  nb::class_<Program>(module, "Program")
      .def(nb::new_(&Program::parse))
      .def("columns", &Program::columns)
      .def("solve", solve_program)
      .def("violations",
           [](const Program& program, const std::vector<double>& values, nb::handle scenarios) {
             return to_numpy(violations(program, values, table_from(scenarios)));
           });
}

}  // namespace riskcert::python
