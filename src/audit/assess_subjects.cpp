// Claims about a fixed model's answers, each kind beside a mistake that would make it false.
#include <algorithm>
#include <array>
#include <cmath>

#include "audit/population.hpp"
#include "riskcert/assess.hpp"
#include "riskcert/message.hpp"

namespace riskcert {
namespace {

using Assess = Assessment (*)(const Table&, const ClaimOptions&);

Assessment honestly(const Table& table, const ClaimOptions& options) {
  return assess(table, options, {.threads = 1});
}

struct Request {
  std::string_view name;
  Shape shape;
  ClaimOptions options{};
  bool has_sites = false;
};

Subject assessing(std::string name, const Request& request,
                  std::vector<std::string_view> distributions, std::vector<std::size_t> sizes,
                  Assess procedure = honestly) {
  const auto examine = [=](const AuditCase& trial) {
    const Population& population = Population::named(trial.distribution);
    ClaimOptions options = request.options;
    options.protocol = population.protocol_for(trial);
    const Assessment made = procedure(
        population.draw(trial.rows, request.shape, request.has_sites, trial.seed), options);
    const std::vector<Claim>& claims = made.certificate.claims;
    return Examined{population.judge(claims, made.rule), claims[0].samples, claims[0].counted,
                    made.certificate.is_withheld()};
  };
  return {std::move(name), std::move(distributions), examine, std::move(sizes)};
}

/// Requests that hold for groups and blocks as well as for rows.
std::vector<Request> requests_for_any_unit() {
  using enum Shape;
  return {
      {"error", classes},
      {"recall", scores, {.metrics = {"recall"}, .threshold = 0.4}},
      {"f1", classes, {.metrics = {"f1"}}},
      {"loss", losses, {.loss_max = kGreatestLoss}},
      {"by-site", classes, {}, true},
      {"threshold-recall", scores, {.require = {"recall>=0.7"}}},
      {"threshold-precision", scores, {.require = {"precision>=0.7"}}},
      {"abstain-error", scores, {.require = {"error<=0.25"}, .threshold = 0.5, .abstain = true}},
  };
}

std::vector<Request> requests_for_rows() {
  using enum Shape;
  return {
      {"accuracy", classes, {.metrics = {"accuracy"}}},
      {"specificity", classes, {.metrics = {"specificity"}}},
      {"precision", classes, {.metrics = {"precision"}}},
      {"npv", scores, {.metrics = {"npv"}, .threshold = 0.6}},
      {"brier", scores, {.metrics = {"brier"}}},
      {"auc", scores},
      {"coverage", intervals},
      {"mae", numbers, {.metrics = {"mae"}, .loss_max = 0.5}},
      {"mse", numbers, {.metrics = {"mse"}, .loss_max = 0.2}},
      {"several", classes, {.metrics = {"error", "recall", "specificity", "precision", "npv"}}},
      {"prevalence", classes, {.prevalence = 0.02}},
      {"threshold-specificity", scores, {.require = {"specificity>=0.9"}}},
      {"threshold-recall-and-other-class",
       scores,
       {.metrics = {"specificity", "precision"}, .require = {"recall>=0.9"}}},
      {"threshold-recall-by-site", scores, {.require = {"recall>=0.8"}}, true},
      {"threshold-precision-by-site", scores, {.require = {"precision>=0.7"}}, true},
      {"threshold-npv", scores, {.require = {"npv>=0.9"}}},
      {"threshold-f1", scores, {.require = {"f1>=0.85"}}},
      {"threshold-two", scores, {.require = {"recall>=0.85", "precision>=0.85"}}},
      {"threshold-prevalence", scores, {.require = {"precision>=0.3"}, .prevalence = 0.1}},
      {"width-coverage", numbers, {.require = {"coverage>=0.9"}}},
      {"abstain-answered", scores, {.require = {"answered>=0.8"}, .abstain = true}},
      {"abstain-strict", scores, {.require = {"error<=0.02"}, .threshold = 0.5, .abstain = true}},
      {"abstain-two", scores, {.require = {"error<=0.05", "answered>=0.6"}, .abstain = true}},
  };
}

void restate(Claim& claim, std::uint64_t samples, std::uint64_t failures, double beta) {
  if (claim.status != Status::ok) return;
  const double upper = bounds::hold_out(samples, failures, beta).upper;
  claim.limit = claim.side == Side::upper ? upper : 1 - upper;
}

/// Rows outside the metric's condition count as successes.
Assessment over_all_rows(const Table& table, const ClaimOptions& options) {
  Assessment made = honestly(table, options);
  Claim& claim = made.certificate.claims[0];
  restate(claim, made.rows - made.pilot_rows, claim.counted, claim.beta);
  return made;
}

Assessment each_at_full_beta(const Table& table, const ClaimOptions& options) {
  Assessment made = honestly(table, options);
  for (Claim& claim : made.certificate.claims)
    restate(claim, claim.samples, claim.counted, options.protocol.beta);
  return made;
}

Assessment pairs_as_draws(const Table& table, const ClaimOptions& options) {
  Assessment made = honestly(table, options);
  Claim& claim = made.certificate.claims[0];
  const std::uint64_t pairs = claim.samples * (made.rows - claim.samples);
  const double misordered = (1 - claim.estimate.value_or(0)) * static_cast<double>(pairs);
  restate(claim, pairs, static_cast<std::uint64_t>(misordered), claim.beta);
  return made;
}

Assessment largest_loss_seen(const Table& table, const ClaimOptions& options) {
  ClaimOptions peeking = options;
  peeking.loss_max = std::ranges::max(table.roles.at(Role::loss).cells);
  Assessment made = honestly(table, peeking);
  made.certificate.claims[0].loss_max = options.loss_max;
  return made;
}

Assessment at_sampled_mix(const Table& table, const ClaimOptions& options) {
  Assessment made = honestly(table, {.protocol = options.protocol, .metrics = {"precision"}});
  made.certificate.claims[0].prevalence = options.prevalence;
  return made;
}

/// The threshold is a negative row's own score, so all that tie with it are answered wrongly.
Assessment on_the_tie(const Table& table, const ClaimOptions& options) {
  Assessment made = honestly(table, options);
  if (made.rule.threshold) made.rule.threshold = std::nextafter(*made.rule.threshold, 0);
  return made;
}

/// Takes the first threshold whose bound, at the full beta, meets the requirement.
Assessment by_scanning(const Table& table, const ClaimOptions& options) {
  constexpr int kThresholds = 16;
  ClaimOptions fixed = options;
  Assessment made;
  for (int k = 0; k < kThresholds; ++k) {
    fixed.threshold = static_cast<double>(k) / kThresholds;
    made = honestly(table, fixed);
    if (made.passed()) return made;
  }
  made.certificate.claims[0].status = Status::vacuous;
  return made;
}

template <Lapse Forget>
Assessment after(const Table& table, const ClaimOptions& options) {
  Table rows = table;
  ClaimOptions unaware = options;
  Forget(rows, unaware.protocol);
  return honestly(rows, unaware);
}

struct UnsoundTwin {
  std::string_view name;
  /// The name of the request that it spoils.
  std::string_view request;
  Assess procedure;
  std::string_view distribution;
  std::size_t units;
};

constexpr std::array kTwins{
    UnsoundTwin{"recall-over-all-rows", "recall", over_all_rows, "fine-scores", 1000},
    UnsoundTwin{"abstentions-as-right", "abstain-strict", over_all_rows, "fine-scores", 3000},
    UnsoundTwin{"sites-at-full-beta", "by-site", each_at_full_beta, "tied-scores", 3000},
    UnsoundTwin{"auc-pairs-as-draws", "auc", pairs_as_draws, "tied-scores", 300},
    UnsoundTwin{"largest-loss-seen", "loss", largest_loss_seen, "fine-scores", 10},
    UnsoundTwin{"prevalence-ignored", "prevalence", at_sampled_mix, "tied-scores", 300},
    UnsoundTwin{"threshold-on-the-tie", "threshold-specificity", on_the_tie, "tied-scores", 300},
    UnsoundTwin{"threshold-by-scanning", "threshold-precision", by_scanning, "useless-scores",
                2000},
    UnsoundTwin{"groups-row-by-row", "error", after<forget_units>, "large-hard-groups", 30},
    UnsoundTwin{"blocks-row-by-row", "error", after<forget_units>, "blocks", 30},
    UnsoundTwin{"skipping-in-silence", "error", after<forget_skipping>, "partly-labelled", 1000},
};

}  // namespace

std::vector<Subject> assess_subjects(double beta) {
  std::vector<Subject> subjects;
  std::vector<Request> requests = requests_for_any_unit();
  for (const Request& request : requests) {
    subjects.push_back(assessing(concat("assess-groups/", request.name), request,
                                 {"small-hard-groups", "large-hard-groups"}, {10, 30, 100}));
    subjects.push_back(
        assessing(concat("assess-blocks/", request.name), request, {"blocks"}, {10, 30, 100}));
  }
  for (const Request& request : requests_for_rows()) requests.push_back(request);
  for (const Request& request : requests) {
    subjects.push_back(assessing(concat("assess/", request.name), request,
                                 {"fine-scores", "tied-scores"}, {30, 100, 300, 1000}));
  }
  const auto request_named = [&](std::string_view name) {
    return *std::ranges::find(requests, name, &Request::name);
  };
  // Here every threshold that passes is a false certificate.
  subjects.push_back(assessing("assess/threshold-precision-tight",
                               request_named("threshold-precision"), {"useless-scores"}, {2000}));
  for (const std::string_view name : {"error", "auc", "brier", "by-site", "threshold-recall"}) {
    subjects.push_back(assessing(concat("assess-skipping/", name), request_named(name),
                                 {"partly-labelled"}, {100, 300, 1000}));
  }
  for (const UnsoundTwin& twin : kTwins) {
    subjects.push_back(assessing(concat("unsound/assess-", twin.name), request_named(twin.request),
                                 {twin.distribution}, {twin.units}, twin.procedure));
    subjects.back().fails_at_least = twice_beta(beta);
  }
  return subjects;
}

}  // namespace riskcert
