#include "audit/truth.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "core/random.hpp"
#include "engine/model_state.hpp"
#include "results/details.hpp"
#include "riskcert/sample.hpp"

namespace riskcert {
namespace {

/// The sizes at which the fresh sample is looked at.
constexpr std::array<std::size_t, 5> kLooks{256, 1024, 4096, 16384, 65536};

/// Whole numbers beyond this many deviations carry less than 1e-16.
constexpr int kReach = 8;

/// The chance that a normal of this deviation rounds to `value`.
double rounded_normal(int value, double deviation) {
  return normal_tail((std::abs(value) - 0.5) / deviation) -
         normal_tail((std::abs(value) + 0.5) / deviation);
}

struct Atoms {
  void add(std::initializer_list<int> row, int target, double chance) {
    cells.insert(cells.end(), row.begin(), row.end());
    targets.push_back(target);
    chances.push_back(chance);
  }

  std::vector<double> cells;
  std::vector<double> targets;
  std::vector<double> chances;
};

/// Written apart from the generators, so that a test can set the two against each other.
Atoms atoms_of(std::string_view distribution) {
  Atoms atoms;
  for (int cell = 0; cell < 27 && distribution == "discrete"; ++cell) {
    const int label = cell / 9 + cell / 3 % 3 + cell % 3 > 3 ? 1 : -1;
    atoms.add({cell / 9, cell / 3 % 3, cell % 3}, label, 0.95 / 27);
    atoms.add({cell / 9, cell / 3 % 3, cell % 3}, -label, 0.05 / 27);
  }
  for (int noise = -kReach; noise <= kReach; ++noise) {
    for (int cell = 0; cell < 9 && distribution == "steps"; ++cell)
      atoms.add({cell / 3, cell % 3}, cell / 3 + cell % 3 + noise, rounded_normal(noise, 0.4) / 9);
    for (int other = -kReach; other <= kReach && distribution == "lattice"; ++other)
      atoms.add({noise, other}, 0, rounded_normal(noise, 1) * rounded_normal(other, 1));
  }
  return atoms;
}

/// A table with the distribution's columns and these cells.
Table table_like(std::string_view distribution, std::vector<double> cells) {
  Table table = sample(distribution, 0, 0);
  const std::size_t columns = table.columns.size();
  const std::size_t rows = cells.size() / columns;
  table.cells = Matrix::dense(rows, columns, std::move(cells));
  if (table.target) table.target->cells.resize(rows);
  return table;
}

/// One claim's share of a fresh sample.
struct SampleCount {
  RiskClaim claim;
  std::size_t rows = 0;
  std::size_t failures = 0;
  Verdict verdict = Verdict::undecided;

  void count(const Table& table, const std::vector<bool>& failed) {
    for (std::size_t i = 0; i < failed.size(); ++i) {
      if (claim.label && table.target.value().cells[i] != *claim.label) continue;
      ++rows;
      failures += failed[i] ? 1 : 0;
    }
  }

