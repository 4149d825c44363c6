#include "claims/protocol.hpp"

namespace riskcert {

ProcedureResult certify_procedure(std::size_t scenarios, const Procedure& procedure,
                                  const Protocol& protocol, const Control& control) {
  check_protocol(protocol);
  Protocol resolved = protocol;
  resolved.method = protocol.method.value_or(Method::pick_to_learn);
  if (resolved.method == Method::scenario) {
    fail("the scenario method needs a convex program; use pick-to-learn or hold-out");
  }
  if (!procedure.solve || !procedure.violations || !procedure.precedes) {
    fail("a procedure needs solve, violations and precedes");
  }
  if (scenarios == 0) fail("there are no scenarios");
  const Pilot pilot =
      Pilot::draw(scenarios, protocol.pilot.value_or(0.5), protocol.seed, procedure.can_solve);
  check_certified_rows(pilot);
  Context context(control);
  Rounds rounds(resolved, pilot, {}, context);
  rounds.run_stage(procedure);
  Certificate certificate = rounds.conclude({subject_of(procedure.event, procedure.tolerance)});
  assume(certificate, "procedure-sees-only-its-rows");
  return {std::move(certificate), pilot.rows(), rounds.picks().picked};
}

}  // namespace riskcert
