// A target risk and the choices for small samples, on one variable, where the bounds have least
// slack: the lowest level that a scenario between 0 and 1 does not exceed.
#include <algorithm>
#include <cmath>

#include "audit/subjects.hpp"
#include "bounds/binomial.hpp"
#include "claims/tally.hpp"
#include "core/random.hpp"
#include "riskcert/external_program.hpp"

namespace riskcert {
namespace {

constexpr std::size_t kRows = 200;
/// "dice" has so many values, and the risk asked for is just below a multiple of their chance.
constexpr double kFaces = 25;
constexpr double kRisk = 0.1999;
constexpr std::size_t kFreeDiscards = 10;

using Draws = std::vector<double>;

Draws draws_for(const AuditCase& trial) {
  Random random(trial.seed);
  Draws draws(trial.rows);
  for (double& draw : draws) {
    draw = random.uniform();
    if (trial.distribution == "dice") draw = std::ceil(draw * kFaces) / kFaces;
  }
  return draws;
}

double risk_of(const AuditCase& trial, const ProgramDecision& decision) {
  const double level = std::clamp(decision.values[0] + decision.tolerance, 0.0, 1.0);
  return 1 - (trial.distribution == "dice" ? std::floor(level * kFaces) / kFaces : level);
}

Table table_of(const Draws& draws) {
  return {Matrix::dense(draws.size(), 1, draws), {Column{"z"}}};
}

/// The seed stays 0, as a user leaves it.
ProgramDecision lowest_level(const Draws& draws, SolveOptions options, double beta) {
  static const Program kLevel = Program::parse(
      R"({"version": 1, "variables": {"x": {}}, "minimize": "x", "scenario_constraints": ["x >= z"]})");
  options.protocol.beta = beta;
  return solve(kLevel, table_of(draws), options, {.threads = 1}).decision;
}

Examined judged(const AuditCase& trial, const ProgramDecision& decision) {
  const Certificate& certificate = decision.certificate;
  return examined_by(Finding::exact(certificate.upper, risk_of(trial, decision)), certificate);
}

Subject level(
    std::string name, const SolveOptions& options,
    const std::function<void(Draws&)>& prepare = [](Draws&) {}) {
  const auto examine = [=](const AuditCase& trial) {
    Draws draws = draws_for(trial);
    prepare(draws);
    return judged(trial, lowest_level(draws, options, trial.beta));
  };
  return {std::move(name), {"uniform", "dice"}, examine, {kRows}};
}

std::size_t budget_of(std::size_t samples, double beta) {
  return most_failures(samples,
                       [&](std::size_t picks) {
                         return bounds::scenario_budget(samples, picks, beta).upper <= kRisk;
                       })
      .value_or(0);
}

/// The chance that at most `count` of `samples` draws fall in a region of this mass.
double chance_of_at_most(std::size_t count, std::size_t samples, double mass) {
  const bounds::Binomial binomial{static_cast<double>(samples), mass};
  return std::exp(binomial.log_at_most(static_cast<double>(count)).value);
}

/// A solver whose decision, after k picks, has a risk a little above `claimed(k)`.
ProgramDecision adversary(const AuditCase& trial, const std::function<double(std::size_t)>& claimed,
                          std::size_t& picks) {
  const Draws draws = draws_for(trial);
  const SolveOptions options{.protocol = {.beta = trial.beta, .pilot = 0}, .risks = {kRisk}};
  // Its prices are 0, so nothing is discarded, and it gets one pilot row and then the picks.
  const auto solver = [&](ExternalProgram::Rows rows, std::optional<double>, bool) {
    picks = rows.size() - 1;
    return ExternalProgram::Answer{.values = {1 - claimed(picks) - 2 * options.tolerance},
                                   .prices = Draws(rows.size(), 0)};
  };
  const auto residuals = [&](std::span<const double> values, ExternalProgram::Rows rows) {
    Draws amounts;
    for (const std::size_t row : rows) amounts.push_back(draws[row] - values[0]);
    return Matrix::dense(rows.size(), 1, std::move(amounts));
  };
  return solve({.scenarios = table_of(draws),
                .variables = {"x"},
                .new_solver = [&](bool) { return solver; },
                .residuals = residuals},
               options, {.threads = 1})
      .decision;
}

/// Against the claim at the budget it wins with chance exactly beta, and more often against a claim
/// at the picks that were used.
Subject against_adversary(std::string name, double beta, bool claims_at_used) {
  const std::size_t budget = budget_of(kRows - 1, beta);
  Draws limits;
  for (std::size_t picks = 0; picks <= budget; ++picks)
    limits.push_back(bounds::scenario_budget(kRows - 1, picks, beta).upper);
  const auto claimed = [=](std::size_t picks) {
    return limits[claims_at_used ? std::min(picks, budget) : budget];
  };
  const auto examine = [=](const AuditCase& trial) {
    std::size_t picks = 0;
    ProgramDecision decision = adversary(trial, claimed, picks);
    if (claims_at_used && picks <= budget) decision.certificate.upper = claimed(picks);
    return judged(trial, decision);
  };
  Subject subject{std::move(name), {"uniform"}, examine, {kRows}};
  if (claims_at_used && budget > 0) {
    // It wins if the first limit holds no draw, or the last one no more than the budget.
    const double between = (limits.back() - limits.front()) / (1 - limits.front());
    subject.fails_at_least = beta * (2 - chance_of_at_most(budget, kRows - 1, between));
  }
  return subject;
}

/// Drops the worst scenarios before the run, so that they cost no picks.
Subject free_discards(double beta) {
  Subject subject = level("unsound/program-risk-free-discards",
                          {.protocol = {.pilot = 0}, .risks = {kRisk}}, [](Draws& draws) {
                            std::ranges::sort(draws);
                            draws.resize(kRows - kFreeDiscards);
                          });
  subject.distributions = {"uniform"};
  // The level is that of the last pick.
  subject.fails_at_least =
      chance_of_at_most(kFreeDiscards + budget_of(kRows - kFreeDiscards, beta) - 1, kRows, kRisk);
  return subject;
}

/// Counts only the scenario that holds the level in place, and not the picks that were discarded.
Subject support_for_picks(double beta) {
  const auto upper = [=](std::uint64_t samples) {
    return make_claim(subject_of("violation"), CompressionCount{samples, 1, 0.0},
                      Budget({.beta = beta}))
        .limit;
  };
  const auto examine = [=](const AuditCase& trial) {
    ProgramDecision decision =
        lowest_level(draws_for(trial), {.discard = kFreeDiscards, .is_small_sample = true}, beta);
    decision.certificate.upper = upper(decision.certificate.samples);
    return judged(trial, decision);
  };
  // Its pilot is less than a tenth.
  return {"unsound/program-small-sample-support-only",
          {"uniform"},
          examine,
          {kRows},
          chance_of_at_most(kFreeDiscards, kRows, upper(kRows - kRows / 10))};
}

}  // namespace

std::vector<Subject> risk_subjects(double beta) {
  const SolveOptions risk{.risks = {kRisk}};
  const SolveOptions half_pilot{.protocol = {.pilot = 0.5}, .risks = {kRisk}};
  const SolveOptions small{.discard = kFreeDiscards, .is_small_sample = true};
  const auto up = [](Draws& draws) { std::ranges::sort(draws); };
  const auto down = [](Draws& draws) { std::ranges::sort(draws, std::greater()); };
  return {level("program-risk/level", risk),
          level("program-risk/sorted-up", risk, up),
          level("program-risk/sorted-down", half_pilot, down),
          level("program-small-sample/level", small),
          level("program-small-sample/sorted-down", small, down),
          against_adversary("program-risk/adversary", beta, false),
          free_discards(beta),
          support_for_picks(beta),
          against_adversary("unsound/program-risk-at-picks-used", beta, true)};
}

}  // namespace riskcert
