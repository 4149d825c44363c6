// The one comparison of what a file states with what its data give. It reads counts and limits, and
// no sentence. A stored claim may be weaker: another processor may count a row or two fewer, and a
// later riskcert may have a tighter bound.
#pragma once

#include "core/json.hpp"
#include "riskcert/assess.hpp"

namespace riskcert {

/// Equal, but for the last digits in which processors differ.
bool is_alike(const json::value& a, const json::value& b);

/// Throws `Error` unless the stored result's certificate, claims, requirements and rule all follow
/// from what was found. A rule that was chosen on computed scores `may_round` otherwise.
void check_follows(const Result& stored, const Result& found, bool may_round);

}  // namespace riskcert
