// Settings with no slack, in which a small mistake shows.
#include <algorithm>
#include <cmath>

#include "audit/subjects.hpp"
#include "bounds/binomial.hpp"
#include "claims/protocol.hpp"
#include "core/random.hpp"
#include "engine/model_state.hpp"
#include "methods/rounds.hpp"
#include "riskcert/sample.hpp"
#include "sampling/split.hpp"
#include "svm_certify/plan.hpp"

namespace riskcert {
namespace {

constexpr std::size_t kSortedRows = 2400;
constexpr double kRareShare = 0.05;
constexpr std::size_t kAdversaryRows = 100;

Table sorted_by_label(Table table, bool is_descending) {
  std::vector<double>& labels = table.target->cells;
  std::vector<std::size_t> order = first_indices(labels.size());
  std::ranges::stable_sort(order, {},
                           [&](std::size_t i) { return is_descending ? -labels[i] : labels[i]; });
  std::ranges::sort(labels, {}, [&](double label) { return is_descending ? -label : label; });
  table.cells = table.cells.select(order);
  return table;
}

/// The seed stays 0, as a user leaves it. So small a C makes the model answer the common class, and
/// the bound rest on how many rare rows the pilot took.
Subject sorted(std::string name, Method method, bool is_descending, bool is_positional = false) {
  const auto examine = [=](const AuditCase& trial) {
    const Table table =
        sorted_by_label(sample(trial.distribution, trial.rows, trial.seed), is_descending);
    const Options options{{.kernel = KernelKind::linear, .c = 1e-4},
                          {{.method = method, .beta = trial.beta}}};
    Context context({.threads = 1});
    const Model model = is_positional
                            ? certify(table, Split::by_position(trial.rows, 0), options, context)
                            : certify(table, options, {.threads = 1});
    const Certificate& certificate = model.certificate();
    return examined_by(judge_model(trial.distribution, model, {{certificate.upper}}, trial.seed),
                       certificate);
  };
  return {std::move(name), {"rare-class"}, examine, {kSortedRows}};
}

/// The chance that a positional pilot leaves too few of the rare rows, which come last, to certify.
double positional_failures(double beta) {
  const Pilot pilot = Pilot::draw(kSortedRows, 0.5, 0);
  const std::vector<std::size_t>& certified = pilot.certified_rows();
  double chance = 0;
  for (std::size_t rare = 50; rare < 200; ++rare) {
    const auto errors = certified.end() - std::ranges::lower_bound(certified, kSortedRows - rare);
    if (bounds::hold_out(certified.size(), errors, beta).upper >= kRareShare) continue;
    chance += std::exp(
        bounds::Binomial{kSortedRows, kRareShare}.log_exactly(static_cast<double>(rare)).value);
  }
  return chance;
}

/// Certifies "fails below edges[picks]" on scenarios that are uniform on (0, 1).
Certificate certify_edges(const std::vector<double>& scenarios, const std::vector<double>& edges,
                          double beta) {
  double edge = 0;
  const Procedure procedure{
      .solve = [&](Procedure::Rows picks) { edge = edges[picks.size()]; },
      .violations =
          [&](Procedure::Rows rows) {
            std::vector<double> amounts;
            for (const std::size_t row : rows) amounts.push_back(edge - scenarios[row]);
            return amounts;
          },
      .precedes = [&](std::size_t i, std::size_t j) { return scenarios[i] < scenarios[j]; }};
  const Protocol protocol{.method = Method::pick_to_learn, .beta = beta};
  const Pilot none = Pilot::draw(scenarios.size(), 0, 0);
  Context context({.threads = 1});
  Rounds rounds(protocol, none, {}, context);
  rounds.run_stage(procedure);
  return rounds.conclude({"violation"});
}

/// The chance that for some k < n, at most k of n uniform draws are below edges[k].
double chance_of_stopping(const std::vector<double>& edges, std::size_t n) {
  std::vector<double> going_on(n + 1);  // by the number of draws below the edge so far
  going_on[0] = 1;
  double stopped = 0;
  for (std::size_t k = 0; k < n && edges[k] < 1; ++k) {
    const double before = k == 0 ? 0 : edges[k - 1];
    const double step = (edges[k] - before) / (1 - before);
    std::vector<double> next(n + 1);
    for (std::size_t below = 0; below < n && step > 0; ++below) {
      const bounds::Binomial more{static_cast<double>(n - below), step};
      for (std::size_t j = below; j <= n && going_on[below] > 1e-9; ++j)
        next[j] +=
            going_on[below] * std::exp(more.log_exactly(static_cast<double>(j - below)).value);
    }
    if (step > 0) going_on = next;
    stopped += std::exchange(going_on[k], 0);
  }
  return stopped;
}

/// It first learns what the library claims after each number of picks, and then always offers a
/// decision whose risk is a little above that. So it wins whenever the picking stops.
Subject adversary(std::string name, double beta, const Mistake* mistake) {
  const auto claimed = [=](const Certificate& c) {
    return mistake == nullptr || c.support == c.samples
               ? c.upper
               : mistake->upper(c.samples, mistake->support(c.support), beta);
  };
  std::vector<double> edges(kAdversaryRows + 1, 1);
  std::vector<double> probe(kAdversaryRows, 1);
  for (std::size_t picks = 0; picks < kAdversaryRows; ++picks) {
    edges[picks] = std::min(
        1.0, 1e-9 + claimed(certify_edges(probe, std::vector(kAdversaryRows + 1, 0.5), beta)));
    probe[picks] = 0;
  }
  const auto examine = [=](const AuditCase& trial) {
    Random random(trial.seed);
    std::vector<double> scenarios(trial.rows);
    for (double& scenario : scenarios) scenario = random.uniform();
    const Certificate certificate = certify_edges(scenarios, edges, beta);
    return Examined{Finding::exact(claimed(certificate),
                                   edges[std::min<std::size_t>(certificate.support, trial.rows)]),
                    certificate.samples, certificate.support};
  };
  Subject subject{std::move(name), {"uniform"}, examine, {kAdversaryRows}};
  if (mistake != nullptr) subject.fails_at_least = chance_of_stopping(edges, kAdversaryRows);
  return subject;
}

double compression_bound(std::uint64_t samples, std::uint64_t support, double beta) {
  return bounds::scenario_compression(samples, support, beta).upper;
}

constexpr std::array kMistakes{
    Mistake{"k-less-one", compression_bound, [](std::uint64_t k) { return k == 0 ? k : k - 1; }},
    Mistake{"three-quarters-of-k", compression_bound, [](std::uint64_t k) { return 3 * k / 4; }},
    Mistake{"binomial-formula",
            [](std::uint64_t samples, std::uint64_t support, double beta) {
              return bounds::hold_out(samples, support, beta).upper;
            }},
    Mistake{"confidence-for-beta",
            [](std::uint64_t samples, std::uint64_t support, double beta) {
              return compression_bound(samples, support, 1 - beta);
            }},
};

constexpr std::uint64_t kBudgetOfPicks = 20;

/// The focus that suits this count.
double tuned_for(std::uint64_t count, std::uint64_t samples, std::uint64_t support, double beta) {
  const auto focus = static_cast<std::uint64_t>(static_cast<double>(count) /
                                                compression_bound(samples, count, beta));
  return bounds::scenario_tuned(samples, support, std::min(focus, samples - 1), beta).upper;
}

/// These bounds are applied to the same count of picks.
constexpr std::array kOtherBounds{
    Mistake{"scenario-tuned", [](std::uint64_t samples, std::uint64_t support,
                                 double beta) { return tuned_for(10, samples, support, beta); }},
    Mistake{"scenario-budget",
            [](std::uint64_t samples, std::uint64_t support, double beta) {
              return support > kBudgetOfPicks
                         ? 1
                         : bounds::scenario_budget(samples, kBudgetOfPicks, beta).upper;
            }},
};

constexpr std::array kTwinsOfOtherBounds{
    Mistake{"focus-after-count",
            [](std::uint64_t samples, std::uint64_t support, double beta) {
              return tuned_for(support, samples, support, beta);
            }},
    Mistake{"used-as-budget",
            [](std::uint64_t samples, std::uint64_t support, double beta) {
              return support > kBudgetOfPicks
                         ? 1
                         : bounds::scenario_budget(samples, support, beta).upper;
            }},
};

}  // namespace

std::span<const Mistake> mistakes() { return kMistakes; }

std::vector<Subject> hard_subjects(double beta) {
  std::vector<Subject> subjects{sorted("sorted-up/hold-out", Method::hold_out, false),
                                sorted("sorted-down/hold-out", Method::hold_out, true),
                                sorted("sorted-up/pick-to-learn", Method::pick_to_learn, false),
                                adversary("adversary/pick-to-learn", beta, nullptr),
                                sorted("unsound/positional-pilot", Method::hold_out, false, true)};
  subjects.back().fails_at_least = positional_failures(beta);
  for (const Mistake& mistake : mistakes())
    subjects.push_back(adversary(concat("unsound/picks-", mistake.name), beta, &mistake));
  for (const Mistake& bound : kOtherBounds) {
    subjects.push_back(adversary(concat("adversary/", bound.name), beta, &bound));
    subjects.back().fails_at_least.reset();
  }
  for (const Mistake& mistake : kTwinsOfOtherBounds)
    subjects.push_back(adversary(concat("unsound/picks-", mistake.name), beta, &mistake));
  return subjects;
}

}  // namespace riskcert
