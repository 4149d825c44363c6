// A predictor's part of a model file.
#include <algorithm>
#include <cmath>

#include "learners/ridge/ensemble.hpp"
#include "learners/ridge/fitted.hpp"
#include "learners/ridge/stored.hpp"
#include "table/limits.hpp"
#include "table/matrix_json.hpp"

namespace riskcert::ridge {
namespace {

constexpr std::size_t kMostStoredMembers = 16;
constexpr std::size_t kMostStoredCentres = 20'000;

Matrix centres_from_json(const Field& stored) {
  Matrix centres = matrix_from_json(stored);
  if (centres.rows() == 0 || centres.rows() > kMostStoredCentres)
    stored.reject(concat("must hold from 1 to ", kMostStoredCentres, " rows"));
  return centres;
}

json::value coding_to_json(const Coding& coding) {
  json::object stored{{"classes", coding.classes}, {"means", to_array(coding.means)}};
  if (coding.is_regression()) {
    stored["unit"] = coding.unit;
    stored["low"] = coding.low;
    stored["high"] = coding.high;
  } else {
    stored["present"] = to_array(coding.present);
  }
  return stored;
}

Coding coding_from_json(const Field& stored) {
  Coding coding{.classes = stored["classes"].count()};
  if (coding.classes > kMaxClasses)
    stored["classes"].reject(concat("must be at most ", kMaxClasses));
  if (coding.is_regression()) {
    coding.unit =
        read_number(stored["unit"], std::numeric_limits<double>::denorm_min(), kAnyFinite);
    coding.low = read_number(stored["low"], -kAnyFinite, kAnyFinite);
    coding.high = read_number(stored["high"], coding.low, kAnyFinite);
  } else {
    coding.present = read_ascending(stored["present"], coding.classes);
    if (coding.present.empty()) stored["present"].reject("must hold a class");
  }
  coding.means =
      read_numbers(stored["means"], coding.outputs(), coding.is_regression() ? kAnyFinite : 1);
  return coding;
}

}  // namespace

json::value Ensemble::to_json() const {
  const Fitted& fitted = *fitted_;
  json::array members;
  for (const Member& member : fitted.members) members.push_back(member_to_json(member));
  json::object stored{{"coding", coding_to_json(fitted.coding)},
                      {"trained_rows", fitted.trained_rows},
                      {"estimated_error", fitted.estimated_error}};
  if (fitted.spread) {
    stored["spread"] = {{"mean", fitted.spread->mean},
                        {"residual_quantiles", to_array(fitted.residual_quantiles)},
                        {"member", member_to_json(fitted.spread->member)}};
  } else {
    stored["calibration"] = {{"slope", fitted.calibration.slope},
                             {"offsets", to_array(fitted.calibration.offsets)}};
  }
  stored["members"] = std::move(members);
  stored["centres"] = matrix_to_json(fitted.centres);
  return stored;
}

Ensemble Ensemble::from_json(const Field& stored, Preprocessor preprocessor) {
  Fitted fitted{.preprocessor = std::move(preprocessor),
                .coding = coding_from_json(stored["coding"]),
                .centres = centres_from_json(stored["centres"]),
                .trained_rows = stored["trained_rows"].count(),
                .estimated_error = read_number(stored["estimated_error"], 0, kAnyFinite)};
  const std::size_t centres = fitted.centres.rows();
  if (fitted.trained_rows < centres) stored["trained_rows"].reject("must count the centres");
  for (const Field& member : read_items(stored["members"], kMostStoredMembers)) {
    fitted.members.push_back(member_from_json(member, fitted.coding.outputs(), centres));
  }
  if (fitted.coding.is_regression()) {
    const Field spread = stored["spread"];
    fitted.spread = {member_from_json(spread["member"], 1, centres),
                     read_number(spread["mean"], 1 / kModest, kModest)};
    fitted.residual_quantiles = read_numbers(spread["residual_quantiles"], kResidualQuantiles);
  } else {
    const Field calibration = stored["calibration"];
    fitted.estimated_error = read_number(stored["estimated_error"], 0, 1);
    fitted.calibration = {read_number(calibration["slope"], 0, kModest),
                          read_numbers(calibration["offsets"], fitted.coding.present.size())};
  }
  return Ensemble(std::make_shared<const Fitted>(std::move(fitted)));
}

}  // namespace riskcert::ridge
