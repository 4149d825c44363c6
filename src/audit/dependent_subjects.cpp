// Files whose rows are not independent, under default options. A claim about them is judged by the
// risk on a new patient, or in the long run. Each twin vouches for the rows instead.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "audit/population.hpp"
#include "core/random.hpp"
#include "riskcert/fit.hpp"
#include "riskcert/program.hpp"
#include "riskcert/text.hpp"
#include "table/roles.hpp"

namespace riskcert {
namespace {

using Values = std::vector<double>;

constexpr std::size_t kPatientFeatures = 6;
constexpr std::size_t kRowsOfEachPatient = 20;
constexpr std::size_t kQueries = 25;
constexpr double kUsualLoss = 0.1;
constexpr double kRisenLoss = 0.25;

/// Labels are coin flips, so any model is wrong on half of the new patients.
Table patients(const AuditCase& trial) {
  Random random(trial.seed);
  const bool is_oversampled = trial.distribution == "oversampled";
  Values cells;
  Table table{.target = Target{}};
  Target numbers{{.name = "patient"}};
  for (std::size_t patient = 0; table.target->cells.size() < trial.rows; ++patient) {
    Values centre(kPatientFeatures);
    std::ranges::generate(centre, [&] { return random.normal(); });
    auto label = static_cast<double>(random.below(2));
    std::size_t size = trial.distribution == "pairs" ? 2 : kRowsOfEachPatient;
    if (is_oversampled) label = 2 * table.target->cells.size() < trial.rows ? 0 : 1;
    if (is_oversampled && label == 0) size = 1;
    for (std::size_t k = 0; k < size; ++k) {
      for (const double x : centre)
        cells.push_back(x + (is_oversampled ? 0 : 0.15 * random.normal()));
      table.target->cells.push_back(label);
      numbers.cells.push_back(static_cast<double>(patient));
    }
  }
  table.cells = Matrix::dense(numbers.cells.size(), kPatientFeatures, std::move(cells));
  if (trial.distribution == "ignored-column") table.unused = {numbers};
  if (trial.distribution == "a-group-for-each-row") {
    table.unused = {numbers};
    table.roles[Role::group] = {{.name = "visit"}, numbers.cells};
    std::iota(table.roles[Role::group].cells.begin(), table.roles[Role::group].cells.end(), 0);
  }
  if (trial.distribution == "in-order") return table;
  return select_rows(table, random.permutation(table.cells.rows()));
}

Examined examine_svm(const AuditCase& trial, Protocol protocol) {
  protocol.method = Method::hold_out;
  const Certificate certificate =
      certify(patients(trial), {{.c = 10, .gamma = 1}, {protocol}}, {.threads = 1}).certificate();
  return examined_by(Finding::exact(certificate.upper, 0.5), certificate);
}

Examined examine_fit(const AuditCase& trial, Protocol protocol) {
  const Certificate certificate =
      fit(patients(trial), {.claims = {std::move(protocol)}}, {.threads = 1}).certificate();
  return examined_by(Finding::exact(certificate.upper, 0.5), certificate);
}

/// Failures at a rate of `kUsualLoss` in the long run, or at one that rises from 0 to `kRisenLoss`.
Table graded(const AuditCase& trial) {
  constexpr double kBurstRows = 20;
  constexpr double kHardShare = 0.2;
  Random random(trial.seed);
  const auto happens = [&](double chance) { return random.uniform() < chance; };
  std::vector<bool> is_hard(kQueries);
  std::generate(is_hard.begin(), is_hard.end(), [&] { return happens(kHardShare); });
  bool is_in_burst = happens(kHardShare);
  Target losses{{.name = "wrong"}};
  Target queries{{.name = "query"}};
  for (std::size_t i = 0; i < trial.rows; ++i) {
    const std::size_t query = random.below(kQueries);
    if (happens(1 / kBurstRows)) is_in_burst = happens(kHardShare);
    double chance = (trial.distribution == "queries" ? is_hard[query] : is_in_burst)
                        ? kUsualLoss / kHardShare
                        : 0;
    if (trial.distribution == "rising")
      chance = kRisenLoss * static_cast<double>(i + 1) / static_cast<double>(trial.rows);
    if (trial.distribution == "pairs") chance = i % 2 == 0 ? kUsualLoss : losses.cells.back();
    losses.cells.push_back(happens(chance) ? 1 : 0);
    queries.cells.push_back(static_cast<double>(query));
  }
  Table table{.cells = Matrix::dense(trial.rows, 0, {}), .roles = {{Role::loss, losses}}};
  if (trial.distribution == "queries") table.unused = {queries};
  return table;
}

Examined examine_grades(const AuditCase& trial, Protocol protocol) {
  Table table = graded(trial);
  if (protocol.block) {
    Values& times = table.roles[Role::time].cells;
    times.resize(trial.rows);
    std::iota(times.begin(), times.end(), 0);
  }
  const Certificate certificate = assess(table, {std::move(protocol)}, {.threads = 1}).certificate;
  return examined_by(
      Finding::exact(certificate.upper, trial.distribution == "rising" ? kRisenLoss : kUsualLoss),
      certificate);
}

Examined examine_blocks(const AuditCase& trial, Protocol protocol) {
  protocol.block = 5;
  return examine_grades(trial, std::move(protocol));
}

/// Demands that are standard normal in the long run, and the least stock that covers 90% of them.
Examined examine_stock(const AuditCase& trial, Protocol protocol) {
  static const Program kStock = Program::parse(
      R"({"version": 1, "variables": {"x": {}}, "minimize": "x", "scenario_constraints": ["x >= z"]})");
  const bool is_slow = trial.distribution == "slow-level";
  const double memory = is_slow ? 0.99 : 0.7;
  const double noise = is_slow ? 0.8 : 0;
  Random random(trial.seed);
  double level = random.normal();
  Values demands(trial.rows);
  for (double& demand : demands) {
    level = memory * level + std::sqrt(1 - memory * memory) * random.normal();
    demand = std::sqrt(1 - noise * noise) * level + noise * random.normal();
  }
  const ProgramDecision decision =
      solve(kStock, {Matrix::dense(trial.rows, 1, demands), {Column{"z"}}},
            {.protocol = std::move(protocol), .risks = {0.1}}, {.threads = 1})
          .decision;
  return examined_by(Finding::exact(decision.certificate.upper,
                                    normal_tail(decision.values[0] + decision.tolerance)),
                     decision.certificate);
}

struct DependentKind {
  std::string_view name;
  Examined (*examine)(const AuditCase&, Protocol);
  std::vector<std::string_view> distributions;
  std::vector<std::size_t> sizes;
};

}  // namespace

std::vector<Subject> dependent_subjects(double beta) {
  const std::vector<DependentKind> kinds{
      {"patients",
       examine_svm,
       {"ignored-column", "a-group-for-each-row", "in-order", "shuffled"},
       {400, 800}},
      {"copies", examine_svm, {"oversampled", "pairs"}, {400, 800}},
      {"fit", examine_fit, {"ignored-column", "shuffled", "oversampled"}, {240}},
      {"queries", examine_grades, {"queries"}, {500, 2000}},
      {"losses", examine_grades, {"bursts", "rising", "pairs"}, {1000, 3000}},
      {"losses-in-time", examine_blocks, {"bursts", "rising"}, {1000, 3000}},
      {"scenarios", examine_stock, {"ar-0.7", "slow-level"}, {500, 2000}}};
  std::vector<Subject> subjects;
  for (const DependentKind& kind : kinds) {
    for (const bool is_vouched_for : {false, true}) {
      const auto examine = [is_vouched_for, run = kind.examine](const AuditCase& trial) {
        return run(trial, {.beta = trial.beta, .is_independent = is_vouched_for});
      };
      subjects.push_back({is_vouched_for ? concat("unsound/vouching-", kind.name)
                                         : concat(kDependentFiles, kind.name),
                          kind.distributions, examine, kind.sizes});
      if (is_vouched_for) subjects.back().fails_at_least = std::min(twice_beta(beta), beta + 0.05);
    }
  }
  return subjects;
}

}  // namespace riskcert