  /// By the Clopper-Pearson interval, each end of which errs with chance `error`.
  void decide(double error) {
    if (rows == 0) return;
    if (bounds::hold_out(rows, failures, error).upper <= claim.upper) {
      verdict = Verdict::holds;
    } else if (1 - bounds::hold_out(rows, rows - failures, error).upper > claim.upper) {
      verdict = Verdict::fails;
    }
  }
};

}  // namespace

Finding Finding::exact(double upper, double risk) {
  if (upper >= 1) return {};
  return {risk > upper ? Verdict::fails : Verdict::holds, upper, risk};
}

void Finding::join(const Finding& other) {
  const auto concern = [](const Finding& finding) {
    return std::pair{finding.verdict, finding.risk.value_or(0) - finding.upper};
  };
  if (concern(other) > concern(*this)) *this = other;
}

double normal_tail(double z) { return std::erfc(z / std::numbers::sqrt2) / 2; }

std::optional<double> enumerated_risk(std::string_view distribution, const FailureTest& fails,
                                      std::optional<double> label) {
  const Atoms atoms = atoms_of(distribution);
  if (atoms.chances.empty()) return std::nullopt;
  Table table = table_like(distribution, atoms.cells);
  if (table.target) table.target->cells = atoms.targets;
  const std::vector<bool> failed = fails(table);
  double mass = 0;
  double failing = 0;
  for (std::size_t i = 0; i < failed.size(); ++i) {
    if (label && atoms.targets[i] != *label) continue;
    mass += atoms.chances[i];
    failing += failed[i] ? atoms.chances[i] : 0;
  }
  return failing / mass;
}

// Given the label y, x is N(y shift 1, I), so w.x + b is N(y shift sum(w) + b, |w|^2).
std::optional<double> gaussian_risk(std::string_view distribution, const Model& model,
                                    std::optional<double> label) {
  const Field described = details_of(model.state().result)["model"];
  const bool is_rare = distribution == "rare-class";
  if (described["kind"].text() != "svm" || described["kernel"].text() != "linear" ||
      model.rule() != Rule() || (!is_rare && distribution != "gaussians")) {
    return std::nullopt;
  }
  // The origin and the unit vectors reveal w and b, preprocessing included.
  const std::size_t features = model.schema().columns.size();
  std::vector<double> probes((features + 1) * features);
  for (std::size_t j = 0; j < features; ++j) probes[(j + 1) * features + j] = 1;
  const Matrix scores = model.predict(table_like(distribution, probes), {.threads = 1}).scores;
  const double offset = scores.row(0).values[0];
  double sum = 0;
  double norm = 0;
  for (std::size_t j = 1; j <= features; ++j) {
    sum += scores.row(j).values[0] - offset;
    norm = std::hypot(norm, scores.row(j).values[0] - offset);
  }
  // A flat function leaves the answer to rounding, which the formula does not know.
  if (norm < 1e-6) return std::nullopt;
  const double shift = is_rare ? 1.2 : 0.8;
  const double positives = is_rare ? 0.05 : 0.5;
  const auto risk_in = [&](double y) { return normal_tail((shift * sum + y * offset) / norm); };
  return label ? risk_in(*label) : positives * risk_in(1) + (1 - positives) * risk_in(-1);
}

Finding judge_by_sampling(std::string_view distribution, const FailureTest& fails,
                          const std::vector<RiskClaim>& claims, std::uint64_t seed) {
  std::vector<SampleCount> open;
  for (const RiskClaim& claim : claims) {
    if (claim.upper < 1) open.push_back({claim});
  }
  // For each claim, only one end of the interval can give a wrong verdict.
  const double error = kVerdictError / static_cast<double>(kLooks.size() * claims.size());
  Finding finding;
  for (std::size_t look = 0; look < kLooks.size() && !open.empty(); ++look) {
    const std::size_t more = kLooks[look] - (look == 0 ? 0 : kLooks[look - 1]);
    const Table table = sample(distribution, more, Random(seed, look + 1).bits());
    const std::vector<bool> failed = fails(table);
    for (SampleCount& tally : open) {
      tally.count(table, failed);
      tally.decide(error);
      if (tally.verdict == Verdict::undecided && look + 1 < kLooks.size()) continue;
      const double risk = static_cast<double>(tally.failures) / static_cast<double>(tally.rows);
      finding.join({tally.verdict, tally.claim.upper, risk, tally.rows});
    }
    std::erase_if(open,
                  [](const SampleCount& tally) { return tally.verdict != Verdict::undecided; });
  }
  return finding;
}

Finding judge_model(std::string_view distribution, const Model& model,
                    const std::vector<RiskClaim>& claims, std::uint64_t seed) {
  const auto fails = [&](const Table& table) { return model.failures(table, {.threads = 1}); };
  Finding finding;
  for (const RiskClaim& claim : claims) {
    std::optional<double> risk = enumerated_risk(distribution, fails, claim.label);
    if (!risk) risk = gaussian_risk(distribution, model, claim.label);
    if (!risk) return judge_by_sampling(distribution, fails, claims, seed);
    finding.join(Finding::exact(claim.upper, *risk));
  }
  return finding;
}

}  // namespace riskcert
