#include "data/split.hpp"

#include <random>

#include "core/digest.hpp"
#include "data/row_digests.hpp"

namespace riskcert {
namespace {

// A sorted file of so few different rows has few possible digests, and so few possible splits.
constexpr std::size_t kHandful = 20;

}  // namespace

void draw_fresh_seed(Protocol& protocol) {
  std::random_device device;
  protocol.seed = std::uniform_int_distribution<std::uint64_t>(0, 1ULL << 53U)(device);
  protocol.is_seed_fresh = true;
}

Split Split::by_values(const Table& table, bool uses_target, const Protocol& protocol,
                       Context& context) {
  const std::vector<std::uint64_t> rows = row_digests(table, uses_target, context);
  Digest digest;
  digest.add(protocol.seed);
  for (const std::uint64_t row : rows) digest.add(row);
  const std::size_t different = count_different(rows, kHandful + 1);
  const bool is_coarse = different <= kHandful && 2 * different <= rows.size();
  return {rows.size(), digest.bits(), is_coarse && !protocol.is_seed_fresh};
}

Pilot Split::draw(double share, const Pilot::IsEnough& is_enough) const {
  Pilot pilot = Pilot::draw(rows_, share, seed_, is_enough);
  pilot.needs_random_order_ = needs_random_order_ && !pilot.rows().empty();
  return pilot;
}

}  // namespace riskcert
