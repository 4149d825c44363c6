#include "svm_certify/advice.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_set>

#include "riskcert/option_records.hpp"
#include "riskcert/rounding.hpp"
#include "table/cells.hpp"

namespace riskcert {
namespace {

bool is_loosened_by_rounding(const Prepared& prepared, const Options& options,
                             const Outcome& outcome) {
  const double drift = svm_learner_of(outcome).compression().drift;
  if (options.model.kind != ModelKind::svr)
    return job_of(options.model.kind) == Job::classify && drift > 0.1;
  const auto [least, most] = std::ranges::minmax(prepared.examples.targets);
  return most > least && drift > 0.01 * (most - least);
}

/// An SVR's C is in the target's unit: multiplying both by one factor only rescales the model.
std::optional<Message> warn_of_target_unit(std::span<const double> targets,
                                           const ModelOptions& model) {
  constexpr double kFarAbove = 10;
  constexpr double kFarBelow = 1e-3;
  if (model.kind != ModelKind::svr) return std::nullopt;
  const auto rows = static_cast<double>(targets.size());
  const double mean = std::accumulate(targets.begin(), targets.end(), 0.0) / rows;
  double squares = 0;
  for (const double target : targets) squares += (target - mean) * (target - mean);
  const double deviation = std::sqrt(squares / rows);
  const bool is_stiff = deviation > kFarAbove * model.c;
  const bool is_slack = model.c == ModelOptions{}.c && deviation < kFarBelow * model.c &&
                        deviation > 1e-9 * std::abs(mean);
  if (!is_stiff && !is_slack) return std::nullopt;
  return Message("the target's standard deviation is ", figure(deviation, 3), ", but ", option::c,
                 " is ", figure(model.c), " in the target's unit, so the model may ",
                 is_stiff ? "be nearly constant" : "follow the noise", "; try ",
                 option::c(figure(deviation, 1)), " or another unit; riskcert fit (in Python, ",
                 "AutoRegressor) does not depend on the unit");
}

/// Like counts of words: more columns in use than a small image has pixels, and few of them in any
/// one row. Tables of categories, even when they come one-hot, seldom have so many.
bool looks_like_text(const Matrix& cells) {
  constexpr std::size_t kFewestWords = 800;
  constexpr std::size_t kWordsPerEntry = 10;
  constexpr std::size_t kInspectedRows = 1000;
  if (cells.columns() < kFewestWords) return false;
  std::unordered_set<std::size_t> used;
  std::size_t rows = 0;
  std::size_t entries = 0;
  for (std::size_t i = 0; i < cells.rows(); i += 1 + cells.rows() / kInspectedRows, ++rows) {
    const Matrix::Row row = cells.row(i);
    const std::size_t filled = row.values.size() - std::ranges::count(row.values, 0.0);
    entries += filled;
    if (2 * filled > cells.columns()) continue;  // spares the set a dense table
    for (std::size_t k = 0; k < row.values.size(); ++k) {
      if (row.values[k] != 0) used.insert(row.column(k));
    }
  }
  return used.size() >= kFewestWords && kWordsPerEntry * entries <= used.size() * rows;
}

}  // namespace

void advise(const Prepared& prepared, const Options& options, Outcome& outcome) {
  std::vector<Message>& advice = outcome.warnings;
  const bool is_scenario = options.claims.protocol.method == Method::scenario;
  if (outcome.is_cut_short()) {
    advice.emplace_back(
        "the time limit cut the fit short",
        is_scenario ? ""
                    : concat(" at ", svm_learner_of(outcome).training().fit.training_rows,
                             " training rows"),
        ", so the certificate is true but looser",
        is_scenario ? Message("; ", option::method("hold-out"), " does not need a finished fit")
                    : "");
  } else if (is_scenario && is_loosened_by_rounding(prepared, options, outcome)) {
    const ModelOptions& model = options.model;
    advice.emplace_back(
        "rounding error loosens this certificate; a lower ", option::c,
        job_of(model.kind) == Job::classify
            ? Message(" (or ", option::c("inf"), " for separable data)")
            : "",
        family_of(model.kernel).has_degree ? Message(", ", option::gamma, " or ", option::degree)
                                           : "",
        model.scale == Scale::none ? Message(" or ", option::scale("standard")) : "",
        " reduces it, and ", option::method("hold-out"), " avoids it");
  }
  if (std::optional<Message> unit = warn_of_target_unit(prepared.examples.targets, options.model))
    advice.push_back(*std::move(unit));
  const KernelKind kernel = options.model.kernel;
  if ((kernel == KernelKind::rbf || kernel == KernelKind::laplace) &&
      (options.model.kind == ModelKind::svm || options.model.kind == ModelKind::svr) &&
      looks_like_text(prepared.table->cells)) {
    advice.emplace_back("the rows are wide and sparse, like text; on such rows ",
                        option::kernel("linear"),
                        " is usually far faster, and its bound is often tighter");
  }
  advise_on_classes(
      prepared,
      Message("; ",
              is_scenario ? Message(option::method("pick-to-learn"),
                                    " or hold-out is usually tighter, and ")
                          : "",
              "riskcert fit (in Python, AutoClassifier) usually gives the lowest bound"),
      Message(option::per_class, " bounds the error on each class"), outcome);
}

}  // namespace riskcert
