// The answer of `monitor`, as text and as JSON.
#include "claims/json.hpp"
#include "claims/layout.hpp"
#include "claims/metrics.hpp"
#include "claims/rounding.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "riskcert/monitor.hpp"

namespace riskcert {
namespace {

/// The claim's limit on the scale of the loss, as `risk` is.
double as_loss(const Claim& claim, double value) {
  return share_at(claim, value) * claim.loss_max.value_or(1);
}

std::string watch_headline(const Watch& watch) {
  Claim promise = watch.average;
  // A little less, or 1 - 0.07 would be rounded down to 92.9%.
  promise.limit = value_at(promise, watch.risk / promise.loss_max.value_or(1) * (1 - 1e-12));
  const std::string promised = concat(metric_title(promise), " is ", limit_words(promise));
  if (!watch.alarm_row)
    return concat("No alarm: the ", count_of(watch.rows, "row"), " so far do not refute that ",
                  promised, ".");
  return concat("Alarm at row ", *watch.alarm_row, ": the rows refute that ", promised,
                ", probably since about row ", watch.since_row.value(), ".");
}

std::string average_words(const Claim& average) {
  if (average.status != Status::ok)
    return concat(samples_words(average, average.samples), " so far give no bound on the average.");
  return concat("With ", confidence(average.beta), " confidence, however often one looks, ",
                scope_words(average), metric_title(average), " has been ", limit_words(average),
                " on average so far.");
}

}  // namespace

std::string Watch::text() const {
  TextRows facts{
      {},
      {"data", concat(count_of(rows, "row"), "; ", samples_words(average, average.samples),
                      " counted", average.unit == Unit::row ? "" : ", each once it is complete")}};
  if (average.estimate)
    facts.push_back(
        {"estimate", concat(average.metric, " ", value_words(average, *average.estimate))});
  facts.push_back({"chance", concat("while the promise is kept, an alarm is ever raised at most ",
                                    percent_up(alpha), " of the time")});
  return concat(harmless(watch_headline(*this)), "\n", harmless(average_words(average)), "\n",
                aligned(facts));
}

std::string Watch::json() const {
  json::object points;
  const auto add = [&](const char* name, auto member) {
    json::array& list = points[name].emplace_array();
    for (const Point& point : history) list.emplace_back(point.*member);
  };
  add("row", &Point::row);
  add("log10_evidence", &Point::evidence);
  add("estimate", &Point::estimate);
  add("upper", &Point::upper);
  return to_document(
      {{"command", "monitor"},
       {"alarm", alarm_row.has_value()},
       {"alarm_row", or_null(alarm_row)},
       {"since_row", or_null(since_row)},
       {"risk", risk},
       {"alpha", alpha},
       {"metric", average.metric},
       {"unit", name_of(average.unit)},
       {"rows", rows},
       {"samples", average.samples},
       {"estimate",
        average.estimate ? json::value(as_loss(average, *average.estimate)) : json::value()},
       {"upper", as_loss(average, average.limit)},
       {"beta", average.beta},
       {"assumptions", to_array(average.assumptions)},
       {"text", json::array{watch_headline(*this), average_words(average)}},
       {"history", std::move(points)},
       {"warnings", to_array(warnings)}});
}

}  // namespace riskcert
