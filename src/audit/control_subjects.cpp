// Procedures that are known to be unsound. An audit that cannot catch them proves nothing.
#include <algorithm>
#include <bit>
#include <cmath>

#include "audit/subjects.hpp"
#include "bounds/binomial.hpp"
#include "core/random.hpp"
#include "riskcert/sample.hpp"

namespace riskcert {
namespace {

constexpr std::size_t kFastRateRows = std::size_t{1} << 20U;
constexpr std::size_t kGuessedRows = 256;
constexpr int kGuessers = 200;
constexpr std::size_t kMemorisedRows = 100;

/// The errors of a classifier that tosses a coin, on a multiple of 64 rows. Its risk is one half.
std::size_t coin_errors(Random& random, std::size_t rows) {
  std::size_t errors = 0;
  for (std::size_t i = 0; i < rows / 64; ++i) errors += std::popcount(random.bits());
  return errors;
}

/// The chance that `upper(errors)`, which must rise, falsely puts a coin's risk below one half.
template <class Upper>
double chance_of_false_claim(std::size_t rows, const Upper& upper) {
  std::size_t too_few = 0;
  for (std::size_t step = std::bit_floor(rows / 2); step > 0; step /= 2) {
    if (upper(too_few + step - 1) < 0.5) too_few += step;
  }
  if (too_few == 0) return 0;
  const bounds::Binomial errors{static_cast<double>(rows), 0.5};
  return std::exp(errors.log_at_most(static_cast<double>(too_few - 1)).value);
}

/// The bound for classifiers without a training error, added to a training error.
Subject fast_rate(double beta) {
  const auto upper = [rate = bounds::vc_consistent(kFastRateRows, 1, beta).upper](std::size_t e) {
    return static_cast<double>(e) / kFastRateRows + rate;
  };
  const auto examine = [upper](const AuditCase& trial) {
    Random random(trial.seed);
    const std::size_t errors = coin_errors(random, trial.rows);
    return Examined{Finding::exact(upper(errors), 0.5), trial.rows, errors};
  };
  return {"unsound/fast-rate",
          {"coins"},
          examine,
          {kFastRateRows},
          chance_of_false_claim(kFastRateRows, upper)};
}

/// The hold-out bound, at `bound_beta`, of the best of many coins.
Subject best_of_many(std::string name, double bound_beta, bool is_sound) {
  const auto upper = [bound_beta](std::size_t errors) {
    return bounds::hold_out(kGuessedRows, errors, bound_beta).upper;
  };
  const auto examine = [upper](const AuditCase& trial) {
    Random random(trial.seed);
    std::size_t fewest = trial.rows;
    for (int i = 0; i < kGuessers; ++i) fewest = std::min(fewest, coin_errors(random, trial.rows));
    return Examined{Finding::exact(upper(fewest), 0.5), trial.rows, fewest};
  };
  Subject subject{std::move(name), {"coins"}, examine, {kGuessedRows}};
  if (!is_sound)
    subject.fails_at_least =
        1 - std::pow(1 - chance_of_false_claim(kGuessedRows, upper), kGuessers);
  return subject;
}

/// The hold-out bound on the rows that an SVM has learnt by heart. Only a fresh sample exposes it.
Subject training_error(double beta) {
  const auto examine = [](const AuditCase& trial) {
    const Table table = sample(trial.distribution, trial.rows, trial.seed);
    const Model model =
        certify(table, {{.scale = Scale::none, .c = 1000, .gamma = 1000}}, {.threads = 1});
    const std::vector<bool> failed = model.failures(table, {.threads = 1});
    const auto errors = static_cast<std::size_t>(std::count(failed.begin(), failed.end(), true));
    const double upper = bounds::hold_out(trial.rows, errors, trial.beta).upper;
    return Examined{judge_model(trial.distribution, model, {{upper}}, trial.seed), trial.rows,
                    errors};
  };
  // So narrow a kernel fits every training row, and is little better than a coin on new ones.
  const bool claims_much = bounds::hold_out(kMemorisedRows, 0, beta).upper < 0.2;
  return {
      "unsound/training-error", {"label-noise"}, examine, {kMemorisedRows}, claims_much ? 0.95 : 0};
}

}  // namespace

std::vector<Subject> control_subjects(double beta) {
  return {best_of_many("best-of-many/union-bound", beta / kGuessers, true),
          best_of_many("unsound/best-of-many", beta, false), fast_rate(beta), training_error(beta)};
}

}  // namespace riskcert
