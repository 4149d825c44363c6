#pragma once

#include "doubts/checks.hpp"
#include "expect.hpp"
#include "simulated.hpp"

namespace riskcert {

inline Doubts units_in(const Table& table) {
  return check_unit_columns(observations_of(table, {}));
}

/// What `inspect` saw, or nothing.
inline std::string seen_in(const Table& table, const Outcomes& outcomes = {}) {
  const Doubts doubts = inspect(observations_of(table, outcomes), nullptr);
  return doubts.objection ? doubts.objection->seen : "";
}

inline bool shows(std::string_view words, const Table& table, const Outcomes& outcomes = {}) {
  return seen_in(table, outcomes).find(words) != std::string::npos;
}

}  // namespace riskcert
