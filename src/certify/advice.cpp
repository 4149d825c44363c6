#include "certify/advice.hpp"

#include <algorithm>
#include <cmath>

#include "claims/rounding.hpp"
#include "core/options.hpp"
#include "data/cells.hpp"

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

std::vector<Message> advise(const Prepared& prepared, const Options& options,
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
