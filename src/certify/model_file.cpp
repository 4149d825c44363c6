// The model file is the JSON result, followed by what predictions and `verify` need.
#include <algorithm>
#include <set>

#include "certify/hinge_predictor.hpp"
#include "certify/model_state.hpp"
#include "certify/options.hpp"
#include "claims/json.hpp"
#include "core/digest.hpp"
#include "core/files.hpp"

namespace riskcert {
namespace {

constexpr std::string_view kModelFormat = "riskcert-model";

void check_format(const Field& file, const std::string& source) {
  const std::optional<Field> format = file.find("format");
  if (!format || format->value() != json::value(kModelFormat)) {
    fail(source,
         " is not a riskcert model file; only certify, select and riskcert.save write those");
  }
  const std::uint64_t version = file["version"].count();
  if (version < 1 || version > kModelVersion) {
    fail(source, " has model format version ", version, ", and this riskcert reads versions 1 to ",
         kModelVersion);
  }
}

Model::State read_state(const Field& file) {
  const Field stored = file["predictor"];
  const Field replay = file["replay"];
  Model::State state{
      .version = file["version"].count(),
      .options = options_from_json<Options>(file["options"]),
      .classes = stored["classes"].texts(),
      .certificate = certificate_in(file),
      .replay = {replay["data_digest"].text(), kSolveStatusNames.parse(replay["status"].text()),
                 replay["rounds"].count(), replay["is_complete"].boolean()},
      .counts_from_one = stored.find("counts_from_one").has_value()};
  state.predictor =
      HingePredictor::load(Preprocessor::from_json(file["preprocessing"]), stored, state);
  return state;
}

}  // namespace

std::string Model::serialize() const {
  json::object file{{"format", kModelFormat}, {"version", state_->version}};
  const json::object result = result_to_json(*state_);
  file.insert(result.begin(), result.end());
  if (json::object* solver = file["solver"].if_object())
    solver->erase("seconds");  // reruns give the same file
  file["replay"] = {{"data_digest", state_->replay.data_digest},
                    {"status", kSolveStatusNames(state_->replay.status)},
                    {"rounds", state_->replay.rounds},
                    {"is_complete", state_->replay.is_complete}};
  file["preprocessing"] = state_->predictor->preprocessor().to_json();
  json::object& predictor = file["predictor"].emplace_object();
  predictor["classes"] = to_array(state_->classes);
  if (state_->counts_from_one) predictor["counts_from_one"] = true;
  state_->predictor->store(predictor);
  json::value document(std::move(file));
  const std::string checksum = state_->is_edited ? "edited" : digest_of_json(document);
  document.as_object()["checksum"] = checksum;
  return to_text(document) + '\n';
}

Model Model::deserialize(std::string_view text, const std::string& source, Edits edits) {
  json::value document = parse_json(text, source);
  const Field file(document, source);
  check_format(file, source);
  State state = read_state(file);
  const std::string checksum = file["checksum"].text();
  json::object& members = document.as_object();
  members.erase("checksum");
  state.is_edited = checksum != digest_of_json(document);
  if (state.is_edited && edits == Edits::refuse) {
    fail(source, " is damaged or was edited after it was saved: its checksum does not match");
  }
  const std::set<std::string_view> beyond_report{"format", "version", "replay", "preprocessing",
                                                 "predictor"};
  for (auto& member : members) {
    if (!beyond_report.contains(member.key()))
      state.stored_result[member.key()] = std::move(member.value());
  }
  return model_of(std::move(state));
}

void Model::save(const std::string& path) const { write_file_atomically(path, serialize()); }

Model Model::load(const std::string& path, Edits edits) {
  return deserialize(read_file(path), path, edits);
}

}  // namespace riskcert
