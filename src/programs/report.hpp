#pragma once

#include "core/json.hpp"
#include "riskcert/program.hpp"

namespace riskcert::programs {

/// The line of a scenario in its file or, without a file, its row from 1.
std::size_t line_of(const ProgramResult& result, std::size_t row);

/// Whether several penalties or risks were asked for.
bool is_sweep(const ProgramResult& result);

/// `ProgramResult::json` without its "schema_version".
json::object result_to_json(const ProgramResult& result);

}  // namespace riskcert::programs
