#include <algorithm>
#include <set>
#include <type_traits>

#include <gtest/gtest.h>

#include "engine/prepared.hpp"
#include "riskcert/error.hpp"
#include "riskcert/fit.hpp"
#include "riskcert/sample.hpp"

namespace riskcert {
namespace {

static_assert(!std::is_constructible_v<PilotView, Examples>);

TEST(PilotView, ShowsNoCertifiedRowAndNoWordThatOnlyTheyHave) {
  constexpr std::size_t kRows = 40;
  Table table{.columns = {{.name = "row"}, {.name = "word", .is_text = true}},
              .target = Target{{.name = "y"}}};
  std::vector<double> cells;
  for (std::size_t i = 0; i < kRows; ++i) {
    cells.insert(cells.end(), {static_cast<double>(i) + 0.5, static_cast<double>(i)});
    table.columns[1].words.push_back(concat("word ", i));
    table.target->cells.push_back(static_cast<double>(i % 2));
  }
  table.cells = Matrix::dense(kRows, 2, std::move(cells));
  const Pilot pilot = Pilot::draw(kRows, 0.5, 1);
  Context context({.threads = 1});
  const Prepared prepared =
      prepare(table, Job::classify, two_or_more_classes(table, ""), pilot, Scale::none, context);

  const Table shown = prepared.view.cells();
  ASSERT_EQ(shown.cells.rows(), pilot.rows().size());
  EXPECT_EQ(prepared.view.examples().size(), pilot.rows().size());
  std::set<std::string> words;
  for (std::size_t k = 0; k < pilot.rows().size(); ++k) {
    EXPECT_EQ(shown.cells.row(k).values[0], table.cells.row(pilot.rows()[k]).values[0]);
    words.insert(table.columns[1].words[pilot.rows()[k]]);
  }
  EXPECT_EQ(std::set(shown.columns[1].words.begin(), shown.columns[1].words.end()), words);
}

TEST(Gates, ARequirementOrARefutingTestFailsAModelAndItsStoredResult) {
  const Table table = sample("rings", 1000, 1);
  const auto requiring = [&](const std::string& condition) {
    return certify(table,
                   {.claims = {.protocol = {.method = Method::hold_out}, .require = {condition}}});
  };
  EXPECT_FALSE(requiring("error<=0.001").result().passed());
  const Model model = requiring("error<=0.4");
  Table test = sample("rings", 500, 2);
  EXPECT_TRUE(with_test(model, test).result().passed());

  std::ranges::reverse(test.target->cells);
  const Result refuted = with_test(model, test).result();
  EXPECT_FALSE(refuted.passed());
  EXPECT_FALSE(Result::parse(refuted.json()).stands());

  test.target.reset();
  EXPECT_THROW(check_test(table, test, Options{}), Error);
}

}  // namespace
}  // namespace riskcert
