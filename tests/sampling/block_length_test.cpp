#include "sampling/block_length.hpp"

#include "expect.hpp"
#include "simulated.hpp"

namespace riskcert {
namespace {

std::size_t block_for(const SimulatedRows& rows) {
  return suggest_block(simulated_table(rows), first_indices(rows.size()));
}

TEST(SuggestedBlock, GrowsWithTheMemoryOfTheSeriesButLeavesTwentyBlocks) {
  Random random(10);
  EXPECT_EQ(block_for(autoregressive_rows(5000, 0, random)), 10U);
  const std::size_t block = block_for(autoregressive_rows(10000, 0.9, random));
  EXPECT_TRUE(block == 50 || block == 100) << block;
  EXPECT_EQ(block_for(autoregressive_rows(4500, 1, random)), 200U);
  EXPECT_EQ(block_for(autoregressive_rows(120, 1, random)), 5U);
}

TEST(SuggestedBlock, FollowsTheGivenRowsAloneAndSeesDriftInTheTarget) {
  Random random(11);
  SimulatedRows rows = normal_rows(4000, 8, random);
  std::vector<std::size_t> order = random.permutation(rows.size());
  order.resize(2000);
  for (std::size_t k = 0; k < order.size(); ++k) {
    rows[order[k]].back() += static_cast<double>(k) / 500;
  }
  EXPECT_EQ(suggest_block(simulated_table(rows), order), 100U);
  EXPECT_EQ(block_for(rows), 10U);
}

}  // namespace
}  // namespace riskcert
