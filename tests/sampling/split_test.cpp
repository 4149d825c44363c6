#include "sampling/split.hpp"

#include <cmath>

#include <gtest/gtest.h>

#include "riskcert/sample.hpp"

namespace riskcert {
namespace {

Pilot pilot_of(const Table& table, const Protocol& protocol = {}) {
  Context context;
  return Split::by_values(table, true, protocol, context).draw(0.5);
}

Table two_columns(const std::vector<double>& pattern, std::vector<Column> columns = {}) {
  std::vector<double> cells;
  for (int i = 0; i < 20; ++i) cells.insert(cells.end(), pattern.begin(), pattern.end());
  return {Matrix::dense(cells.size() / 2, 2, cells), std::move(columns)};
}

TEST(Split, IsTheSameForEverySpellingOfATable) {
  const std::vector<std::size_t> plain = pilot_of(two_columns({0.1, 1, 0, 0})).rows();
  const Column booleans{.is_text = true, .words = {"TRUE", "false"}};
  const Column numerals{.is_text = true, .words = {"0.0", " 1e-1"}};
  EXPECT_EQ(pilot_of(two_columns({1, 0, 0, 1}, {numerals, booleans})).rows(), plain);
  EXPECT_EQ(pilot_of(two_columns({std::nextafter(0.1, 1), 1, -0.0, 0})).rows(), plain);
  std::vector<std::size_t> starts{0};
  std::vector<std::uint32_t> indices;
  std::vector<double> values;
  for (int i = 0; i < 20; ++i) {
    indices.insert(indices.end(), {1, 2});
    values.insert(values.end(), {0.1, 1});
    starts.insert(starts.end(), 2, values.size());
  }
  EXPECT_EQ(pilot_of({Matrix::sparse(9, starts, indices, values)}).rows(), plain);
}

TEST(Split, IsTheSameWhateverTheLabelsAreCalledOrTheTargetIsMeasuredIn) {
  for (const char* distribution : {"rings", "wave"}) {
    const Table table = sample(distribution, 60, 1);
    Table other = table;
    for (double& target : other.target->cells) target = 1e5 * target + 32;
    EXPECT_EQ(pilot_of(other).rows(), pilot_of(table).rows()) << distribution;
  }
}

TEST(Split, ChangesWithAnyCellTheOrderOrTheSeed) {
  const Table table = sample("rings", 60, 1);
  Table relabelled = table;
  relabelled.target->cells.back() *= -1;
  EXPECT_NE(pilot_of(relabelled).rows(), pilot_of(table).rows());
  EXPECT_NE(pilot_of(table, {.seed = 1}).rows(), pilot_of(table).rows());
  EXPECT_NE(pilot_of(two_columns({1, 2, 3, 4})).rows(), pilot_of(two_columns({3, 4, 1, 2})).rows());
  EXPECT_NE(pilot_of(two_columns({1, 2})).rows(), pilot_of(two_columns({2, 1})).rows());
}

// Model files name their pilot by this rule.
TEST(Split, NeverChanges) {
  const std::vector<std::size_t> rows = pilot_of(two_columns({0.1, 1, NAN, 0})).rows();
  EXPECT_EQ(std::vector(rows.begin(), rows.begin() + 4),
            (std::vector<std::size_t>{28, 30, 27, 36}));
}

TEST(Split, AHandfulOfDifferentRowsNeedsRandomOrderOrAFreshSeed) {
  const Table coarse = two_columns({1, 2, 3, 4});
  EXPECT_TRUE(pilot_of(coarse).needs_random_order());
  EXPECT_FALSE(pilot_of(sample("rings", 12, 1)).needs_random_order());
  Protocol first;
  Protocol second;
  draw_fresh_seed(first);
  draw_fresh_seed(second);
  EXPECT_NE(first.seed, second.seed);
  EXPECT_FALSE(pilot_of(coarse, first).needs_random_order());
  EXPECT_EQ(pilot_of(coarse, first).rows(), pilot_of(coarse, {.seed = first.seed}).rows());
}

}  // namespace
}  // namespace riskcert
