#include <atomic>
#include <bit>
#include <cfenv>
#include <filesystem>
#include <thread>
#ifdef __SSE2__
#include <xmmintrin.h>
#endif

#include "core/context.hpp"
#include "core/json.hpp"
#include "core/random.hpp"
#include "expect.hpp"
#include "riskcert/files.hpp"
#include "riskcert/matrix.hpp"
#include "riskcert/message.hpp"

namespace riskcert {
namespace {

TEST(Json, EveryDoubleSurvivesARoundTrip) {
  Random random(1);
  std::vector<double> numbers{5e-324, 1.7976931348623157e308, 123456789012345680000.0, -1e15};
  while (numbers.size() < 20000) {
    const auto number = std::bit_cast<double>(random.bits());
    if (std::isfinite(number)) numbers.insert(numbers.end(), {number, random.normal()});
  }
  const json::value read = parse_json(to_text(to_array(numbers)), "text");
  EXPECT_EQ(Field(read, "text").numbers(), numbers);
}

TEST(Json, ErrorsNameThePlace) {
  EXPECT_TRUE(fails_with("m.json, line 2", [] { return parse_json("{\n?}", "m.json"); }));
  EXPECT_TRUE(fails_with("too deep", [] { return parse_json(std::string(9999, '['), "m"); }));
  const json::value document = parse_json(R"({"a": {"b": [1, "x"]}})", "m.json");
  EXPECT_TRUE(fails_with("m.json: a.b[1] must be a number",
                         [&] { return Field(document, "m.json")["a"]["b"].items()[1].number(); }));
}

TEST(Context, RunsEveryNestedTaskOnce) {
  Context context({.threads = 4});
  std::vector<std::atomic<int>> runs(900);
  context.for_each(
      30, [&](std::size_t i) { context.for_each(30, [&](std::size_t j) { ++runs[30 * i + j]; }); });
  for (const std::atomic<int>& count : runs) EXPECT_EQ(count, 1);
}

TEST(Context, RethrowsTheLowestFailure) {
  Context context({.threads = 4});
  EXPECT_TRUE(fails_with("task 7.", [&] {
    context.for_each(99, [](std::size_t i) {
      if (i >= 7) fail("task ", i, ".");
    });
  }));
}

TEST(Context, InterruptReachesEveryThread) {
  Context context({.threads = 3, .should_stop = [] { return true; }});
  const auto endless = [&](std::size_t) {
    for (;; std::this_thread::yield()) context.check_interrupt();
  };
  EXPECT_THROW(context.for_each(3, endless), Interrupted);
}

TEST(Random, PermutationsAreUniform) {
  Random random(2);
  std::vector<int> counts(9);
  for (int trial = 0; trial < 60000; ++trial) {
    const std::vector<std::size_t> order = random.permutation(3);
    ++counts[3 * order[0] + order[1]];
  }
  for (const int cell : {1, 2, 3, 5, 6, 7}) EXPECT_NEAR(counts[cell], 10000, 400);
}

TEST(Matrix, SparseSelectionHidesTheWidthOfOtherRows) {
  const Matrix matrix = Matrix::sparse(100, {0, 1, 2}, {3, 99}, {1, 2});
  EXPECT_EQ(matrix.select(std::vector<std::size_t>{0}).columns(), 4U);
  EXPECT_TRUE(fails_with("rising", [] { return Matrix::sparse(9, {0, 2}, {3, 3}, {1, 2}); }));
}

TEST(Files, WritingFollowsALinkAndLeavesNoDraft) {
  const std::filesystem::path folder = testing::TempDir() + concat("riskcert-files-", getpid());
  std::filesystem::create_directory(folder);
  write_file_atomically(folder / "real", "old");
  std::filesystem::create_symlink(folder / "real", folder / "link");
  write_file_atomically(folder / "link", "new");
  EXPECT_EQ(read_file(folder / "real"), "new");
  EXPECT_TRUE(fails_with("No such file", [&] { write_file_atomically(folder / "a" / "b", ""); }));
  EXPECT_EQ(std::filesystem::remove_all(folder), 3U);
}

TEST(Context, UsesStandardArithmeticAndGivesBackTheCallers) {
  const auto is_standard = [] {
    const volatile double least = std::numeric_limits<double>::min();
    const volatile double half = least / 2;
    return half > 0 && 1 + least == 1;
  };
  std::fenv_t before;
  std::fegetenv(&before);
  std::fesetround(FE_UPWARD);
#ifdef __SSE2__
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
#endif
  std::atomic<int> standard = 0;
  Context({.threads = 3}).for_each(100, [&](std::size_t) { standard += is_standard() ? 1 : 0; });
  EXPECT_EQ(standard, 100);
  EXPECT_FALSE(is_standard());
  std::fesetenv(&before);
}

TEST(Context, LeasesWhatNoOneElseHolds) {
  Context context;
  std::shared_ptr<int> first = context.lease<int>();
  *first = 7;
  EXPECT_NE(context.lease<int>(), first);
  first.reset();
  EXPECT_EQ(*context.lease<double>(), 0);
  EXPECT_EQ(*context.lease<int>(), 7);
}

}  // namespace
}  // namespace riskcert
