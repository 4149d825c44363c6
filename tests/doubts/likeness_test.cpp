#include "doubts/inspecting.hpp"
#include "table/unit_names.hpp"

namespace riskcert {
namespace {

TEST(UnitColumn, GivesAScopeWithoutANameAsNumbersOrWordsInAnyOrder) {
  Random random(1);
  for (const Clustering& clustering : {
           Clustering{.units = 12, .most_rows = 200, .features = 30, .in_features = 0.6},
           Clustering{.units = 5000, .most_rows = 2, .features = 2, .in_features = 0.6},
           Clustering{.in_features = 0.6},
           Clustering{.in_target = 0.8},
       }) {
    SimulatedRows rows = clustered_rows(clustering, random);
    const Table sorted = simulated_table(rows, "x");
    random.shuffle(rows);
    const Table shuffled = simulated_table(rows, "x");
    for (const Table& table :
         {sorted, shuffled, with_words_in_first_column(shuffled, clustering.units)}) {
      const Doubts doubts = units_in(table);
      EXPECT_FALSE(doubts.objection);
      EXPECT_EQ(doubts.scope.value_or(Scope{}).column, "x");
      EXPECT_EQ(doubts.scope.value_or(Scope{}).values, clustering.units);
    }
  }
}

TEST(UnitColumn, ItsNameDecidesWhatFollows) {
  Random random(2);
  for (const Clustering& weak : {Clustering{.in_features = 0.15}, Clustering{.in_target = 0.15}}) {
    const SimulatedRows rows = clustered_rows(weak, random);
    EXPECT_EQ(units_in(simulated_table(rows, "patient")).objection.value_or(Objection{}).column,
              "patient");
    EXPECT_FALSE(units_in(simulated_table(rows, "x")).scope);
  }
  const SimulatedRows strong = clustered_rows({.in_features = 0.8, .in_target = 0.8}, random);
  EXPECT_FALSE(units_in(simulated_table(strong, "region")).objection);
  EXPECT_TRUE(units_in(simulated_table(strong, "region")).scope);
  const Doubts few = units_in(simulated_table(
      clustered_rows({.units = 3, .most_rows = 300, .in_target = 0.8}, random), "site"));
  EXPECT_FALSE(few.objection);
  EXPECT_TRUE(few.scope);
  int false_alarms = 0;
  for (int trial = 0; trial < 200; ++trial)
    false_alarms +=
        units_in(simulated_table(clustered_rows({}, random), "patient")).objection ? 1 : 0;
  EXPECT_LE(false_alarms, 2);
}

TEST(UnitColumn, TheLastNounOfANameIsItsHint) {
  const auto expect = [](NameHint hint, std::initializer_list<const char*> names) {
    for (const char* name : names) EXPECT_EQ(hint_in_name(name), hint) << name;
  };
  expect(NameHint::unit,
         {"Patient", "subject#", "userid", "orderId", "ID", "device_no", "query", "question_text"});
  expect(NameHint::category, {"sex", "homeRegion2", "country_id", "state code"});
  expect(NameHint::quantity, {"patient_age", "visits_per_user", "lead_time", "T8"});
  expect(NameHint::time, {"time", "created_at", "Arrival Date", "week_no"});
  expect(NameHint::none, {"", "7", "paid", "sessions", "sensor_3"});
}

TEST(UnitColumn, IsNotAMeasurementThatExplainsEverything) {
  Random random(3);
  SimulatedRows rows = normal_rows(1000, 5, random);
  for (std::vector<double>& row : rows) {
    const auto measurement = static_cast<double>(random.below(30));
    for (double& x : row) x += measurement;
    row.front() = measurement;
  }
  EXPECT_FALSE(units_in(simulated_table(rows)).scope);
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
  EXPECT_FALSE(units_in(with_words_in_first_column(simulated_table(rows), 16)).scope);
}

TEST(UnitColumn, IsNotAnAttributeOfTheUnit) {
  Random random(5);
  SimulatedRows rows = clustered_rows({.in_features = 0.7, .in_target = 0.9}, random);
  for (std::vector<double>& row : rows) row.insert(row.begin(), std::fmod(7 * row.front(), 25));
  EXPECT_EQ(units_in(simulated_table(rows)).scope.value_or(Scope{}).column, "column 2");
}

TEST(UnitColumn, MayBeAHeightThatNamesPeople) {
  Random random(18);
  SimulatedRows rows = clustered_rows({.in_target = 0.9}, random);
  EXPECT_TRUE(units_in(simulated_table(rows, "height_cm")).objection);
  for (std::vector<double>& row : rows) row.back() = row.front() + random.normal();
  EXPECT_FALSE(units_in(simulated_table(rows, "height_cm")).objection);
}

TEST(UnitColumn, IsNotAnIdThatAFewRowsShareNorANameOfTheClass) {
  Random random(13);
  SimulatedRows rows = normal_rows(2000, 3, random);
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i][0] = static_cast<double>(i);
  std::copy_n(rows.begin(), 30, rows.rbegin());
  EXPECT_FALSE(units_in(simulated_table(rows, "id")).objection);
  for (std::vector<double>& row : rows)
    row[0] = 100 + (row[3] = static_cast<double>(random.below(12)));
  EXPECT_FALSE(units_in(simulated_table(rows, "speaker_id")).objection);
}

TEST(NearCopies, AreFoundForAnyNoiseAndNumberOfCopies) {
  Random random(6);
  for (const std::size_t copies : {2, 5, 20}) {
    for (const double noise : {1e-6, 0.01, 0.1}) {
      SimulatedRows rows =
          jittered_copies(normal_rows(600 / copies, 12, random), copies, noise, random);
      random.shuffle(rows);
      EXPECT_TRUE(shows("near-copies", simulated_table(rows))) << copies << ' ' << noise;
    }
  }
}

TEST(NearCopies, AreFoundInHalfOfALongTable) {
  Random random(7);
  SimulatedRows rows = jittered_copies(normal_rows(2500, 5, random), 2, 0.001, random);
  for (const std::vector<double>& row : normal_rows(5000, 5, random)) rows.push_back(row);
  random.shuffle(rows);
  EXPECT_TRUE(shows("near-copies", simulated_table(rows)));
}

TEST(NearCopies, FormClumpsOfAnySizeThatTouch) {
  Random random(14);
  for (const std::size_t copies : {5, 20, 200}) {
    SimulatedRows rows =
        jittered_copies(normal_rows(copies == 5 ? 160 : 40, 10, random), copies, 0.35, random);
    random.shuffle(rows);
    EXPECT_TRUE(shows("clumps", simulated_table(rows))) << copies;
  }
}

TEST(NearCopies, FormClumpsBehindColumnsOfNoise) {
  Random random(19);
  for (const std::size_t noisy : {5, 10}) {
    SimulatedRows rows = jittered_copies(normal_rows(40, 6, random), 20, 0.1, random);
    for (std::vector<double>& row : rows) {
      for (std::size_t j = 0; j < noisy; ++j) row.insert(row.begin(), random.normal());
    }
    random.shuffle(rows);
    EXPECT_TRUE(shows("clumps", simulated_table(rows))) << noisy;
  }
}

TEST(NearCopies, FormClumpsInTheItemsOfAQuestionnaire) {
  Random random(21);
  for (const double levels : {2.0, 5.0}) {
    SimulatedRows rows = jittered_copies(normal_rows(40, 20, random), 20, 0.25, random);
    for (std::vector<double>& row : rows) {
      for (std::size_t j = 0; j + 1 < row.size(); ++j)
        row[j] = std::clamp(std::floor(row[j] + levels / 2), 0.0, levels - 1);
    }
    random.shuffle(rows);
    EXPECT_TRUE(shows("copies", simulated_table(rows))) << levels;
  }
}

TEST(NearCopies, AreNotCloseIndependentRowsNorWholeClasses) {
  Random random(8);
  for (const std::size_t features : {1, 2, 3, 8}) {
    const SimulatedRows rows = normal_rows(600, features, random);
    SimulatedRows rounded = rows;
    SimulatedRows clusters = rows;
    SimulatedRows classes = rows;
    SimulatedRows powers = rows;
    const SimulatedRows centres = normal_rows(60, features, random);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const auto cluster = static_cast<double>(random.below(5));
      const std::size_t label = random.below(centres.size());
      for (std::size_t j = 0; j <= features; ++j) {
        rounded[i][j] = std::round(3 * rows[i][j]);
        clusters[i][j] += 20 * cluster;
        classes[i][j] =
            j < features ? centres[label][j] + 0.01 * rows[i][j] : static_cast<double>(label);
        if (j < features) powers[i][j] = std::pow(rows[i][0], j + 1);
      }
    }
    for (const auto& kind : {rows, rounded, clusters, classes, powers})
      EXPECT_EQ(seen_in(simulated_table(kind)), "") << features;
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
  EXPECT_TRUE(shows("near-copies", {.cells = Matrix::sparse(10, starts, indices, values)}));
}

/// 400 rows of class 0, and 30 of class 1.
SimulatedRows with_rare_class(std::size_t features, Random& random) {
  SimulatedRows rows = normal_rows(430, features, random);
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i].back() = i < 30 ? 1 : 0;
  return rows;
}

