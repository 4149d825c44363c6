#pragma once

#include <cmath>
#include <string_view>

#include "core/json.hpp"
#include "core/names.hpp"
#include "riskcert/bounds.hpp"

namespace riskcert {

inline constexpr Names<Status, 4> kStatusNames{nullptr,
                                               {"ok", "vacuous", "not-applicable", "withheld"}};

/// {"bound", "status", "upper", "lower"?, "reason"?}; an infinite `upper` is null.
inline json::object to_json(std::string_view name, const Bound& bound) {
  json::object object{{"bound", name}, {"status", name_of(bound.status)}, {"upper", nullptr}};
  if (std::isfinite(bound.upper)) object["upper"] = bound.upper;
  if (bound.lower) object["lower"] = *bound.lower;
  if (!bound.reason.empty()) object["reason"] = bound.reason;
  return object;
}

}  // namespace riskcert
