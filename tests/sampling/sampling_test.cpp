#include <algorithm>
#include <cmath>

#include "core/random.hpp"
#include "expect.hpp"
#include "sampling/pilot.hpp"

namespace riskcert {
namespace {

TEST(Pilot, SplitsTheRowsAtTheGivenShare) {
  const Pilot pilot = Pilot::draw(4601, 0.1, 0);
  EXPECT_EQ(pilot.rows().size(), 460U);
  EXPECT_TRUE(std::ranges::is_sorted(pilot.certified_rows()));
  std::vector<std::size_t> all = pilot.rows();
  all.insert(all.end(), pilot.certified_rows().begin(), pilot.certified_rows().end());
  std::ranges::sort(all);
  EXPECT_EQ(all, first_indices(4601));
  EXPECT_TRUE(Pilot::draw(10, 0, 0).rows().empty());
  EXPECT_EQ(Pilot::draw(10, 1e-9, 0).rows().size(), 1U);
  for (const double share : {-0.1, 1.0, std::nan("")}) {
    EXPECT_TRUE(fails_with("--pilot", [&] { return Pilot::draw(10, share, 0); }));
  }
}

TEST(Pilot, EveryOrderedPairIsEquallyLikely) {
  std::vector<double> counts(25);
  for (std::uint64_t seed = 0; seed < 20000; ++seed) {
    const Pilot pilot = Pilot::draw(5, 0.4, seed);
    ++counts[5 * pilot.rows()[0] + pilot.rows()[1]];
  }
  for (std::size_t k = 0; k < counts.size(); ++k) {
    EXPECT_NEAR(counts[k], k % 6 == 0 ? 0 : 1000, 130);  // four standard deviations
  }
}

TEST(Pilot, GrowsAlongOneOrderInLinearTime) {
  std::size_t rows_shown = 0;
  const Pilot whole = Pilot::draw(100000, 1e-5, 3, [&](std::span<const std::size_t> rows) {
    rows_shown += rows.size();
    return false;
  });
  EXPECT_TRUE(whole.certified_rows().empty());
  EXPECT_LT(rows_shown, 600000U);
  const Pilot part = Pilot::draw(100000, 0.001, 3, [](auto rows) { return rows.size() >= 500; });
  EXPECT_NEAR(static_cast<double>(part.rows().size()), 563, 63);
  EXPECT_TRUE(std::equal(part.rows().begin(), part.rows().end(), whole.rows().begin()));
}

}  // namespace
}  // namespace riskcert
