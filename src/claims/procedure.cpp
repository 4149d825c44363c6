#include "claims/protocol.hpp"
#include "claims/withholding.hpp"
#include "features/identifiers.hpp"
#include "sampling/split.hpp"
#include "table/cells.hpp"

namespace riskcert {

ProcedureResult certify_procedure(std::size_t scenarios, const Procedure& procedure,
                                  const Protocol& protocol, const Control& control) {
  std::vector<Message> warnings;
  return certify_procedure(scenarios, procedure, protocol, control, warnings);
}

ProcedureResult certify_procedure(std::size_t scenarios, const Procedure& procedure,
                                  const Protocol& protocol, const Control& control,
                                  std::vector<Message>& warnings) {
  Protocol resolved = protocol;
  resolved.method = method_for(protocol, procedure.values.value_or(Table{}), Method::pick_to_learn);
  check_protocol(resolved);
  if (protocol.bound == CompressionBound::tuned)
    fail(option::bound("scenario-tuned"),
         " needs a guess at the count, which a procedure does not give");
  if (resolved.method == Method::scenario) {
    fail("the scenario method needs a convex program; use pick-to-learn or hold-out");
  }
  if (!procedure.solve || !procedure.violations || !procedure.precedes) {
    fail("a procedure needs solve, violations and precedes");
  }
  if (scenarios == 0) fail("there are no scenarios");
  const std::optional<Table>& values = procedure.values;
  if (values && values->cells.rows() != scenarios)
    fail("there are values for ", values->cells.rows(), " of the ", scenarios, " scenarios");
  Context context(control);
  if (values) {
    resolved = with_safe_seed(resolved, *values, true, context);
  } else if (resolved.seed == 0 && !resolved.is_seed_given && !resolved.is_seed_fresh) {
    draw_fresh_seed(resolved);
  }
  const Split split = values
                          ? Split::by_values(*values, true, resolved, context)
                          : Split::by_position(scenarios, resolved.seed, !resolved.is_seed_fresh);
  const Pilot pilot = split.draw(protocol.pilot.value_or(0.5), [&](Procedure::Rows rows) {
    return procedure.can_solve ? procedure.can_solve(rows) : !rows.empty();
  });
  check_certified_rows(pilot);
  Rounds rounds(resolved, pilot, {}, context);
  rounds.run_stage(procedure);
  Certificate certificate = rounds.conclude({subject_of(procedure.event, procedure.tolerance)});
  assume(certificate, "procedure-sees-only-its-rows");
  const Table unknown{.cells = Matrix::dense(scenarios, 0, {})};
  const Outcomes outcomes = outcomes_of(pilot, rounds.counted());
  Doubts doubts =
      doubts_under(resolved, observations_of(values ? *values : unknown, outcomes), pilot.units());
  // The procedure sees every column, so none can be left out for it.
  if (const auto j = values && !doubts.objection && !resolved.is_independent
                         ? identifier_that_predicts(*values)
                         : std::nullopt) {
    doubts.objection = {Objection::Kind::leak,
                        concat(column_name(column_heading(*values, *j)),
                               " is a row number or other identifier that goes with the target, so "
                               "it gives the answers away; leave it out")};
  }
  if (doubts.objection) doubts.objection->takes_units = procedure.event != "violation";
  heed(doubts, resolved, certificate);
  if (!certificate.is_withheld()) warnings = rounds.doubts();
  return {std::move(certificate), pilot.rows(), rounds.picks().picked, texts_of(warnings),
          resolved.seed};
}

}  // namespace riskcert
