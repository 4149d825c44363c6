#include "audit/population.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "core/random.hpp"
#include "riskcert/message.hpp"

namespace riskcert {
namespace {

using Members = std::vector<Population::Member>;

constexpr int kSites = 6;

/// Each class's density is a power of the score, and a higher one at each later site.
Members telling_scores(int levels) {
  Members members;
  for (int site = 0; site < kSites; ++site) {
    const double power = 2 + site / 3.0;
    for (int level = 0; level < levels; ++level) {
      const double score = (level + 0.5) / levels;
      const double weight = 0.4 * (power + 1) * std::pow(score, power);
      members.push_back({weight, {{1, score, static_cast<double>(site)}}});
      members.push_back({1.5 * weight, {{0, 1 - score, static_cast<double>(site)}}});
    }
  }
  return members;
}

/// Precision is just under 0.7 at every threshold. Higher scores are ever rarer, so that each
/// threshold is a fresh chance to be lucky.
Members useless_scores() {
  constexpr int kSteps = 16;
  Members members;
  for (int level = 0; level < kSteps; ++level) {
    const double weight = std::pow(0.7, level);
    members.push_back({0.6999 * weight, {{1, (level + 0.5) / kSteps}}});
    members.push_back({0.3001 * weight, {{0, (level + 0.5) / kSteps}}});
  }
  return members;
}

struct SizeRange {
  std::uint64_t least;
  std::uint64_t most;
};

/// The scores mislead on most rows of one unit in eight, and on hardly any of the others.
Members clustered_scores(SizeRange easy, SizeRange hard) {
  Random random(1);
  Members members(200, {1});
  for (std::size_t k = 0; k < members.size(); ++k) {
    const bool is_hard = k % 8 == 0;
    const auto [least, most] = is_hard ? hard : easy;
    members[k].rows.resize(least + random.below(most - least + 1));
    for (ScoredRow& row : members[k].rows) {
      const double label = random.uniform() < 0.4 ? 1 : 0;
      const double rightness = (static_cast<double>(random.below(11)) + (is_hard ? 0.5 : 9.5)) / 20;
      row = {label, label == 1 ? rightness : 1 - rightness, static_cast<double>(k % 3)};
    }
  }
  return members;
}

double miss_of(const ScoredRow& row) { return std::abs(row.label - row.score); }

/// The further a score is from its label, the less likely the row is to get that label.
Members partly_labelled(const Members& whole) {
  Members members;
  for (const Population::Member& member : whole) {
    const double share = std::pow(1 - miss_of(member.rows[0]), 2);
    members.push_back({member.chance * share, member.rows});
    members.push_back({member.chance * (1 - share), member.rows, false});
  }
  return members;
}

/// A claim is about every row unless it says otherwise.
bool is_covered(const Population::Member& member, const Claim& claim) {
  return member.gets_label ||
         std::ranges::count(claim.assumptions, "only-rows-that-get-a-label") == 0;
}

/// Mostly near 0, and rarely large.
double skewed_loss(const ScoredRow& row) { return kGreatestLoss * std::pow(miss_of(row), 16); }

bool is_in_subgroup(const ScoredRow& row, const Claim& claim) {
  return !claim.subgroup || claim.subgroup->value[0] - '0' == static_cast<int>(row.site);
}

/// What the metric averages, or nothing if the row does not meet its condition.
std::optional<double> value_on(const ScoredRow& row, const Claim& claim, const Rule& rule) {
  const std::string_view metric = claim.metric;
  const double threshold = rule.threshold.value_or(0.5);
  const bool is_answered = std::abs(row.score - threshold) >= rule.sureness.value_or(0);
  if (metric == "answered") return static_cast<double>(is_answered);
  if (!is_answered) return std::nullopt;

  const double miss = miss_of(row);
  if (metric == "brier") return miss * miss;
  if (metric == "loss") return skewed_loss(row);
  if (metric == "mae") return std::min(miss, claim.loss_max.value_or(1));
  if (metric == "mse") return std::min(miss * miss, claim.loss_max.value_or(1));
  if (metric == "coverage") return static_cast<double>(miss <= rule.half_width.value_or(0.5));

  const bool is = row.label == 1;
  const bool says = row.score >= threshold;
  if (metric == "error") return static_cast<double>(is != says);
  const bool counts = metric == "accuracy" || (metric == "recall" && is) ||
                      (metric == "specificity" && !is) || (metric == "precision" && says) ||
                      (metric == "npv" && !says) || (metric == "f1" && (is || says));
  return counts ? std::optional(static_cast<double>(is == says)) : std::nullopt;
}

/// As a claim on a risk from 0 to 1.
Finding finding_on(const Claim& claim, std::optional<double> truth) {
  if (claim.status != Status::ok || !truth) return {};
  const double most = claim.loss_max.value_or(1);
  return claim.side == Side::upper ? Finding::exact(claim.limit / most, *truth / most)
                                   : Finding::exact(1 - claim.limit, 1 - *truth);
}

template <class Cell>
Target column_from(std::string name, const std::vector<ScoredRow>& rows, const Cell& cell) {
  Target column{{.name = std::move(name)}};
  for (const ScoredRow& row : rows) column.cells.push_back(std::invoke(cell, row));
  return column;
}

Table table_of(const std::vector<ScoredRow>& rows, Shape shape) {
  Table table{.cells = Matrix::dense(rows.size(), 0, {}),
              .target = column_from("label", rows, &ScoredRow::label)};
  const auto shifted = [&](double shift) {
    return column_from("score", rows, [=](const ScoredRow& row) { return row.score + shift; });
  };
  switch (shape) {
    case Shape::scores:
      table.roles = {{Role::score, shifted(0)}};
      break;
    case Shape::classes:
      table.roles[Role::prediction] =
          column_from("answer", rows, [](const ScoredRow& row) { return std::round(row.score); });
      break;
    case Shape::numbers:
      table.roles = {{Role::prediction, shifted(0)}};
      break;
    case Shape::intervals:
      table.roles = {{Role::lower, shifted(-0.5)}, {Role::upper, shifted(0.5)}};
      break;
    case Shape::losses:
      table.roles = {{Role::loss, column_from("cost", rows, skewed_loss)}};
      table.target.reset();
      break;
    case Shape::features:
      table.cells = Matrix::dense(rows.size(), 1, shifted(0).cells);
      table.columns = {{.name = "score"}};
      break;
  }
  return table;
}

}  // namespace

Population::Population(Unit unit, std::vector<Member> members)
    : unit_(unit), members_(std::move(members)) {
  double total = 0;
  for (const Member& member : members_) {
    cumulative_.push_back(total += member.chance);
    positive_share_ += member.chance * member.rows[0].label;
  }
  positive_share_ /= total;
}

const Population& Population::named(std::string_view name) {
  constexpr SizeRange kBlock{kBlockRows, kBlockRows};
  static const std::map<std::string_view, Population> kAll{
      {"fine-scores", {Unit::row, telling_scores(400)}},
      {"tied-scores", {Unit::row, telling_scores(8)}},
      {"useless-scores", {Unit::row, useless_scores()}},
      {"partly-labelled", {Unit::row, partly_labelled(telling_scores(8))}},
      {"small-hard-groups", {Unit::group, clustered_scores({1, 30}, {1, 3})}},
      {"large-hard-groups", {Unit::group, clustered_scores({1, 6}, {10, 40})}},
      {"blocks", {Unit::block, clustered_scores(kBlock, kBlock)}}};
  return kAll.at(name);
}

Table Population::draw(std::size_t units, Shape shape, bool has_sites, std::uint64_t seed) const {
  Random random(seed);
  std::vector<ScoredRow> rows;
  Target marks{{.name = unit_ == Unit::group ? "patient" : "time"}};
  for (std::size_t unit = 0; unit < units; ++unit) {
    const auto place = std::ranges::lower_bound(cumulative_, random.uniform() * cumulative_.back());
    const Member& member = members_[place - cumulative_.begin()];
    if (!member.gets_label) continue;
    for (const ScoredRow& row : member.rows) {
      marks.cells.push_back(static_cast<double>(unit_ == Unit::group ? unit : rows.size()));
      rows.push_back(row);
    }
  }
  Table table = table_of(rows, shape);
  table.form.skips_unlabelled = !std::ranges::all_of(members_, &Member::gets_label);
  if (has_sites) table.roles[Role::subgroup] = column_from("site", rows, &ScoredRow::site);
  if (unit_ != Unit::row) table.roles[unit_ == Unit::group ? Role::group : Role::time] = marks;
  return table;
}

Protocol Population::protocol_for(const AuditCase& trial) const {
  return {.beta = trial.beta,
          .seed = trial.seed,
          .block = unit_ == Unit::block ? std::optional(kBlockRows) : std::nullopt};
}

// A claim about rows weighs each row the same, so a large unit counts for more. One about groups or
// blocks weighs each of those the same.
template <class ValueOf>
std::optional<double> Population::mean(const Claim& claim, const ValueOf& value_of) const {
  const auto finish = [&](double x) { return claim.metric == "f1" ? 2 * x / (1 + x) : x; };
  double total = 0;
  double mass = 0;
  for (const Member& member : members_) {
    double sum = 0;
    double count = 0;
    for (const ScoredRow& row : member.rows) {
      const std::optional<double> value = value_of(row);
      if (!value || !is_in_subgroup(row, claim)) continue;
      sum += *value;
      ++count;
    }
    if (count == 0 || !is_covered(member, claim)) continue;
    const double wanted = claim.prevalence.value_or(positive_share_);
    const double chance =
        member.chance * (member.rows[0].label == 1 ? wanted / positive_share_
                                                   : (1 - wanted) / (1 - positive_share_));
    total += chance * (claim.unit == Unit::row ? sum : finish(sum / count));
    mass += chance * (claim.unit == Unit::row ? count : 1);
  }
  if (mass == 0) return std::nullopt;
  return claim.unit == Unit::row ? finish(total / mass) : total / mass;
}

std::optional<double> Population::area_under_curve(const Claim& claim) const {
  // 1 - score rounds, so equal levels of the two classes can differ, and are then no tie.
  std::map<double, std::array<double, 2>> masses;
  for (const Member& member : members_) {
    const ScoredRow& row = member.rows[0];
    if (is_covered(member, claim) && is_in_subgroup(row, claim))
      masses[row.score][row.label == 1 ? 1 : 0] += member.chance;
  }
  double ordered = 0;
  double negatives = 0;
  double positives = 0;
  for (const auto& [score, mass] : masses) {
    ordered += mass[1] * (negatives + mass[0] / 2);
    negatives += mass[0];
    positives += mass[1];
  }
  return ordered / (negatives * positives);
}

std::optional<double> Population::truth(const Claim& claim, const Rule& rule) const {
  if (claim.metric == "auc") return area_under_curve(claim);
  return mean(claim, [&](const ScoredRow& row) { return value_on(row, claim, rule); });
}

Finding Population::judge(const std::vector<Claim>& claims, const Rule& rule) const {
  Finding finding;
  for (const Claim& claim : claims) finding.join(finding_on(claim, truth(claim, rule)));
  return finding;
}

Finding Population::judge(const Model& model, const Claim& claim) const {
  return finding_on(claim, truth(model, claim));
}

std::optional<double> Population::truth(const Model& model, const Claim& claim) const {
  std::vector<ScoredRow> rows;
  for (const Member& member : members_)
    rows.insert(rows.end(), member.rows.begin(), member.rows.end());
  const std::vector<bool> failed = model.failures(table_of(rows, Shape::features), {.threads = 1});
  std::size_t next = 0;  // `mean` meets the rows in the same order
  return mean(claim, [&](const ScoredRow& row) -> std::optional<double> {
    const double failure = failed[next++] ? 1 : 0;
    if (claim.metric != "recall") return failure;
    return row.label == 1 ? std::optional(1 - failure) : std::nullopt;
  });
}

void forget_units(Table& table, Protocol& protocol) {
  table.roles.erase(Role::group);
  table.roles.erase(Role::time);
  protocol.block.reset();
  protocol.is_independent = true;
}

void forget_skipping(Table& table, Protocol& /*protocol*/) { table.form.skips_unlabelled = false; }

double twice_beta(double beta) { return std::min(2 * beta, 0.3); }

}  // namespace riskcert
