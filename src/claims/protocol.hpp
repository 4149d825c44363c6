// Spelling and checking a protocol.
#pragma once

#include <vector>

#include "core/names.hpp"
#include "core/stored_options.hpp"
#include "riskcert/protocol.hpp"
#include "riskcert/table.hpp"
#include "sampling/pilot.hpp"

namespace riskcert {

inline constexpr Names<Method, 3> kMethodNames{&option::method,
                                               {"scenario", "pick-to-learn", "hold-out"}};
inline std::string_view name_of(Method method) { return kMethodNames(method); }
inline constexpr Names<CompressionBound, 2> kBoundNames{&option::bound,
                                                        {"scenario-compression", "scenario-tuned"}};
inline std::string_view name_of(CompressionBound bound) { return kBoundNames(bound); }

void check_protocol(const Protocol& protocol);

/// Hold-out for a table with groups or blocks, which no compression of rows survives. Refuses
/// another method there.
Method method_for(const Protocol& protocol, const Table& table, Method usual);

/// Refuses a pilot that has taken every row.
void check_certified_rows(const Pilot& pilot);

}  // namespace riskcert