TEST(Copies, OfOneClassAreFoundEvenInOneColumnOrBesideARowNumber) {
  Random random(15);
  for (const std::size_t features : {1, 2, 20}) {
    SimulatedRows rows = with_rare_class(features, random);
    for (std::size_t k = 0; k < 60; ++k) rows.push_back(rows[random.below(30)]);
    random.shuffle(rows);
    EXPECT_TRUE(shows("oversampling", simulated_table(rows))) << features;
    for (std::size_t i = 0; i < rows.size(); ++i)
      rows[i].insert(rows[i].begin(), static_cast<double>(i));
    EXPECT_TRUE(shows("oversampling", simulated_table(rows))) << features;
  }
}

TEST(Copies, OfOneClassAreFoundInACoarseTable) {
  Random random(20);
  SimulatedRows rows(630, std::vector<double>(7));
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (double& x : rows[i]) x = static_cast<double>(random.below(4));
    rows[i].back() = i < 30 ? 1 : 0;
  }
  random.shuffle(rows);
  EXPECT_EQ(seen_in(simulated_table(rows)), "");
  std::ranges::sort(rows, std::greater(), [](const auto& row) { return row.back(); });
  for (std::size_t k = 0; k < 570; ++k) rows.push_back(rows[random.below(30)]);
  random.shuffle(rows);
  EXPECT_TRUE(shows("oversampling", simulated_table(rows)));
}

