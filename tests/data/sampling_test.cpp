// The pilot, and the warnings about how the rows were drawn.
#include <algorithm>
#include <cmath>

#include "core/random.hpp"
#include "core/text.hpp"
#include "data/diagnostics.hpp"
#include "data/pilot.hpp"
#include "expect.hpp"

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

/// Six columns, each an autoregression around its class's mean. The rows are sorted by class.
Table series(std::size_t rows, double memory, std::size_t classes, std::uint64_t seed) {
  Random random(seed);
  std::vector<double> state(6);
  std::vector<double> cells;
  Target target;
  for (std::size_t i = 0; i < rows; ++i) {
    const std::size_t label = i * classes / rows;
    target.cells.push_back(static_cast<double>(label));
    for (double& x : state) {
      x = memory * x + random.normal();
      cells.push_back(i % 997 == 5 ? 1e9 : x + 20 * target.cells.back());
    }
  }
  return {Matrix::dense(rows, 6, cells), {}, target};
}

bool warns_of(std::string_view words, const Table& table, std::size_t repeats = 0) {
  return std::ranges::any_of(texts_of(diagnose(table, repeats)), [&](const std::string& warning) {
    return warning.find(words) != std::string::npos;
  });
}

TEST(Diagnose, TellsATimeSeriesFromSortingByClass) {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    for (const std::size_t rows : {25, 300, 2000}) {
      EXPECT_TRUE(diagnose(series(rows, 0, 1 + seed % 7, seed), 0).empty());
    }
    Table dependent = series(2000, 0.9, 2, seed);
    EXPECT_TRUE(warns_of("neighbouring rows", dependent));
    dependent.cells = dependent.cells.select(Random(seed).permutation(2000));
    EXPECT_FALSE(warns_of("neighbouring rows", dependent));
  }
}

TEST(Diagnose, NoticesASparseTimeSeries) {
  std::vector<std::uint32_t> indices;
  for (std::uint32_t i = 0; i < 500; ++i) indices.push_back(i / 10);
  Table table{Matrix::sparse(50, first_indices(501), indices, std::vector<double>(500, 1))};
  EXPECT_TRUE(warns_of("neighbouring rows", table));
  table.cells = table.cells.select(Random(0).permutation(500));
  EXPECT_FALSE(warns_of("neighbouring rows", table));
}

TEST(Diagnose, CountsRepeats) {
  EXPECT_TRUE(warns_of("40 of 200 rows repeat", series(200, 0, 1, 0), 40));
  EXPECT_FALSE(warns_of("repeat", series(200, 0, 1, 0), 10));
}

TEST(Diagnose, NamesIdentifiersAndDates) {
  Table table{.columns = {{"n"}, {"gameId"}, {"day"}, {"name", true}, {"when", true}, {"paid"}}};
  Random random(0);
  std::vector<double> cells;
  const auto below = [&](std::uint64_t count) { return static_cast<double>(random.below(count)); };
  for (int i = 0; i < 100; ++i) {
    table.columns[3].words.push_back(concat("person ", i));
    const double row = i;
    cells.insert(cells.end(),
                 {row, below(1000000), 20240101 + below(28), row, below(2), below(9999)});
  }
  table.columns[4].words = {"2024-01-31", "1/2/2024 10:00"};
  table.cells = Matrix::dense(100, 6, cells);
  for (const char* name : {"n", "gameId", "day", "name", "when"}) {
    EXPECT_TRUE(warns_of(concat("--ignore ", name), table)) << name;
  }
  table.columns[1].name = "price";
  EXPECT_FALSE(warns_of("price", table));
  EXPECT_FALSE(warns_of("paid", table));
}

}  // namespace
}  // namespace riskcert
