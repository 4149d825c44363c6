#pragma once

#include "assess/answers.hpp"
#include "claims/layout.hpp"
#include "core/context.hpp"
#include "core/json.hpp"
#include "sampling/units.hpp"

namespace riskcert {

/// Refuses options that no table could satisfy, before any work is done.
void check_claim_options(const ClaimOptions& options);

/// `table` gives the rows' units, subgroups and lines, and seeds the pilot if one is needed. The
/// claims are not yet checked against the rows, for which it hands over the `units`.
Assessment assess_answers(const Answers& answers, const Table& table, const ClaimOptions& given,
                          Context& context, std::vector<Message>& warnings,
                          std::shared_ptr<const Units>* units = nullptr);

/// `assess`, for a front end that spells options in its own way.
Assessment assess(const Table& table, const ClaimOptions& options, const Control& control,
                  std::vector<Message>& warnings);

/// Withholds the claims if the table or the answers contradict what they assume.
void check_assumptions(const Answers& answers, const Table& table, const Units* units,
                       Assessment& assessment);

/// Notes what was read, and that the model is taken to be independent of it. `features` is a digest
/// of those, if a model read them.
void record_source(const Table& table, std::uint64_t features, Assessment& assessment);

/// Why fresh answers refute one of the claims, if they do.
std::string refute_claims(const std::vector<Claim>& claims, const Answers& fresh,
                          const Table& table, const ClaimOptions& options, Context& context);

/// The result without its "schema_version".
json::object to_json(const Assessment& assessment);
/// Only the claims, the requirements and the rule, which a model from `fit` has too.
void add_verdicts(const Assessment& assessment, json::object& result);
Rule rule_in(const Field& result);

/// The requirements, the rule and the claims, as text.
std::string verdicts_text(const Assessment& assessment, const Message::Speller& spell = flag_of);
/// Those and the facts. If the rule is new, the first line sets the model that the claims are about
/// against the one that was given.
std::string assessment_text(const Assessment& assessment, std::string_view given,
                            std::string_view tuned, const Message::Speller& spell = flag_of);
/// Lines for the estimates that `verdicts_text` does not show.
void add_estimates(const Assessment& assessment, TextRows& facts);
/// What a rule means, a sentence for each of its parts.
std::vector<std::string> rule_words(const Rule& rule, bool has_spreads);

}  // namespace riskcert
