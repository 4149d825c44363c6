#pragma once

#include "riskcert/program.hpp"

namespace riskcert::programs {

/// Sets the details from the other members.
void describe(ProgramResult& result);

}  // namespace riskcert::programs
