// Files of many blocks, which several threads split.
#include <thread>

#include "core/random.hpp"
#include "scratch.hpp"
#include "table/numerals.hpp"

namespace riskcert {
namespace {

constexpr std::size_t kRows = 45'000;

/// Rows of some 60 bytes in three lines, so that most blocks would end inside a quoted cell.
std::string long_rows(std::size_t first, std::size_t last) {
  std::string text;
  for (std::size_t i = first; i < last; ++i)
    text +=
        concat(i, ",\"a \"\"long\"\" cell\nthat, with its breaks,\nruns on ", i % 7, "\",yes\n");
  return text;
}

TEST(Records, QuotedLinesAreJoinedOnAnyNumberOfThreads) {
  const std::string text = "x,note,y\n" + long_rows(0, kRows);
  for (const std::size_t threads : {1, 4}) {
    const Table table = read_text(text, {}, {.threads = threads});
    ASSERT_EQ(table.cells.rows(), kRows);
    for (std::size_t i = 0; i < kRows; ++i) {
      const std::span<const double> row = table.cells.row(i).values;
      ASSERT_EQ(row[0], static_cast<double>(i));
      ASSERT_EQ(show_cell(row[1], table.columns[1]),
                concat("<a \"long\" cell\nthat, with its breaks,\nruns on ", i % 7, '>'));
      ASSERT_EQ(table.lines[i], 2 + 3 * i);
    }
  }
}

TEST(Records, TheEarliestFaultIsNamedWhicheverStepFindsIt) {
  const std::vector<Case> faults{{"1,2\n", "line 7502: the row has 2 cells"},
                                 {"1,\"a\"b,no\n", "line 7502: a quotation mark is out of place"},
                                 {"1,\xFF,no\n", "line 7502: not UTF-8"}};
  const std::string start = "x,note,y\n" + long_rows(0, 2500);
  for (const Case& first : faults) {
    for (const Case& second : faults) {
      for (const std::size_t gap : {0, 2500}) {
        const std::string text = start + first.text + long_rows(0, gap) + second.text;
        EXPECT_TRUE(
            fails_with(first.expected, [&] { return read_text(text, {}, {.threads = 4}); }));
      }
    }
  }
  expect_errors({{start + "1,\"open\n", "line 7502: a quotation mark is never closed"},
                 {start + "1,\"open\n\xFF\"\n", "line 7503: not UTF-8"}});
}

TEST(Records, PartsComeInOrderOnTheCallingThread) {
  const std::string path = concat(testing::TempDir(), "riskcert-parts-", getpid(), ".csv");
  std::ofstream(path) << "x,note,y\n" << long_rows(0, kRows);
  const std::thread::id caller = std::this_thread::get_id();
  std::size_t rows = 0;
  const auto take = [&](const Table& part) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    EXPECT_EQ(part.cells.row(0).values[0], static_cast<double>(rows));
    rows += part.cells.rows();
  };
  read_in_parts(path, {}, 700, take, {.threads = 4});
  unlink(path.c_str());
  EXPECT_EQ(rows, kRows);
}

TEST(Numerals, APlainNumberIsWhatTheFullSearchFinds) {
  constexpr std::string_view kSymbols = "00112359--..,,e+";
  Random random(0);
  int found = 0;
  for (int trial = 0; trial < 30'000; ++trial) {
    std::string cell(1 + random.below(7), ' ');
    for (char& symbol : cell) symbol = kSymbols[random.below(kSymbols.size())];
    for (const char mark : {'\0', '.', ','}) {
      const double number = plain_number(cell, mark);
      if (!std::isfinite(number)) continue;
      ++found;
      for (const char decimal : {'\0', mark}) {
        const Numeral numeral = parse_numeral(cell, decimal).value_or(Numeral{NAN});
        ASSERT_EQ(concat(number), concat(numeral.value)) << cell;
        ASSERT_TRUE(numeral.mark == 0 || numeral.mark == mark) << cell;
      }
    }
  }
  EXPECT_GT(found, 10'000);
}

}  // namespace
}  // namespace riskcert
