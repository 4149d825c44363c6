// Which scenarios to give up, many at a time and without trial solves.
//
// Let a constraint's residual have spread s over the scenarios, and let n of them violate it. In a
// roughly exponential tail, giving up one more makes s / n of room, and saves that times the
// constraint's price. The savings are level, as at the best choice, when n is in proportion to
// price times spread. So each binding scenario earns credit at that rate, and the richest goes.
// Neither units nor ties mislead this, and both can stall a choice by the next step's saving.
#pragma once

#include <map>

#include "programs/run.hpp"

namespace riskcert::programs {

class Discarder {
 public:
  /// Discards about `count` scenarios of the run's list, and at most `most`. False if none is in
  /// the way. It reads only the pilot and the picks.
  bool discard(Run& run, std::size_t count, std::size_t most);

 private:
  /// By place in the list.
  std::map<std::size_t, double> credits_;
};

/// Whether discards would make the decision wander, and one penalty can serve instead. It wanders
/// if many scenarios hold each constraint, or there are integers. A penalty needs constraints of
/// like spread, since it prices them all in their own units, and no outliers, which would dominate
/// it.
bool suits_a_penalty(Run& run);

}  // namespace riskcert::programs
