#include "claims/metrics.hpp"

#include <array>

namespace riskcert {
namespace {

constexpr std::array kMetrics{
    Metric{"error", "this model misclassifies {limit} of new rows", "misclassification"},
    Metric{"outside-tube", "{limit} of new targets fall more than {tolerance} from the prediction"},
    Metric{"outside-interval", "{limit} of new targets fall outside the predicted interval"},
    Metric{"false-alarm", "{limit} of new normal rows raise an alarm"},
    Metric{"violation", "this decision violates {limit} of new scenarios"},
};

}  // namespace

std::span<const Metric> metrics() { return kMetrics; }

Metric metric_named(std::string_view name) {
  for (const Metric& metric : kMetrics) {
    if (!name.empty() && (metric.name == name || metric.event == name)) return metric;
  }
  return {name, R"(the event "{metric}" happens in {limit} of new cases)"};
}

}  // namespace riskcert
