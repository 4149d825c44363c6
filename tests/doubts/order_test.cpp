#include <numeric>

#include "doubts/inspecting.hpp"
#include "doubts/patterns.hpp"

namespace riskcert {
namespace {

Table without_columns(std::size_t rows) { return {Matrix::dense(rows, 0, {})}; }

/// Failures whose chance `at(row)` gives.
template <class Chance>
Outcomes failures(std::size_t rows, Random& random, Chance at) {
  std::vector<double> losses(rows);
  for (std::size_t i = 0; i < rows; ++i) losses[i] = random.uniform() < at(i) ? 1 : 0;
  return {{losses}};
}

Outcomes bursts(std::size_t rows, double share, Random& random) {
  bool is_in_burst = false;
  return failures(rows, random, [&](std::size_t i) {
    if (i % 10 == 0) is_in_burst = random.uniform() < share;
    return is_in_burst ? 0.8 : 0;
  });
}

TEST(Patterns, AreFoundByChanceNoMoreOftenThanTheShufflesAllow) {
  constexpr int kTrials = 1500;
  Random random(1);
  // Normal values, heavy tails, and a few rare failures.
  for (const int kind : {0, 1, 2}) {
    int found = 0;
    for (int trial = 0; trial < kTrials; ++trial) {
      Sequence sequence;
      for (std::size_t i = 0; i < 120; ++i) {
        const double x = random.normal();
        sequence.values.push_back(
            kind == 0 ? x : (kind == 1 ? std::exp(3 * x) : std::floor(std::abs(x) / 2.2)));
        if (i == 40) sequence.end_stratum();
      }
      sequence.end_stratum();
      found += find_pattern(sequence, 99) ? 1 : 0;
    }
    EXPECT_LE(found, 27) << kind;  // three deviations above 1%
    EXPECT_GT(found, 0) << kind;
  }
}

TEST(Order, SeesBurstsAndTrendsAtAnyLength) {
  Random random(2);
  for (const std::size_t rows : {600, 20000, 300000}) {
    const Table table = without_columns(rows);
    const auto count = static_cast<double>(rows);
    EXPECT_TRUE(shows("in runs", table, bursts(rows, 100 / count, random))) << rows;
    const double rise = 6 / std::sqrt(count) * 2;
    EXPECT_TRUE(
        shows("get worse", table,
              failures(rows, random,
                       [&](std::size_t i) { return 0.2 + rise * static_cast<double>(i) / count; })))
        << rows;
    EXPECT_EQ(seen_in(table, failures(rows, random, [](std::size_t) { return 0.02; })), "") << rows;
  }
}

TEST(Order, SeesShortMemoryPairsAndInterleavedSeries) {
  Random random(3);
  EXPECT_TRUE(shows("neighbouring", simulated_table(autoregressive_rows(200, 0.4, random))));
  SimulatedRows pairs = normal_rows(400, 3, random);
  for (std::size_t i = 1; i < pairs.size(); i += 2) {
    for (std::size_t j = 0; j < 3; ++j) pairs[i][j] += pairs[i - 1][j];
  }
  EXPECT_TRUE(shows("neighbouring", simulated_table(pairs)));
  const SimulatedRows series = autoregressive_rows(1400, 0.6, random);
  SimulatedRows interleaved;
  for (std::size_t i = 0; i < series.size(); ++i)
    interleaved.push_back(series[i % 14 * 100 + i / 14]);
  EXPECT_TRUE(shows("neighbouring", simulated_table(interleaved)));
}

TEST(Order, SeesASparseSeries) {
  std::vector<std::uint32_t> indices;
  for (std::uint32_t i = 0; i < 500; ++i) indices.push_back(scramble(i / 10) % 7);
  Table table{Matrix::sparse(7, first_indices(501), indices, std::vector<double>(500, 1))};
  EXPECT_TRUE(shows("neighbouring", table));
  table.cells = table.cells.select(Random(0).permutation(500));
  EXPECT_EQ(seen_in(table), "");
}

/// A category, two measurements that go with it, and a class that goes with those.
SimulatedRows related_rows(std::size_t count, Random& random) {
  SimulatedRows rows = normal_rows(count, 3, random);
  for (std::vector<double>& row : rows) {
    row[0] = static_cast<double>(random.below(8));
    row[1] += std::sin(3 * row[0]);
    row[2] += row[1] * row[1];
    row[3] = row[1] + row[3] > 0 ? 1 : 0;
  }
  return rows;
}

Outcomes errors_of(const SimulatedRows& rows) {
  std::vector<double> errors;
  for (const std::vector<double>& row : rows)
    errors.push_back((row[1] > 0) == (row[3] == 1) ? 0 : 1);
  return {{errors}};
}

TEST(Order, IsExplainedBySortingOnAnyColumnsOrOnTheOutcome) {
  Random random(4);
  int alarms = 0;
  for (std::size_t trial = 0; trial < 240; ++trial) {
    SimulatedRows rows = related_rows(100 << trial % 4, random);
    const std::size_t first = random.below(5);
    const std::size_t second = random.below(8);
    const double sign = random.below(2) == 0 ? 1 : -1;
    std::ranges::stable_sort(rows, {}, [&](const std::vector<double>& row) {
      return std::pair(first < 4 ? sign * row[first] : errors_of({row}).measures[0][0],
                       second < 4 ? row[second] : 0);
    });
    alarms += seen_in(with_words_in_first_column(simulated_table(rows), 8), errors_of(rows)).empty()
                  ? 0
                  : 1;
  }
  EXPECT_LE(alarms, 2);
}

TEST(Order, IsExplainedByClassesThatTakeTurnsOrByJoinedSortedFiles) {
  Random random(5);
  for (const std::size_t run : {1, 150}) {
    SimulatedRows rows = normal_rows(900, 4, random);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      rows[i].back() = static_cast<double>(i / run % 3);
      rows[i][0] += 3 * rows[i].back();
    }
    EXPECT_EQ(seen_in(simulated_table(rows)), "") << run;
  }
}

TEST(Order, SortingExcusesOnlyWhatItExplains) {
  Random random(6);
  SimulatedRows series = autoregressive_rows(1000, 0.6, random);
  for (std::vector<double>& row : series) row.back() = static_cast<double>(random.below(2));
  std::ranges::stable_sort(series, {}, [](const std::vector<double>& row) { return row.back(); });
  EXPECT_TRUE(shows("neighbouring", simulated_table(series)));

  SimulatedRows rows = normal_rows(2000, 2, random);
  std::ranges::sort(rows);
  EXPECT_TRUE(shows("in runs", simulated_table(rows), bursts(2000, 0.2, random)));
}

TEST(Order, ATimeOrARowNumberExcusesNothing) {
  Random random(7);
  const Outcomes rising =
      failures(1000, random, [](std::size_t i) { return 4e-4 * static_cast<double>(i); });
  const auto is_withheld = [&](const char* name, double start, double step) {
    SimulatedRows rows = normal_rows(1000, 2, random);
    for (std::vector<double>& row : rows)
      row[0] = start += step * static_cast<double>(1 + random.below(3));
    return shows("get worse", simulated_table(rows, name), rising);
  };
  EXPECT_TRUE(is_withheld("", 0, 1));
  EXPECT_TRUE(is_withheld("", 1.7e9, 600));
  EXPECT_TRUE(is_withheld("time", 0, 0.37));
  EXPECT_TRUE(is_withheld("time_s", 0, 0.37));
  EXPECT_FALSE(is_withheld("dose", 0, 0.37));

  Table table = without_columns(1000);
  Target& stamp = table.unused.emplace_back(Target{{.name = "stamp"}});
  for (std::size_t i = 0; i < 1000; ++i) stamp.cells.push_back(static_cast<double>(i) / 24);
  EXPECT_TRUE(shows("get worse", table, rising));
  stamp.column.name = "lead_time";
  for (double& cell : stamp.cells) cell = std::exp(cell / 10);
  EXPECT_FALSE(shows("get worse", table, rising));
}

TEST(Order, OfMixedGroupsProvesNothingThoughLargeOnesAppearFirst) {
  Random random(8);
  std::vector<double> groups;
  for (std::size_t group = 0; group < 400; ++group)
    groups.insert(groups.end(), group % 2 == 0 ? 1 : 30, static_cast<double>(group));
  random.shuffle(groups);
  Table table = without_columns(groups.size());
  table.roles[Role::group].cells = groups;
  const Outcomes outcomes =
      failures(groups.size(), random, [&](std::size_t i) { return 0.5 * std::fmod(groups[i], 2); });
  const auto units = units_of(table, std::nullopt, std::vector<std::uint64_t>(groups.size()));
  EXPECT_FALSE(inspect(observations_of(table, outcomes), units.get()).objection);
}

}  // namespace
}  // namespace riskcert
