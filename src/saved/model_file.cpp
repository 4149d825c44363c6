// The model file is the JSON result, followed by what predictions and `verify` need.
#include <algorithm>
#include <set>

#include "assess/assess.hpp"
#include "assess/options.hpp"
#include "claims/json.hpp"
#include "core/digest.hpp"
#include "core/files.hpp"
#include "learners/ridge/ridge_predictor.hpp"
#include "learners/svm/svm_predictor.hpp"
#include "saved/saved.hpp"
#include "svm_certify/options.hpp"
#include "table/roles.hpp"

namespace riskcert {
namespace {

constexpr std::string_view kModelFormat = "riskcert-model";

void check_format(const Field& file, const std::string& source) {
  const std::optional<Field> format = file.find("format");
  if (!format || format->value() != json::value(kModelFormat)) {
    fail(source,
         " is not a riskcert model file; fit, certify, select and riskcert.save write those");
  }
  const std::uint64_t version = file["version"].count();
  if (version < 1 || version > kModelVersion) {
    fail(source, " has model format version ", version, ", and this riskcert reads versions 1 to ",
         kModelVersion);
  }
}

/// An assessed model holds the whole file of the model that it was.
void read_base(const Field& file, Model::State& state, const std::string& source);

Model::State read_state(const Field& file, const std::string& source) {
  check_format(file, source);
  Model::State state;
  if (file.find("base")) {
    read_base(file, state, source);
  } else {
    const Field stored = file["predictor"];
    const Field replay = file["replay"];
    state.classes = stored["classes"].texts();
    state.replay = {replay["data_digest"].text(), kSolveStatusNames.parse(replay["status"].text()),
                    replay["rounds"].count(), replay["is_complete"].boolean(),
                    replay.find("steps") ? replay["steps"].count() : 0};
    state.counts_from_one = stored.find("counts_from_one").has_value();
    state.recipe = recipe_in(file);
    if (state.recipe.learner.empty()) file["recipe"].reject("names no learner");
    if (state.recipe.learner == kRidgeLearner) {
      RidgePredictor::load(file, state);
    } else {
      state.options = options_from_json<Options>(file["options"]);
      state.predictor =
          SvmPredictor::load(Preprocessor::from_json(file["preprocessing"]), stored, state);
    }
  }
  state.version = file["version"].count();
  state.certificate = certificate_in(file);
  state.requirements = requirements_in(file);
  state.rule = rule_in(file);
  state.test = test_in(file);
  if (state.version > 1) state.seen = Sketch::from_json(file["seen"]);
  const Rule& rule = state.rule;
  const bool is_classifier = state.predictor->job() == Job::classify;
  if ((rule.threshold &&
       (state.classes.size() != 2 || std::ranges::count(state.classes, rule.positive) == 0)) ||
      ((rule.threshold || rule.sureness) && !is_classifier))
    file.reject("has a threshold or a sureness that does not fit its classes");
  if (rule.half_width && (state.recipe.learner != kRidgeLearner || is_classifier))
    file.reject("has a half-width, which this kind of model does not take");

  const std::set<std::string_view> beyond_result{
      "format", "version", "replay", "seen", "preprocessing", "predictor", "base", "checksum"};
  state.stored_result.clear();
  for (const auto& member : file.value().as_object()) {
    if (!beyond_result.contains(member.key())) state.stored_result[member.key()] = member.value();
  }
  return state;
}

void read_base(const Field& file, Model::State& state, const std::string& source) {
  recipe_in(file);
  state = read_state(file["base"], source);
  state.base = std::make_shared<const Model::State>(state);
  state.options.protocol = options_from_json<ClaimOptions>(file["options"]).protocol;
  state.roles = roles_from_json(file["data"]["columns"]);
}

json::object document_of(const Model::State& state) {
  json::object file{{"format", kModelFormat}, {"version", state.version}};
  const json::object result = result_to_json(state);
  file.insert(result.begin(), result.end());
  if (json::value* solver = file.if_contains("solver"); solver != nullptr && solver->is_object())
    solver->get_object().erase("seconds");  // reruns give the same file
  if (state.version > 1) file["seen"] = state.seen.to_json();
  if (state.base) {
    file["base"] = document_of(*state.base);
    return file;
  }
  const Replay& replay = state.replay;
  file["replay"] = {{"data_digest", replay.data_digest},
                    {"status", kSolveStatusNames(replay.status)},
                    {"rounds", replay.rounds},
                    {"is_complete", replay.is_complete}};
  if (replay.steps > 0) file["replay"].as_object()["steps"] = replay.steps;
  file["preprocessing"] = state.predictor->preprocessor().to_json();
  json::object& predictor = file["predictor"].emplace_object();
  predictor["classes"] = to_array(state.classes);
  if (state.counts_from_one) predictor["counts_from_one"] = true;
  state.predictor->store(predictor);
  return file;
}

}  // namespace

std::string checksum_of(const Model::State& state) { return digest_of_json(document_of(state)); }

std::string Model::serialize() const {
  json::value document(document_of(*state_));
  const std::string checksum = state_->is_edited ? "edited" : digest_of_json(document);
  document.as_object()["checksum"] = checksum;
  return to_text(document) + '\n';
}

Model Model::deserialize(std::string_view text, const std::string& source, Edits edits) {
  json::value document = parse_json(text, source);
  const Field file(document, source);
  State state = read_state(file, source);
  const std::string checksum = file["checksum"].text();
  document.as_object().erase("checksum");
  state.is_edited = checksum != digest_of_json(document);
  if (state.is_edited && edits == Edits::refuse) {
    fail(source, " is damaged or was edited after it was saved: its checksum does not match");
  }
  return model_of(std::move(state));
}

// Most models hold training rows, and all can tell whether a given row was among them.
void Model::save(const std::string& path) const {
  write_file_atomically(path, serialize(), Readers::owner);
}

Model Model::load(const std::string& path, Edits edits) {
  return deserialize(read_file(path), path, edits);
}

}  // namespace riskcert
