#include "svm_search/race.hpp"

#include <algorithm>

#include "engine/model_state.hpp"
#include "expect.hpp"
#include "results/details.hpp"
#include "riskcert/sample.hpp"
#include "svm_certify/plan.hpp"
#include "svm_search/method_search.hpp"

namespace riskcert {
namespace {

using Indices = std::vector<std::size_t>;

/// A race towards 16,000 rows, after samples of half of `rows` and of `rows`.
Race race_after(std::size_t rows, const std::vector<std::pair<double, Trial>>& curves) {
  Race race(curves.size(), 16'000);
  std::map<std::size_t, Trial> earlier;
  std::map<std::size_t, Trial> later;
  for (std::size_t k = 0; k < curves.size(); ++k) {
    earlier[k] = {.score = curves[k].first, .seconds = 1};
    later[k] = curves[k].second;
  }
  race.record(rows / 2, earlier);
  race.drop_stragglers();
  EXPECT_EQ(race.survivors().size(), curves.size()) << "one sample shows no trend";
  race.record(rows, later);
  race.drop_stragglers();
  return race;
}

TEST(Race, KeepsThoseWhoCouldStillWinAndNoOthers) {
  const std::vector<std::pair<double, Trial>> curves{
      {0.30, {.score = 0.30}},                   // leads
      {0.36, {.score = 0.36}},                   // stays behind
      {0.40, {.score = 0.36}},                   // gains a tenth with each doubling
      {0.36, {.score = 0.36, .free_share = 1}},  // has yet to learn
      {0.36, {.score = 0.36, .noise = 0.1}},     // may be unlucky
      {0.36, {.reason = "failed"}},
      {0.30, {.score = 0.30}}};
  EXPECT_EQ(race_after(2000, curves).survivors(), (Indices{0, 2, 3, 4, 5, 6}));
  Race late = race_after(8000, curves);
  EXPECT_EQ(late.survivors(), (Indices{0, 5, 6}));
  EXPECT_LT(late.outlook(2), late.outlook(1));
  EXPECT_EQ(late.recall_below(0.31), Indices{});
  EXPECT_EQ(late.recall_below(0.40), (Indices{1, 2, 3}));
  EXPECT_EQ(late.recall_below(kInfinity), Indices{4});
}

TEST(Race, AFewFailuresAreNotFarBehindNone) {
  const Race race = race_after(4000, {{0, {.score = 0, .noise = 1}},
                                      {0.001, {.score = 0.001, .noise = 1}},
                                      {0.1, {.score = 0.1, .noise = 0.1}}});
  EXPECT_EQ(race.survivors(), (Indices{0, 1}));
}

TEST(Race, TimeIsForecastFromHowItGrew) {
  const Race race = race_after(
      4000, {{1, {.score = 1, .seconds = 2}}, {1, {.score = 1, .seconds = 8}}, {1, Trial{}}});
  EXPECT_DOUBLE_EQ(race.seconds(0, 8000, 2).value(), 8);
  EXPECT_DOUBLE_EQ(race.seconds(1, 8000, 2).value(), 64);
  EXPECT_FALSE(race.seconds(2, 8000, 2));
}

/// Just large enough to race. Only the larger gamma follows the rings.
const Table& large_table() {
  static const Table kTable = sample("rings", 3200, 1);
  return kTable;
}

Search racing_grid(Method method = Method::scenario, Criterion criterion = Criterion::certificate) {
  Search search{.methods = {method},
                .scales = {Scale::standard},
                .c = {1, 30, 31},
                .gamma = {1e-3, 1},
                .criterion = criterion};
  if (method != Method::scenario) search.options.claims.protocol.pilot = 0.95;
  search.folds = 2;
  return search;
}

std::vector<Field> listed_candidates(const Model& model) {
  return details_of(model.state().result)["selection"]["candidates"].items();
}

std::ptrdiff_t dropped(const Model& model) {
  return std::ranges::count_if(listed_candidates(model),
                               [](const Field& one) { return one.is_set("dropped"); });
}

std::string choices_of(const Model& model) {
  return to_text(parse_json(model.result().json(), "report").at("selection"));
}

TEST(Racing, FindsTheWinnerOfAnExhaustiveSearchAndPaysForAll) {
  Search search = racing_grid();
  const Model raced = select(large_table(), search);
  search.exhaustive = true;
  const Model whole = select(large_table(), search);
  EXPECT_GE(dropped(raced), 3);
  for (const Field& candidate : listed_candidates(raced))
    EXPECT_NE(candidate.find("upper").has_value(),
              candidate.text_at("skipped").starts_with("fell behind on "));
  for (const Field& candidate : listed_candidates(whole)) EXPECT_TRUE(candidate.find("upper"));
  EXPECT_EQ(raced.certificate().candidates, 6U);
  EXPECT_EQ(raced.certificate().upper, whole.certificate().upper);
  EXPECT_TRUE(verify(raced, large_table()).holds());
}

TEST(Racing, ThreadsPartsAndAGenerousLimitChangeNothing) {
  for (Search search : {racing_grid(), racing_grid(Method::hold_out, Criterion::cv)}) {
    const Model alone = select(large_table(), search, {.threads = 1});
    EXPECT_GT(dropped(alone), 0);
    const auto elsewhere = [&](std::vector<std::string> parts) {
      for (std::string& part : parts) part = evaluate_part(large_table(), search, part);
      return parts;
    };
    EXPECT_EQ(select_in_parts(large_table(), search, elsewhere).serialize(), alone.serialize());
    search.options.time_limit = 1e6;
    EXPECT_EQ(choices_of(select(large_table(), search, {.threads = 3})), choices_of(alone));
  }
}

TEST(Racing, HoldOutDropsCandidatesWithoutReadingACertifiedRow) {
  Context context;
  const Split split = split_for(large_table(), {}, context);
  Table flipped = large_table();
  const Pilot pilot = split.draw(0.95);
  for (const std::size_t i : pilot.certified_rows()) flipped.target->cells[i] *= -1;
  for (const Criterion criterion : {Criterion::cv, Criterion::certificate}) {
    const auto reasons = [&](const Table& table) {
      const std::vector<Path> paths =
          make_paths(table, split, racing_grid(Method::hold_out, criterion), context);
      const Elsewhere nowhere;
      const MethodResult result =
          search_method(paths, Method::hold_out, false, {paths, nowhere, context}, {}, context);
      std::string text;
      for (const Candidate& candidate : result.candidates)
        text += concat(candidate.skipped, candidate.cv_estimate.value_or(0), ";");
      return text;
    };
    const std::string expected = reasons(large_table());
    EXPECT_NE(expected.find("fell behind"), std::string::npos);
    EXPECT_EQ(reasons(flipped), expected);
  }
}

TEST(Racing, WhenTimeIsShortACheapCandidateIsCertified) {
  for (const Criterion criterion : {Criterion::certificate, Criterion::cv}) {
    Search search = racing_grid(Method::scenario, criterion);
    search.options.claims.protocol.pilot = 0.2;
    search.options.time_limit = 1e6;
    // Elsewhere, there is time for the lowest C only.
    const json::value out_of_time = parse_json(
        R"({"support": 0, "reason": "the time limit was reached", "share": 0, "noise": 0,)"
        R"( "free_share": 0, "seconds": 0, "is_cut_short": true})",
        "trial");
    const auto elsewhere = [&](std::vector<std::string> parts) {
      for (std::string& part : parts) {
        json::value trials = parse_json(evaluate_part(large_table(), search, part), "trials");
        for (std::size_t k = 1; k < trials.as_array().size(); ++k) trials.at(k) = out_of_time;
        part = to_text(trials);
      }
      return parts;
    };
    const Model model = select_in_parts(large_table(), search, elsewhere);
    EXPECT_EQ(svm_options_of(model.state()).model.c, 1);
    EXPECT_EQ(svm_options_of(model.state()).model.gamma, 1);
    EXPECT_EQ(model.certificate().candidates, criterion == Criterion::cv ? 1U : 6U);
    EXPECT_LT(model.certificate().upper, 0.4);
    EXPECT_NE(model.result().json().find("the time limit cut the search short"), std::string::npos);
    EXPECT_TRUE(verify(model, large_table()).holds());
  }
}

TEST(Racing, ALimitThatHasPassedStillGivesACertificate) {
  for (const Method method : {Method::scenario, Method::pick_to_learn, Method::hold_out}) {
    for (const Criterion criterion : {Criterion::certificate, Criterion::cv}) {
      Search search = racing_grid(method, criterion);
      search.options.time_limit = 1e-9;
      const Model model = select(large_table(), search);
      EXPECT_EQ(listed_candidates(model).back().text_at("skipped"), kOutOfTime);
      EXPECT_TRUE(verify(model, large_table()).holds());
    }
  }
}

}  // namespace
}  // namespace riskcert
