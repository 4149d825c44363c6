// LIBSVM, ARFF, gzip, the limits, and published files.
#include <algorithm>
#include <array>

#include <zlib.h>

#include "core/random.hpp"
#include "scratch.hpp"
#include "table/limits.hpp"

namespace riskcert {
namespace {

TEST(Libsvm, ReadsEveryVariant) {
  expect_tables({
      {"# note\n+1 qid:3 7:0.5 0:1 # why\r\n-1\t2147483647:nan\n1\n",
       "0:1 7:0.5 = 1; 2147483647:? = -1; = 1;"},
      {"1\nspam 1:2\nham 2:3\n", "= <1>; 1:2 = <spam>; 2:3 = <ham>;"},
      {"1:2 3:4\n2:1\n", "1:2 3:4; 2:1;"},
      {"1 1:2\n", "1:2;", {.target = "none"}},
      {"t,y\n2024-01-31 12:30,1\n", "<2024-01-31 12:30> = 1;"},
      {"1,2024-01-31 12:30\n2,2024-01-31 12:30\n",
       "1 = <2024-01-31 12:30>; 2 = <2024-01-31 12:30>;"},
  });
  expect_errors({
      {"1 1:2\n1 2:1 2:3\n", "line 2: index 2 is given twice"},
      {"1 1:2\n1 2\n", "line 2: \"2\" is not a LIBSVM"},
      {"1 -1:2\n", "\"-1:2\" is not a LIBSVM"},
      {"1 1:x\n", "line 1, index 1: \"x\" is not a number"},
      {"1 1:\n", "is not a number"},
      {"1 1:inf\n", "is infinite"},
      {"1 2147483648:1\n", "limit of 2147483647"},
      {"1 99999999999999999999999:1\n", "limit of 2147483647"},
      {"1,2 1:1\n", "several labels"},
      {"1 1:2\n", "--ignore does not apply", {.ignore = {"1"}}},
  });
}

TEST(Arff, ReadsDenseAndSparseRows) {
  const std::string head =
      "% note\n@RELATION r\n@attribute 'a b' REAL\n@attribute s string\n"
      "@attribute y{no, 'it\\'s'}\n@data\n";
  const std::string rows = "1.5, 'x, y', no % why\n?,two words,\"it's\"\n{0 2, 1 z}\n{}\n";
  expect_tables(
      {{head + rows, "1.5 <x, y> = <no>; ? <two words> = <it's>; 2 <z> = <no>; 0 ? = <no>;"}});
  EXPECT_EQ(read_text(head + rows).columns[0].name, "a b");
  expect_errors({
      {head + "1,x\n", "line 7: the row has 2 values"},
      {head + "1,x,no,{2}\n", "line 7: the row has more"},
      {head + "one,x,no\n", "line 7, column \"a b\""},
      {head + "1,x,No\n", "line 7: \"No\" is not a declared value"},
      {head + "1,'x,no\n", "never closed"},
      {head + "{3 1}\n", "index from 0 to 2"},
      {head + "{0 1\n", "line 7"},
      {"@relation r\n@attribute a relational\n", "line 2: the attribute type"},
      {"@relation r\n@attribute a real\n", "no @data"},
      {"@relation r\n@data\n1\n", "no feature column"},
  });
}

std::string gzipped(std::string text) {
  z_stream stream{};
  deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&stream, text.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(text.data());
  stream.avail_in = static_cast<uInt>(text.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

TEST(Gzip, IsReadWholeOrRefused) {
  const std::string packed = gzipped("a,y\n1,0\n");
  expect_tables({{packed + gzipped("2,1\n"), "1 = 0; 2 = 1;"}});
  const std::string padding(100'000, '\0');
  expect_tables({{packed + padding + gzipped("2,1\n") + padding, "1 = 0; 2 = 1;"}});
  for (std::size_t size = 2; size < packed.size(); ++size) {
    expect_errors({{packed.substr(0, size), "cut short"}});
  }
  std::string damaged = packed;
  ++damaged[damaged.size() - 6];
  expect_errors({{damaged, "damaged"}, {packed + "2,1\n", "damaged"}});
}

TEST(OtherFormats, AreNamed) {
  expect_errors({
      {"PAR1\x15\x04", "is a Parquet file"},
      {gzipped("PAR1\x15\x04"), "is a Parquet file"},
      {"PK\x03\x04\xFFxl/workbook.xml", "is an Excel workbook (xlsx)"},
      {"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1", "Excel workbook (xls)"},
      {"PK\x03\x04\xFFzipped.csv", "is a ZIP archive"},
  });
  expect_tables({{"PAR1,PAR2\n1,0\n", "1 = 0;"}});
}

TEST(Numbers, TooSmallForADoubleAreZero) {
  const std::string zeros(400, '0');
  expect_tables({
      {"a,y\n1e-400,0\n-1E-99999,0\n0." + zeros + "1,0\n", "0 = 0; 0 = 0; 0 = 0;"},
      {"a;y\n1,5e-400;0\n", "0 = 0;"},
      {"1 1:1e-400\n", "1:0 = 1;"},
  });
  expect_errors(
      {{"a,y\n1,0\n2,0\n1e400,0\n", "line 4"}, {"a,y\n1,0\n2,0\n1" + zeros + "e-1,0\n", "line 4"}});
}

TEST(Limits, AreRefusedByName) {
  const std::string megabyte(std::size_t{1} << 20U, '1');
  expect_errors({
      {repeated(gzipped(megabyte), 100), "times its compressed size"},
      {repeated(megabyte, 65), "line 1: over the limit of 64 MiB"},
      {repeated("1,", kMaxColumns + 1), "limit of 250000 columns"},
  });
  EXPECT_EQ(read_text(repeated("1,", kMaxColumns - 1) + "1").cells.columns(), kMaxColumns - 1);
}

TEST(Input, MayBeStandardInputAndCanBeInterrupted) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  const int saved = dup(STDIN_FILENO);
  dup2(ends[0], STDIN_FILENO);
  EXPECT_THROW(read_table("-", {}, {.should_stop = [] { return true; }}), Interrupted);
  EXPECT_EQ(write(ends[1], "a,y\n1,0\n", 8), 8);
  close(ends[1]);
  EXPECT_EQ(show(read_table("-", {})), "1 = 0;");
  dup2(saved, STDIN_FILENO);
  close(saved);
  close(ends[0]);
}

TEST(Input, ThatCannotBeReadIsNamed) {
  EXPECT_TRUE(fails_with("cannot read absent.csv", [] { return read_table("absent.csv", {}); }));
  EXPECT_TRUE(fails_with("directory", [] { return read_table(RISKCERT_SOURCE_DIR, {}); }));
}

class PublishedFiles : public testing::Test {
 protected:
  static constexpr std::string_view kFolder = RISKCERT_SOURCE_DIR "/../shared/data/";

  void SetUp() override {
    if (!std::filesystem::exists(kFolder)) GTEST_SKIP() << "../shared/data is absent";
  }
  static Table read(std::string_view name) { return read_table(concat(kFolder, name), {}); }
  static std::string features(std::string_view name) {
    Table table = read(name);
    table.target.reset();
    return show(table);
  }
};

TEST_F(PublishedFiles, MatchTheirCleanCopies) {
  EXPECT_TRUE(features("originals/data_banknote_authentication.txt") ==
              features("banknote.csv.gz"));
  EXPECT_TRUE(features("originals/ionosphere.arff") == features("ionosphere.csv.gz"));
  EXPECT_TRUE(features("originals/ionosphere.data") == features("ionosphere.csv.gz"));
  EXPECT_TRUE(features("originals/spambase.arff") == features("spambase.csv.gz"));
  EXPECT_TRUE(features("originals/winequality-white.csv") == features("winequality_white.csv.gz"));
  const Table abalone = read("originals/abalone.data");
  EXPECT_EQ(abalone.columns[0].words, (std::vector<std::string>{"M", "F", "I"}));
  EXPECT_EQ(abalone.target->cells, read("abalone_rings.csv.gz").target->cells);
  EXPECT_EQ(read("a9a_test.libsvm.gz").cells.rows(), 16281U);
}

}  // namespace
}  // namespace riskcert
