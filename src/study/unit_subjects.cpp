// Models that are trained on groups and blocks, with those as the units and row by row.
#include "core/message.hpp"
#include "riskcert/fit.hpp"
#include "study/population.hpp"

namespace riskcert {
namespace {

using Train = Model (*)(const Table&, const Protocol&);

Model by_certify(const Table& table, const Protocol& protocol) {
  return certify(table, {{.kernel = KernelKind::linear}, protocol}, {.threads = 1});
}

Model by_fit(const Table& table, const Protocol& protocol) {
  return fit(table, {.claims = {protocol}}, {.threads = 1});
}

Subject training_on_units(std::string name, std::vector<std::string_view> distributions,
                          Train train, bool is_row_by_row) {
  const auto examine = [=](const AuditCase& trial) {
    const Population& population = Population::named(trial.distribution);
    Table table = population.draw(trial.rows, Shape::features, false, trial.seed);
    Protocol protocol = population.protocol_for(trial);
    protocol.method = Method::hold_out;
    if (is_row_by_row) forget_units(table, protocol);
    const Model model = train(table, protocol);
    return Examined{population.judge(model), model.certificate().samples,
                    model.certificate().support};
  };
  return {std::move(name), std::move(distributions), examine, {10, 30}};
}

}  // namespace

std::vector<Subject> unit_subjects(double beta) {
  std::vector<Subject> subjects;
  for (const auto& [command, train] : {std::pair{"certify", &by_certify}, {"fit", &by_fit}}) {
    subjects.push_back(training_on_units(concat(command, "-groups/hold-out"),
                                         {"small-hard-groups", "large-hard-groups"}, train, false));
    subjects.push_back(
        training_on_units(concat(command, "-blocks/hold-out"), {"blocks"}, train, false));
    subjects.push_back(training_on_units(concat("unsound/", command, "-row-by-row"),
                                         {"large-hard-groups", "blocks"}, train, true));
    subjects.back().fails_at_least = twice_beta(beta);
  }
  return subjects;
}

}  // namespace riskcert
