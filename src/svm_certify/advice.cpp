#include "svm_certify/advice.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_set>

#include "claims/rounding.hpp"
#include "core/options.hpp"
#include "table/cells.hpp"

namespace riskcert {
namespace {

// A class with less than this much of an even share is rare.
constexpr double kRareClass = 0.4;

bool is_loosened_by_rounding(const Prepared& prepared, const Options& options,
                             const Outcome& outcome) {
  const double drift = outcome.compression.drift;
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

void advise_on_classes(const std::vector<std::string>& classes, std::span<const double> codes,
                       const Certificate& certificate, const Message& if_loose,
                       const Message& if_rare, std::vector<Message>& advice) {
  std::vector<double> counts(classes.size());
  for (const double code : codes) ++counts[static_cast<std::size_t>(code)];
  const auto rows = static_cast<double>(codes.size());
  const auto [rarest, commonest] = std::ranges::minmax_element(counts);
  if (certificate.upper >= 1 - *commonest / rows) {
    advice.emplace_back("the bound is no better than always answering the commonest class, ",
                        in_quotes(classes[commonest - counts.begin()]), ", which is wrong on ",
                        percent(1 - *commonest / rows), " of these rows", if_loose);
  }
  if (*rarest * static_cast<double>(counts.size()) < kRareClass * rows) {
    advice.emplace_back("class ", in_quotes(classes[rarest - counts.begin()]), " has only ",
                        *rarest, " of the ", codes.size(),
                        " rows, so an overall bound says little about it; ", if_rare);
  }
}

std::vector<Message> advise(const Table& table, const Prepared& prepared, const Options& options,
                            const Outcome& outcome) {
  std::vector<Message> advice;
  const bool is_scenario = options.protocol.method == Method::scenario;
  if (outcome.training.status == SolveStatus::time_limit ||
      (!is_scenario && !outcome.picks.is_complete)) {
    advice.emplace_back(
        "the time limit cut the fit short",
        is_scenario ? "" : concat(" at ", outcome.training.fit.training_rows, " training rows"),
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
      looks_like_text(table.cells)) {
    advice.emplace_back("the rows are wide and sparse, like text; on such rows ",
                        option::kernel("linear"),
                        " is usually far faster, and its bound is often tighter");
  }
  if (!prepared.classes.empty() && !options.per_class) {
    advise_on_classes(
        prepared.classes, prepared.examples.targets, outcome.certificate,
        Message("; ",
                is_scenario ? Message(option::method("pick-to-learn"),
                                      " or hold-out is usually tighter, and ")
                            : "",
                "riskcert fit (in Python, AutoClassifier) usually gives the lowest bound"),
        Message(option::per_class, " bounds the error on each class"), advice);
  }
  return advice;
}

}  // namespace riskcert
