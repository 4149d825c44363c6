#include "assess/assess.hpp"

#include <algorithm>

#include "assess/claim_maker.hpp"
#include "assess/outcomes.hpp"
#include "claims/certificate.hpp"
#include "claims/refutation.hpp"
#include "claims/withholding.hpp"
#include "core/digest.hpp"
#include "sampling/split.hpp"
#include "table/cells.hpp"
#include "table/roles.hpp"

namespace riskcert {
namespace {

/// Every digit counts, but not how a value is spelled or its words are coded.
void add_cells(const Target& column, Digest& digest) {
  std::vector<std::uint64_t> words;
  for (const std::string& word : column.column.words) {
    const std::optional<double> number = finite_number(trim(word));
    words.push_back(number ? std::bit_cast<std::uint64_t>(*number + 0.0)
                           : digest_of_text(trim(word)));
  }
  for (const double cell : column.cells) {
    column.column.is_text&& is_word_code(cell, column.column)
        ? digest.add(words[static_cast<std::size_t>(cell)])
        : digest.add(cell);
  }
}

}  // namespace

bool Assessment::passed() const {
  return !certificate.is_withheld() && std::ranges::all_of(requirements, &Requirement::is_met);
}

void check_assumptions(const Answers& answers, const Table& table, const Units* units,
                       Assessment& assessment) {
  const Protocol& protocol = assessment.options.protocol;
  const Outcomes outcomes = protocol.is_independent ? Outcomes() : outcomes_of(answers, assessment);
  heed(doubts_under(protocol, observations_of(table, outcomes), units), protocol,
       assessment.certificate, assessment.requirements);
}

void record_source(const Table& table, std::uint64_t features, Assessment& assessment) {
  assume(assessment.certificate, "model-not-fitted-on-these-rows");
  assessment.roles = role_names(table);
  assessment.form = table.form;
  Digest digest;
  digest.add(features);
  if (table.target) {
    const Column& column = table.target->column;
    assessment.target =
        column.name.empty() && column.position > 0 ? concat(column.position) : column.name;
    add_cells(*table.target, digest);
  }
  for (const auto& [role, column] : table.roles) {
    digest.add(static_cast<std::uint64_t>(role));
    add_cells(column, digest);
  }
  assessment.data_digest = digest.hex();
}

Assessment assess(const Table& table, const ClaimOptions& options, const Control& control,
                  std::vector<Message>& warnings) {
  check_claim_options(options);
  Context context(control);
  const Answers answers = answers_in(table, options);
  warnings.assign(table.warnings.begin(), table.warnings.end());
  std::optional<Table> bare;  // other columns must not change the pilot
  if (table.cells.columns() > 0) {
    bare = table;
    bare->cells = Matrix::dense(table.cells.rows(), 0, {});
    bare->columns.clear();
  }
  std::shared_ptr<const Units> units;
  Assessment assessment =
      assess_answers(answers, bare ? *bare : table, options, context, warnings, &units);
  record_source(table, 0, assessment);
  const std::optional<std::string> reversal = reversal_in(answers);
  // A threshold can meet any recall or specificity, by giving up all of the other.
  if (reversal && !options.threshold && assessment.rule.threshold) {
    heed({Objection{Objection::Kind::reversed_score, *reversal}}, options.protocol,
         assessment.certificate, assessment.requirements);
  } else {
    if (reversal) warnings.emplace_back(*reversal);
    check_assumptions(answers, table, units.get(), assessment);
  }
  assessment.warnings = texts_of(warnings);
  return assessment;
}

Assessment assess(const Table& table, const ClaimOptions& options, const Control& control) {
  std::vector<Message> warnings;
  return assess(table, options, control, warnings);
}

std::string refute_claims(const std::vector<Claim>& claims, const Answers& fresh,
                          const Table& table, const ClaimOptions& options, Context& context) {
  const Pilot pilot = Split::by_values(table, true, options.protocol, context).draw(0);
  std::vector<std::string> values;
  for (const Claim& claim : claims) {
    if (claim.subgroup && std::ranges::count(values, claim.subgroup->value) == 0)
      values.push_back(claim.subgroup->value);
  }
  const Subgroups subgroups(table, values, pilot.units());
  std::vector<Tally> tallies;
  for (const Claim& claim : claims) {
    const Metric metric = metric_named(claim.metric);
    // The test file has its own prevalence, and pairs are not tallied.
    if (claim.prevalence || metric.kind == Loss::pairwise) continue;
    if (!claim.subgroup)
      tallies = ClaimMaker{fresh, options, pilot, subgroups}.tally(metric, fresh.rule);
    const auto k =
        claim.subgroup ? 1 + std::ranges::find(values, claim.subgroup->value) - values.begin() : 0;
    if (std::string refutation = refutation_of(claim, tallies.at(k), claims.size());
        !refutation.empty())
      return refutation;
  }
  return "";
}

}  // namespace riskcert
