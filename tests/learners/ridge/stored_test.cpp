// Predictors in files, whole and damaged.
#include <cmath>

#include "expect.hpp"
#include "learners/ridge/cases.hpp"

namespace riskcert::ridge {
namespace {

std::vector<Case> stored_cases() {
  return {mixed_case(40), text_case(80), Case(30, 2, 0, noisy_line)};
}

/// Every object's members, and the last item of every array.
void list_places(json::value& value, std::vector<json::value*>& places) {
  places.push_back(&value);
  if (value.is_array() && !value.as_array().empty()) list_places(value.as_array().back(), places);
  if (!value.is_object()) return;
  for (auto& member : value.as_object()) list_places(member.value(), places);
}

std::vector<double> all_of(const Outputs& predictions) {
  std::vector<double> all = predictions.probabilities;
  all.insert(all.end(), predictions.centres.begin(), predictions.centres.end());
  all.insert(all.end(), predictions.spreads.begin(), predictions.spreads.end());
  return all;
}

TEST(Stored, SurvivesARoundTripExactly) {
  Context context;
  for (const Case& data : stored_cases()) {
    const Ensemble made = data.learn().predictor;
    const json::value stored = parse_json(to_text(made.to_json()), "model");
    const Ensemble loaded = Ensemble::from_json({stored, "model"}, data.preprocessor());
    EXPECT_EQ(all_of(data.predict(loaded)), all_of(data.predict(made)));
    EXPECT_EQ(to_text(loaded.to_json()), to_text(stored));
    EXPECT_EQ(loaded.description(), made.description());
    EXPECT_TRUE(loaded.is_same_as(made, context));
  }
}

TEST(Stored, DamageIsRefusedOrNoticedOrHarmless) {
  Context context({.threads = 1});
  for (const Case& data : stored_cases()) {
    const Ensemble made = data.learn({.steps = 1}).predictor;
    const std::vector<double> expected = all_of(data.predict(made));
    json::value stored = made.to_json();
    const auto check = [&] {
      const Ensemble loaded = Ensemble::from_json({stored, "model"}, data.preprocessor());
      const std::vector<double> found = all_of(data.predict(loaded));
      EXPECT_TRUE(std::ranges::all_of(found, [](double x) { return std::isfinite(x); }));
      EXPECT_TRUE(found == expected || !made.is_same_as(loaded, context));
    };
    std::vector<json::value*> places;
    list_places(stored, places);
    std::size_t refused = 0;
    for (json::value* place : places) {
      std::vector<json::value> damages{0, -1e300, 4'000'000'000U, "linear"};
      if (place->is_array() && !place->as_array().empty()) {
        damages = {json::array(),
                   json::array(place->as_array().begin() + 1, place->as_array().end())};
      }
      for (json::value& damage : damages) {
        place->swap(damage);
        if (fails_with("", check)) ++refused;
        place->swap(damage);
      }
    }
    EXPECT_GT(refused, places.size());
  }
}

TEST(Stored, RoundingIsNotADifference) {
  Context context;
  const Ensemble made = mixed_case(40).learn({.steps = 1}).predictor;
  for (const double change : {1e-10, 1e-4}) {
    json::value stored = made.to_json();
    stored.at("members").at(0).at("coefficients").at(0).at(3).as_double() += change;
    EXPECT_EQ(made.is_same_as(Ensemble::from_json({stored, "model"}, made.preprocessor()), context),
              change < 1e-6);
  }
}

}  // namespace
}  // namespace riskcert::ridge
