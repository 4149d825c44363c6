// The one table of what can be claimed.
#pragma once

#include <span>
#include <string_view>

#include "riskcert/claim.hpp"

namespace riskcert {

struct Metric {
  std::string_view name;
  /// The claim, with {limit} for "at most 5%", and {tolerance}.
  std::string_view words;
  /// Its name in `Certificate::event`, if that is another.
  std::string_view event{};
};

std::span<const Metric> metrics();
/// By its name or its event. Any other word is the name of a user's own event.
Metric metric_named(std::string_view name);

}  // namespace riskcert
