// The only code that knows what earlier releases stored.
#pragma once

#include <string>

#include "core/json.hpp"

namespace riskcert {

inline constexpr std::string_view kModelFormat = "riskcert-model";
inline constexpr std::uint64_t kModelVersion = 3;

/// Rewrites a result or a model file of any release as today's. Refuses one from a later release.
void upgrade(json::value& document, const std::string& source);

}  // namespace riskcert
