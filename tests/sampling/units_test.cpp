#include "sampling/units.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <gtest/gtest.h>

#include "core/random.hpp"
#include "expect.hpp"
#include "sampling/split.hpp"
#include "table/cells.hpp"
#include "table/dates.hpp"
#include "table/times.hpp"

namespace riskcert {
namespace {

Table table_with_role(Role role, const std::vector<double>& cells) {
  return {.cells = Matrix::dense(cells.size(), 1, cells),
          .roles = {{role, {{.name = "unit"}, cells}}}};
}

Pilot pilot_of_units(const Table& table, const Protocol& protocol) {
  Context context({.threads = 1});
  return Split::by_values(table, false, protocol, context).draw(0.3);
}

std::optional<double> parse_time(std::string_view text) {
  try {
    return read_dates(std::array{trim(text)}, {}, [](std::size_t) { return ""; }).seconds.at(0);
  } catch (const Error&) {
    return std::nullopt;
  }
}

TEST(Times, AgreeWithKnownUnixTimes) {
  EXPECT_EQ(parse_time("1970-01-01"), 0);
  EXPECT_EQ(parse_time("1969/12/31"), -86400);
  EXPECT_EQ(parse_time("2000-02-29"), 951782400);
  EXPECT_EQ(parse_time("2038-01-19 03:14:08"), 2147483648);
  for (const char* text : {"2001-09-09T01:46:40Z", " 2001-09-09 1:46:40 UTC",
                           "2001-09-09T07:16:40+05:30", "2001-09-08T17:46:40-0800"})
    EXPECT_EQ(parse_time(text), 1e9) << text;
  EXPECT_EQ(parse_time("2001-09-09T01:46:40.5"), 1e9 + 0.5);
  for (const char* text :
       {"9 Sep 2001 1:46:40 AM", "September 8, 2001 12:46:40 PM -1300", "2001-W36-7T01:46:40"})
    EXPECT_EQ(parse_time(text), 1e9) << text;
  EXPECT_EQ(parse_time("2024-01-31T24:00"), parse_time("2024-02-01"));
}

TEST(Times, AmbiguousAndImpossibleDatesAreRefused) {
  for (const char* text :
       {"2024-21", "01/02/2024", "01-02-03", "1900-02-29", "2024-04-31", "2024-13-01", "2024-00-10",
        "2024-01-31T25:00", "2024-01-31 08:60", "2024-01-31 18:30 PM", "2024-01-31x"})
    EXPECT_FALSE(parse_time(text)) << text;
}

TEST(Units, APilotTakesWholeGroupsAndCountsThemAlike) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Random random(seed);
    std::vector<double> groups;
    for (int group = 0; group < 20; ++group)
      groups.resize(groups.size() + 1 + random.below(30), group);
    random.shuffle(groups);
    const Pilot pilot = pilot_of_units(table_with_role(Role::group, groups), {.seed = seed});
    std::set<double> taken;
    for (const std::size_t i : pilot.rows()) taken.insert(groups[i]);
    EXPECT_EQ(taken.size(), 6);
    EXPECT_EQ(pilot.certified_units().size(), 14);
    EXPECT_EQ(pilot.rows().size() + pilot.certified_rows().size(), groups.size());
    for (const std::size_t i : pilot.certified_rows()) EXPECT_FALSE(taken.contains(groups[i]));
  }
}

TEST(Units, APilotTakesTheEarliestBlocksAndTheRowsLeftOver) {
  std::vector<double> times;
  for (const std::size_t t : Random(1).permutation(107)) times.push_back(static_cast<double>(t));
  const Pilot pilot = pilot_of_units(table_with_role(Role::time, times), {.block = 10});
  EXPECT_EQ(pilot.rows().size(), 37);
  for (const std::size_t unit : pilot.certified_units()) {
    double expected = 7 + 10 * static_cast<double>(unit);
    EXPECT_GE(expected, 37);
    for (const std::size_t i : (*pilot.units())[unit]) EXPECT_EQ(times[i], expected++);
  }
}

TEST(Units, WhatFormsNoUnitsIsRefused) {
  const auto refuses = [](std::string_view words, Role role, const std::vector<double>& cells,
                          std::optional<std::size_t> block) {
    EXPECT_TRUE(fails_with(words, [&] {
      return pilot_of_units(table_with_role(role, cells), {.block = block});
    })) << words;
  };
  refuses("row 2", Role::group, {1, std::nan(""), 2}, {});
  refuses("row 3", Role::time, {1, 2, std::nan("")}, 1);
  refuses("needs --time", Role::group, {1, 2, 3}, 1);
  refuses("the same --time", Role::time, {1, 1, 1}, 1);
  refuses("only 3 rows", Role::time, {1, 2, 3}, 4);
}

}  // namespace
}  // namespace riskcert
