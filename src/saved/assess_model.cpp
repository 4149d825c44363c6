#include <algorithm>

#include "assess/assess.hpp"
#include "core/digest.hpp"
#include "core/row_hash.hpp"
#include "saved/earlier_use.hpp"
#include "saved/saved.hpp"
#include "table/cells.hpp"
#include "table/roles.hpp"

namespace riskcert {

void check_same_units(const Model::State& state, const Table& table,
                      std::optional<std::size_t> block) {
  const Claim& claim = state.certificate.claims.front();
  if (claim.unit == Unit::row || table.roles.contains(Role::group) || block) return;
  fail("this model was certified for a new ", claim.unit_name, ", so these rows need ",
       state.options.protocol.block ? Message(option::time, " and ", option::block)
                                    : Message(option::group),
       " too");
}

bool is_new(const Rule& rule, const Model::State& state) {
  const double own = state.rule.threshold.value_or(state.recipe.learner == kRidgeLearner ? 0.5 : 0);
  return rule.threshold.value_or(own) != own || rule.sureness != state.rule.sureness;
}

AssessedModel assess(const Model& model, const Table& table, const ClaimOptions& options,
                     const Control& control, std::vector<Message>& warnings) {
  check_claim_options(options);
  if (table.cells.rows() == 0) fail(table.source, " has no rows");
  Context context(control);
  const Model::State& state = model.state();
  check_same_units(state, table, options.protocol.block);
  if (options.abstain && !options.tune)
    fail(option::abstain,
         " chooses when the model answers, so the claims would not be about it as it stands; give ",
         option::tune, " too");
  const Answers answers = answers_of(state, table, options, context);
  if (!answers.is_unknown.empty() && std::ranges::count(answers.is_unknown, 0) == 0)
    fail(table.source, ": its labels and the model's classes (", answers.classes,
         ") have nothing in common; spell them alike");
  const Matrix points = state.predictor->preprocessor().apply(table, context);
  const std::vector<std::uint64_t> hashes = row_hashes(points, context);
  refuse_earlier_use(state, table, points, hashes, options.protocol, context);

  warnings.assign(table.warnings.begin(), table.warnings.end());
  for (const std::string& mismatch : model.review(table)) warnings.emplace_back(mismatch);
  std::shared_ptr<const Units> units;
  Assessment assessment = assess_answers(answers, table, options, context, warnings, &units);
  Digest features;
  for (const std::uint64_t hash : hashes) features.add(hash);
  record_source(table, features.bits(), assessment);
  check_assumptions(answers, table, units.get(), assessment);
  assessment.is_rule_new = is_new(assessment.rule, state);
  assessment.model_digest = checksum_of(state);
  assessment.warnings = texts_of(warnings);

  Model::State assessed = state;
  assessed.version = kModelVersion;
  assessed.base = std::make_shared<const Model::State>(state);
  assessed.options.protocol = assessment.options.protocol;
  assessed.test.reset();
  assessed.roles = assessment.roles;
  assessed.certificate = assessment.certificate;
  assessed.requirements = assessment.requirements;
  assessed.rule = assessment.rule;
  assessed.seen = Sketch(points, hashes, table, state.predictor->job() != Job::detect);
  assessed.summary.reset();
  assessed.stored_result = to_json(assessment);
  return {std::move(assessment), model_of(std::move(assessed))};
}

AssessedModel assess(const Model& model, const Table& table, const ClaimOptions& options,
                     const Control& control) {
  std::vector<Message> warnings;
  return assess(model, table, options, control, warnings);
}

}  // namespace riskcert
