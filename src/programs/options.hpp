#pragma once

#include "claims/protocol.hpp"
#include "riskcert/program.hpp"

namespace riskcert {

namespace programs {
/// The default share of the pilot, for Pick-to-Learn.
inline constexpr double kPickingPilot = 0.2;
}  // namespace programs

template <Either<SolveOptions> Given, class Visit>
void for_each_option(Given& options, const Visit& visit) {
  for_each_option(options.protocol, visit);
  visit(option::penalty, options.penalties);
  visit(option::discard, options.discard);
  visit(option::tolerance, options.tolerance);
  visit(option::box, options.box);
  visit(option::risk, options.risks);
  visit(option::time_limit, options.time_limit);
  visit(option::small_sample, options.is_small_sample);
}

/// `solve`, for a front end that spells options in its own way.
ProgramResult solve(const Program& program, const Table& scenarios, const SolveOptions& options,
                    const Control& control, std::vector<Message>& warnings);

}  // namespace riskcert
