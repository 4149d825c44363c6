// Simulated tables whose units, copies and memory are known.
#include "data/likeness.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/random.hpp"
#include "core/text.hpp"
#include "data/unit_names.hpp"
#include "expect.hpp"

namespace riskcert {
namespace {

using SimulatedRows = std::vector<std::vector<double>>;

constexpr double kMissingCell = std::numeric_limits<double>::quiet_NaN();

/// The last number in each row is its target. Only the first column has a name.
Table simulated_table(const SimulatedRows& rows, const std::string& first_name = "") {
  Table table{.target = Target{}};
  std::vector<double> cells;
  for (const std::vector<double>& row : rows) {
    cells.insert(cells.end(), row.begin(), row.end() - 1);
    table.target->cells.push_back(row.back());
  }
  table.columns.resize(rows.front().size() - 1);
  table.columns.front().name = first_name;
  table.cells = Matrix::dense(rows.size(), table.columns.size(), std::move(cells));
  return table;
}

Table with_words_in_first_column(Table table, std::size_t words) {
  table.columns.front().is_text = true;
  for (std::size_t k = 0; k < words; ++k) table.columns.front().words.push_back(concat("P", k));
  return table;
}

SimulatedRows normal_rows(std::size_t count, std::size_t features, Random& random) {
  SimulatedRows rows(count, std::vector<double>(features + 1));
  for (auto& row : rows) std::generate(row.begin(), row.end(), [&] { return random.normal(); });
  return rows;
}

struct Clustering {
  std::size_t units = 40;
  std::size_t most_rows = 30;
  std::size_t features = 6;
  /// Intraclass correlations.
  double in_features = 0;
  double in_target = 0;
};

/// Sorted by unit, whose number is the first column.
SimulatedRows clustered_rows(const Clustering& clustering, Random& random) {
  SimulatedRows rows;
  double unit = 0;
  for (const auto& effects : normal_rows(clustering.units, clustering.features, random)) {
    const std::size_t size = 2 + random.below(clustering.most_rows - 1);
    for (std::vector<double>& row : normal_rows(size, clustering.features, random)) {
      for (std::size_t j = 0; j < row.size(); ++j) {
        const double share = j + 1 < row.size() ? clustering.in_features : clustering.in_target;
        row[j] = std::sqrt(share) * effects[j] + std::sqrt(1 - share) * row[j];
      }
      row.insert(row.begin(), unit);
      rows.push_back(row);
    }
    ++unit;
  }
  return rows;
}

SimulatedRows jittered_copies(const SimulatedRows& rows, std::size_t copies, double noise,
                              Random& random) {
  SimulatedRows jittered;
  for (std::size_t k = 0; k < copies; ++k)
    jittered.insert(jittered.end(), rows.begin(), rows.end());
  for (std::vector<double>& row : jittered) {
    for (double& x : row) x += noise * random.normal();
  }
  return jittered;
}

/// Each column keeps the given share of its last value.
SimulatedRows autoregressive_rows(std::size_t count, double memory, Random& random) {
  SimulatedRows rows = normal_rows(count, 3, random);
  for (std::size_t i = 1; i < count; ++i) {
    for (std::size_t j = 0; j < rows[i].size(); ++j) rows[i][j] += memory * rows[i - 1][j];
  }
  return rows;
}

std::size_t block_for(const SimulatedRows& rows) {
  return suggest_block(simulated_table(rows), first_indices(rows.size()));
}

TEST(UnitColumn, IsFoundWithoutANameAsNumbersOrWordsInAnyOrder) {
  Random random(1);
  for (const Clustering& clustering : {
           Clustering{.units = 12, .most_rows = 200, .features = 30, .in_features = 0.6},
           Clustering{.units = 5000, .most_rows = 2, .features = 2, .in_features = 0.6},
           Clustering{.in_features = 0.6},
           Clustering{.in_target = 0.8},
       }) {
    SimulatedRows rows = clustered_rows(clustering, random);
    const Table sorted = simulated_table(rows);
    random.shuffle(rows);
    const Table shuffled = simulated_table(rows);
    for (const Table& table :
         {sorted, shuffled, with_words_in_first_column(shuffled, clustering.units)}) {
      const std::optional<SuspectedUnit> unit = find_unit_column(table);
      ASSERT_TRUE(unit) << clustering.units;
      EXPECT_EQ(unit->column, 0U);
      EXPECT_EQ(unit->values, clustering.units);
      EXPECT_TRUE(unit->counted_every_row);
      EXPECT_EQ(unit->is_in_target, clustering.in_target > 0);
      EXPECT_NEAR(unit->variance_share, clustering.in_features + clustering.in_target, 0.15);
    }
  }
}

TEST(UnitColumn, ItsNameDecidesHowMuchEvidenceIsNeeded) {
  Random random(2);
  const SimulatedRows weak = clustered_rows({.in_features = 0.15}, random);
  EXPECT_TRUE(find_unit_column(simulated_table(weak, "patient")));
  EXPECT_FALSE(find_unit_column(simulated_table(weak, "x")));
  const SimulatedRows strong = clustered_rows({.in_features = 0.8, .in_target = 0.8}, random);
  EXPECT_FALSE(find_unit_column(simulated_table(strong, "region")));
  int false_alarms = 0;
  for (int trial = 0; trial < 100; ++trial) {
    if (find_unit_column(simulated_table(clustered_rows({}, random), "patient"))) ++false_alarms;
  }
  EXPECT_LE(false_alarms, 2);
}

TEST(UnitColumn, TheLastNounOfANameIsItsHint) {
  for (const auto* name : {"Patient", "subject#", "userid", "orderId", "ID", "device_no"}) {
    EXPECT_EQ(hint_in_name(name), NameHint::unit) << name;
  }
  for (const auto* name : {"sex", "patient_age", "homeRegion2", "country_id", "state code"}) {
    EXPECT_EQ(hint_in_name(name), NameHint::category) << name;
  }
  for (const auto* name : {"", "7", "paid", "sessions", "visits_per_user"}) {
    EXPECT_EQ(hint_in_name(name), NameHint::none) << name;
  }
}

TEST(UnitColumn, IsNotAMeasurementThatExplainsEverything) {
  Random random(3);
  SimulatedRows rows = normal_rows(1000, 5, random);
  for (std::vector<double>& row : rows) {
    const auto measurement = static_cast<double>(random.below(30));
    for (double& x : row) x += measurement;
    row.front() = measurement;
  }
  EXPECT_FALSE(find_unit_column(simulated_table(rows)));
}

TEST(UnitColumn, IsNotACategoryWithASecondCodeAndOneCloseRelative) {
  Random random(4);
  const std::vector<std::size_t> second_code = random.permutation(16);
  SimulatedRows rows = normal_rows(1000, 4, random);
  for (std::vector<double>& row : rows) {
    const std::size_t category = random.below(16);
    row[0] = static_cast<double>(category);
    row[1] = static_cast<double>(second_code[category]);
    row[2] += row[1];
  }
  EXPECT_FALSE(find_unit_column(with_words_in_first_column(simulated_table(rows), 16)));
}

TEST(UnitColumn, IsNotAnAttributeOfTheUnit) {
  Random random(5);
  SimulatedRows rows = clustered_rows({.in_features = 0.7, .in_target = 0.9}, random);
  for (std::vector<double>& row : rows) row.insert(row.begin(), std::fmod(7 * row.front(), 25));
  EXPECT_EQ(find_unit_column(simulated_table(rows)).value().column, 1U);
}

TEST(NearCopies, AreFoundForAnyNoiseAndNumberOfCopies) {
  Random random(6);
  for (const std::size_t copies : {2, 5, 20}) {
    for (const double noise : {1e-6, 0.01, 0.1}) {
      const auto rows =
          jittered_copies(normal_rows(600 / copies, 12, random), copies, noise, random);
      EXPECT_GT(near_copy_share(simulated_table(rows)).value_or(0), 0.9) << copies << ' ' << noise;
    }
  }
}

TEST(NearCopies, TheirShareIsEstimatedInALongTable) {
  Random random(7);
  SimulatedRows rows = jittered_copies(normal_rows(2500, 5, random), 2, 0.001, random);
  for (const std::vector<double>& row : normal_rows(5000, 5, random)) rows.push_back(row);
  random.shuffle(rows);
  EXPECT_NEAR(near_copy_share(simulated_table(rows)).value_or(0), 0.5, 0.2);
}

TEST(NearCopies, AreNotExactRepeatsNorCloseIndependentRows) {
  Random random(8);
  for (const std::size_t features : {1, 2, 3, 8}) {
    const SimulatedRows rows = normal_rows(600, features, random);
    SimulatedRows rounded = rows;
    SimulatedRows clusters = rows;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      for (double& x : rounded[i]) x = std::round(3 * x);
      for (double& x : clusters[i]) x += 20 * static_cast<double>(i % 5);
    }
    for (const auto& kind : {rows, rounded, clusters, jittered_copies(rows, 2, 0, random)}) {
      EXPECT_FALSE(near_copy_share(simulated_table(kind))) << features;
    }
  }
}

TEST(NearCopies, AreFoundInASparseTable) {
  Random random(9);
  std::vector<std::size_t> starts{0};
  std::vector<std::uint32_t> indices;
  std::vector<double> values;
  for (const auto& row : jittered_copies(normal_rows(100, 3, random), 2, 0.001, random)) {
    indices.insert(indices.end(), {1, 4, 5, 8});
    values.insert(values.end(), row.begin(), row.end());
    starts.push_back(values.size());
  }
  EXPECT_TRUE(near_copy_share({.cells = Matrix::sparse(10, starts, indices, values)}));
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

TEST(Likeness, SurvivesUnitsOutliersMissingCellsAndConstants) {
  Random random(12);
  const auto spoil = [&](SimulatedRows rows) {
    for (std::vector<double>& row : rows) {
      row[1] = 1e9 * row[1] + 1e12;
      row[2] *= 1e-9;
      if (random.below(100) == 0) row[random.below(row.size())] = kMissingCell;
      if (random.below(100) == 0) row[1 + random.below(row.size() - 1)] = 1e300;
      row.insert(row.begin() + 1, {7, kMissingCell});
    }
    Table table = simulated_table(rows);
    table.target.reset();
    return table;
  };
  EXPECT_EQ(find_unit_column(spoil(clustered_rows({.in_features = 0.6}, random))).value().values,
            40U);
  EXPECT_TRUE(
      near_copy_share(spoil(jittered_copies(normal_rows(300, 8, random), 2, 0.01, random))));
  EXPECT_EQ(suggest_block(spoil(autoregressive_rows(2000, 1, random)), first_indices(2000)), 100U);
}

TEST(Likeness, FindsNothingInTinyOrEmptyTables) {
  for (const std::size_t rows : {0, 1, 2, 3, 300}) {
    for (const std::size_t columns : {0, 1, 3}) {
      const Table table{.cells = Matrix::dense(rows, columns, std::vector<double>(rows * columns)),
                        .target = Target{.cells = std::vector<double>(rows)}};
      EXPECT_FALSE(find_unit_column(table));
      EXPECT_FALSE(near_copy_share(table));
      EXPECT_EQ(suggest_block(table, first_indices(rows)), rows == 300 ? 10U : 1U);
    }
  }
}

}  // namespace
}  // namespace riskcert
