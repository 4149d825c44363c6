#include <cmath>
#include <fstream>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "riskcert/bounds.hpp"

namespace riskcert::bounds {
namespace {

/// A line of a table of values from high-precision arithmetic.
struct Reference {
  std::string line;
  std::string name;
  Values values;
  double beta = 0;
  std::optional<long double> lower;
  long double upper = 0;
};

std::vector<std::string> cells_of(const std::string& line) {
  std::vector<std::string> cells;
  std::istringstream stream(line);
  for (std::string cell; std::getline(stream, cell, ',');) cells.push_back(cell);
  return cells;
}

std::vector<Reference> read_references(const std::string& file) {
  std::ifstream stream(RISKCERT_SOURCE_DIR "/tests/bounds/" + file);
  std::string line;
  std::getline(stream, line);
  const std::vector<std::string> header = cells_of(line);
  std::vector<Reference> references;
  while (std::getline(stream, line)) {
    const std::vector<std::string> cells = cells_of(line);
    Reference& row = references.emplace_back();
    row.line = line;
    row.name = cells.front();
    row.upper = std::stold(cells.back());
    if (!cells[cells.size() - 2].empty()) row.lower = std::stold(cells[cells.size() - 2]);
    for (std::size_t i = 1; i + 2 < cells.size(); ++i) {
      if (!cells[i].empty()) row.values[header[i]] = std::stod(cells[i]);
    }
    row.beta = row.values.extract("beta").mapped();
  }
  return references;
}

/// `outward` is how far a value lies on the safe side of `exact`, which has `precision`.
void expect_close_and_outward(long double outward, long double exact, long double precision) {
  EXPECT_GE(outward, -precision * exact);
  const long double scale = exact < 1 ? std::min(exact, 1 - exact) : exact;
  EXPECT_LE(outward, 1e-10 * scale + (precision + 0x1p-51) * exact);
}

void expect_match(const Reference& row, long double precision) {
  SCOPED_TRACE(row.line);
  const Bound bound = evaluate(row.name, row.values, row.beta);
  if (std::isinf(row.upper)) {
    EXPECT_TRUE(std::isinf(bound.upper));
    EXPECT_EQ(bound.status, Status::vacuous);
    return;
  }
  expect_close_and_outward(bound.upper - row.upper, row.upper, precision);
  ASSERT_EQ(bound.lower.has_value(), row.lower.has_value());
  if (row.lower) expect_close_and_outward(*row.lower - *bound.lower, *row.lower, precision);
  const double ceiling = row.values.contains("loss-max") ? row.values.at("loss-max") : 1;
  EXPECT_EQ(bound.status, bound.upper == ceiling ? Status::vacuous : Status::ok);
}

TEST(Reference, EveryBoundMatchesItsDefiningSum) {
  std::set<std::string> names;
  for (const Reference& row : read_references("reference.csv")) {
    expect_match(row, 5e-15);
    names.insert(row.name);
  }
  for (const Description& bound : table())
    EXPECT_NE(names.contains(std::string(bound.name)), bound.reads_losses) << bound.name;
}

TEST(Reference, BoundedMeanIsNeverBelowExactArithmeticAndWithinAHundredMillionth) {
  const std::vector<Reference> references = read_references("means.csv");
  ASSERT_FALSE(references.empty());
  for (const Reference& row : references) {
    std::vector<double> losses;
    for (int i = 1; i <= static_cast<int>(row.values.at("samples")); ++i)
      losses.push_back(std::pow(5003 * i % 8191 / 8192.0, row.values.at("power")));
    const long double outward = bounded_mean(losses, row.beta).upper - row.upper;
    EXPECT_GE(outward, 0) << row.line;
    EXPECT_LE(outward, 1e-8) << row.line;
  }
}

TEST(Reference, RootsStayRightAtExtremeInputs) {
  const std::vector<Reference> references = read_references("extremes.csv");
  ASSERT_FALSE(references.empty());
  for (const Reference& row : references)
    expect_match(row, std::numeric_limits<long double>::epsilon());
}

TEST(Reference, BinomialCoefficientsKeepTheirDigitsAtABillionRows) {
  // ln C(m, 2) needs no factorials.
  const long double m = 1e9;
  const long double exact = std::log(m * (m - 1) / 2 * m / 1e-30L) / (m - 2);
  expect_close_and_outward(compression_realizable(1e9, 2, 1e-30).upper - exact, exact, 0);
}

}  // namespace
}  // namespace riskcert::bounds
