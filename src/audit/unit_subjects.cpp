// Models whose claim is not about every row alike: those of groups, blocks or partly labelled rows.
#include "audit/population.hpp"
#include "riskcert/fit.hpp"
#include "riskcert/message.hpp"

namespace riskcert {
namespace {

using Train = Model (*)(const Table&, const Protocol&);

Model by_certify(const Table& table, const Protocol& protocol) {
  return certify(table, {{.kernel = KernelKind::linear}, {protocol}}, {.threads = 1});
}

Model by_fit(const Table& table, const Protocol& protocol) {
  return fit(table, {.claims = {protocol}}, {.threads = 1});
}

Subject training_on(std::string name, std::vector<std::string_view> distributions,
                    std::vector<std::size_t> sizes, Train train, Lapse lapse = nullptr) {
  const auto examine = [=](const AuditCase& trial) {
    const Population& population = Population::named(trial.distribution);
    Table table = population.draw(trial.rows, Shape::features, false, trial.seed);
    Protocol protocol = population.protocol_for(trial);
    protocol.method = Method::hold_out;
    if (lapse != nullptr) lapse(table, protocol);
    const Model model = train(table, protocol);
    return examined_by(population.judge(model), model.certificate());
  };
  return {std::move(name), std::move(distributions), examine, std::move(sizes)};
}

}  // namespace

std::vector<Subject> unit_subjects(double beta) {
  std::vector<Subject> subjects;
  for (const auto& [command, train] : {std::pair{"certify", &by_certify}, {"fit", &by_fit}}) {
    subjects.push_back(training_on(concat(command, "-groups/hold-out"),
                                   {"small-hard-groups", "large-hard-groups"}, {10, 30}, train));
    subjects.push_back(
        training_on(concat(command, "-blocks/hold-out"), {"blocks"}, {10, 30}, train));
    subjects.push_back(training_on(concat("unsound/", command, "-row-by-row"),
                                   {"large-hard-groups", "blocks"}, {10, 30}, train, forget_units));
    subjects.back().fails_at_least = twice_beta(beta);
    subjects.push_back(
        training_on(concat(command, "-skipping/hold-out"), {"partly-labelled"}, {100, 300}, train));
    subjects.push_back(training_on(concat("unsound/", command, "-skipping-in-silence"),
                                   {"partly-labelled"}, {600}, train, forget_skipping));
    subjects.back().fails_at_least = twice_beta(beta);
  }
  return subjects;
}

}  // namespace riskcert
