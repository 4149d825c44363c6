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

void advise_on_classes(const Prepared& prepared, const Options& options,
                       const Certificate& certificate, std::vector<Message>& advice) {
  std::vector<double> shares(prepared.classes.size());
  for (std::size_t i = 0; i < prepared.examples.size(); ++i) {
    shares[prepared.examples.class_of(i)] += 1 / static_cast<double>(prepared.examples.size());
  }
  const auto [rarest, commonest] = std::minmax_element(shares.begin(), shares.end());
  if (certificate.upper >= 1 - *commonest) {
    advice.push_back(Message(
        "the bound is no better than always answering the commonest class, ",
        in_quotes(prepared.classes[commonest - shares.begin()]), ", which is wrong on ",
        percent(1 - *commonest), " of these rows",
        options.protocol.method == Method::scenario
            ? Message("; ", option::method("pick-to-learn"), " or hold-out is usually tighter")
            : ""));
  }
  if (*rarest * static_cast<double>(shares.size()) < kRareClass) {
    advice.push_back(
        Message("class ", in_quotes(prepared.classes[rarest - shares.begin()]), " has only ",
                std::round(*rarest * static_cast<double>(prepared.examples.size())), " of the ",
                prepared.examples.size(), " rows", ", so an overall bound says little about it; ",
                option::per_class, " bounds the error on each class"));
  }
}

bool is_loosened_by_rounding(const Prepared& prepared, const Options& options,
                             const Outcome& outcome) {
  const double drift = outcome.compression.drift;
  if (options.model.kind != ModelKind::svr)
    return job_of(options.model.kind) == Job::classify && drift > 0.1;
  const auto [least, most] = std::ranges::minmax(prepared.examples.targets);
  return most > least && drift > 0.01 * (most - least);
}

}  // namespace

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
  if (!prepared.classes.empty() && !options.per_class)
    advise_on_classes(prepared, options, outcome.certificate, advice);
  return advice;
}

}  // namespace riskcert
