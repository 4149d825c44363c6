#pragma once

#include "core/json.hpp"
#include "riskcert/bounds.hpp"

namespace riskcert {

/// Each value under its option's name with "_" for "-", and "beta".
json::object inputs_to_json(const bounds::Values& values, double beta);

}  // namespace riskcert
