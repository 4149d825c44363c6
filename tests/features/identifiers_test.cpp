#include "features/identifiers.hpp"

#include <algorithm>
#include <cmath>

#include <gtest/gtest.h>

#include "core/random.hpp"
#include "features/preprocessor.hpp"

namespace riskcert {
namespace {

Table numbered(const std::vector<double>& cells, const std::string& name = "") {
  return {.cells = Matrix::dense(cells.size(), 1, cells), .columns = {{name}}};
}

std::vector<double> counting(std::size_t rows) {
  const std::vector<std::size_t> indices = first_indices(rows);
  return {indices.begin(), indices.end()};
}

TEST(Identifiers, WholeMeasurementsAreNoneEvenWhenSorted) {
  std::size_t alarms = 0;
  for (std::uint64_t seed = 0; seed < 3000; ++seed) {
    Random random(seed);
    std::vector<double> cells(20 + random.below(300));
    // A uniform spread of about the square of the rows is the hardest to tell from serial numbers.
    const double range = std::pow(static_cast<double>(cells.size()), 0.8 + 1.4 * random.uniform());
    for (double& cell : cells) cell = std::floor(range * random.uniform());
    if (seed % 2 == 0) std::ranges::sort(cells);
    const Table table = numbered(cells, seed % 3 == 0 ? "" : "price");
    alarms += identifiers_in(table).size();
    alarms += is_identifier(table, 0, Pilot::draw(cells.size(), 0.25, seed).rows()) ? 1 : 0;
  }
  EXPECT_LE(alarms, 1U);
}

TEST(Identifiers, ShuffledRowNumbersAreFoundButDatesAreNot) {
  std::vector<double> cells = counting(200);
  Random(0).shuffle(cells);
  const Pilot pilot = Pilot::draw(200, 0.5, 0);
  EXPECT_TRUE(is_identifier(numbered(cells), 0, pilot.rows()));
  EXPECT_FALSE(is_identifier(numbered(cells, "dayOfYear"), 0, pilot.rows()));
  for (std::size_t k = 0; k < cells.size(); ++k) {
    const std::size_t month = 1 + k / 28;
    cells[k] = static_cast<double>(20240001 + 100 * month + k % 28);
  }
  EXPECT_FALSE(is_identifier(numbered(cells), 0, pilot.rows()));
}

TEST(Identifiers, OnlyThePilotDropsAColumnAndOlderRulesKeepIt) {
  const Pilot pilot = Pilot::draw(100, 0.1, 0);
  std::vector<double> cells = counting(100);
  for (const std::size_t i : pilot.certified_rows()) cells[i] = 0.5;
  Table table = numbered(cells, "k");
  EXPECT_EQ(Preprocessor::fit(table, pilot, Scale::none).identifiers(),
            std::vector<std::string>{"k"});
  table.reading_rules = 1;
  EXPECT_TRUE(Preprocessor::fit(table, pilot, Scale::none).identifiers().empty());
}

TEST(Identifiers, ARowNumberPredictsOnlySortedLabels) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    Random random(seed);
    Table table = numbered(counting(60 + 5 * seed));
    std::vector<double> labels(table.cells.rows());
    for (double& label : labels) label = static_cast<double>(random.below(2 + seed % 4));
    table.target = Target{{}, labels};
    EXPECT_EQ(identifier_that_predicts(table), std::nullopt);
    std::ranges::sort(table.target->cells);
    EXPECT_EQ(identifier_that_predicts(table), 0U);
  }
}

}  // namespace
}  // namespace riskcert