TEST(Copies, AreFoundAfterABootstrapDoublingOrSmote) {
  Random random(16);
  for (const std::size_t count : {200, 100000}) {
    const SimulatedRows rows = normal_rows(count, 3, random);
    SimulatedRows resampled;
    for (std::size_t k = 0; k < count; ++k) resampled.push_back(rows[random.below(count)]);
    EXPECT_TRUE(shows("exact copies", simulated_table(resampled))) << count;
    EXPECT_TRUE(shows("exactly 2 times", simulated_table(jittered_copies(rows, 2, 0, random))));
  }
  SimulatedRows rows = with_rare_class(6, random);
  for (std::size_t k = 0; k < 370; ++k) {
    const std::size_t first = random.below(30);
    const std::vector<double> other = rows[(first + 1 + random.below(3)) % 30];
    const double share = random.uniform();
    std::vector<double>& row = rows.emplace_back(std::vector(rows[first]));
    for (std::size_t j = 0; j + 1 < row.size(); ++j) row[j] = std::lerp(row[j], other[j], share);
  }
  random.shuffle(rows);
  EXPECT_TRUE(shows("SMOTE", simulated_table(rows)));
}

TEST(Copies, AreNotTheRepeatsOfDiscreteTables) {
  Random random(17);
  int alarms = 0;
  for (int trial = 0; trial < 300; ++trial) {
    SimulatedRows rows = normal_rows(50 << random.below(6), 1 + random.below(10), random);
    const double levels = 0.3 * static_cast<double>(1 + random.below(10));
    const bool is_skewed = random.below(2) == 0;
    for (std::vector<double>& row : rows) {
      const double shared = random.normal();
      for (double& x : row) x = std::round(levels * (is_skewed ? std::exp(x + shared) / 2 : x));
      row.back() = row.front() + row.back() > levels ? 1 : 0;
    }
    alarms += seen_in(simulated_table(rows)).empty() ? 0 : 1;
  }
  EXPECT_LE(alarms, 3);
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
  EXPECT_EQ(
      units_in(spoil(clustered_rows({.in_features = 0.6}, random))).scope.value_or(Scope{}).values,
      40U);
  EXPECT_TRUE(
      shows("near-copies", spoil(jittered_copies(normal_rows(300, 8, random), 2, 0.01, random))));
  EXPECT_TRUE(shows("neighbouring", spoil(autoregressive_rows(2000, 0.5, random))));
}

TEST(Likeness, FindsNothingInTinyOrEmptyTables) {
  for (const std::size_t rows : {0, 1, 2, 3, 10, 300}) {
    for (const std::size_t columns : {0, 1, 3}) {
      const Table table{.cells = Matrix::dense(rows, columns, std::vector<double>(rows * columns)),
                        .target = Target{.cells = std::vector<double>(rows)}};
      EXPECT_EQ(seen_in(table, {{std::vector<double>(rows, kMissingCell)}}), "");
    }
  }
}

}  // namespace
}  // namespace riskcert
