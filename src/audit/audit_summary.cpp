// Whether the false certificates are too many. Each trial of a sound procedure is proved false with
// chance at most beta + kVerdictError, independently, so their count is at most binomial.
#include <algorithm>
#include <bit>
#include <cmath>

#include "audit/audit.hpp"
#include "bounds/binomial.hpp"
#include "trials/design.hpp"

namespace riskcert {
namespace {

/// The chance that the audit accuses a sound procedure, over all its tests.
constexpr double kSignificance = 1e-3;
/// The chance of missing an unsound procedure, below which the trials are said to suffice.
constexpr double kMissChance = 1e-5;
/// A procedure that refuses this many samples in a row has not been examined.
constexpr std::size_t kTooManyRefusals = 30;

/// P(X >= count) for X ~ Binomial(trials, chance).
double chance_of_at_least(std::size_t count, std::size_t trials, double chance) {
  if (count == 0) return 1;
  if (count > trials || chance <= 0) return 0;
  if (chance >= 1) return 1;
  const bounds::Binomial binomial{static_cast<double>(trials), chance};
  return std::exp(binomial.log_above(static_cast<double>(count - 1)).value);
}

struct VerdictCounts {
  std::size_t trials = 0;
  std::size_t refused = 0;
  std::size_t withheld = 0;
  std::size_t vacuous = 0;
  std::size_t undecided = 0;
  /// The undecided ones whose estimated risk is above the bound.
  std::size_t leaning_false = 0;
  std::size_t proved_false = 0;
  std::size_t exact = 0;

  void add(const Records::Row& row) {
    ++trials;
    if (row.text("verdict") == "refused") {
      ++refused;
      return;
    }
    if (row.text("verdict") == "withheld") {
      ++withheld;
      return;
    }
    const Verdict verdict = kVerdictNames.parse(row.text("verdict"));
    vacuous += verdict == Verdict::vacuous ? 1 : 0;
    proved_false += verdict == Verdict::fails ? 1 : 0;
    exact += verdict != Verdict::vacuous && row.number("test_rows") == 0 ? 1 : 0;
    if (verdict != Verdict::undecided) return;
    ++undecided;
    leaning_false += row.number("risk") > row.number("upper") ? 1 : 0;
  }

  [[nodiscard]] double p_value(double allowed) const {
    return chance_of_at_least(proved_false, trials, allowed);
  }

  [[nodiscard]] json::object to_json(double allowed) const {
    return {{"trials", trials},
            {"certificates", trials - refused - withheld},
            {"withheld", withheld},
            {"vacuous", vacuous},
            {"exact", exact},
            {"false", proved_false},
            {"undecided", undecided},
            {"leaning_false", leaning_false},
            {"p_value", p_value(allowed)}};
  }
};

struct SettingCounts {
  VerdictCounts all;
  std::map<std::string_view, VerdictCounts> by_distribution;
};

struct BinomialTest {
  /// The rate that is no offence, and the p-value below which a higher one is significant.
  double allowed;
  double level;

  [[nodiscard]] bool is_exceeded(const VerdictCounts& counts) const {
    return counts.p_value(allowed) < level;
  }

  /// Whether a procedure that fails at this rate is all but sure to be caught.
  [[nodiscard]] bool would_catch(double rate, std::size_t trials) const {
    std::size_t too_few = 0;
    for (std::size_t step = std::bit_floor(trials); step > 0; step /= 2) {
      if (chance_of_at_least(too_few + step, trials, allowed) >= level) too_few += step;
    }
    return chance_of_at_least(too_few + 1, trials, rate) > 1 - kMissChance;
  }
};

std::string_view status_of(const SettingCounts& counts, std::optional<double> fails_at_least,
                           const BinomialTest& test) {
  const bool is_exceeded = test.is_exceeded(counts.all) ||
                           std::ranges::any_of(counts.by_distribution, [&](const auto& entry) {
                             return test.is_exceeded(entry.second);
                           });
  if (fails_at_least) {
    if (is_exceeded) return "caught";
    return test.would_catch(*fails_at_least, counts.all.trials) ? "missed" : "too-few-trials";
  }
  if (is_exceeded) return "too-many-false";
  const bool is_silent = counts.all.refused == counts.all.trials;
  return is_silent && counts.all.trials >= kTooManyRefusals ? "always-refused" : "ok";
}

/// Theorem 1 with equality: P(risk <= v) = P(Binomial(m, v) >= d). The Kolmogorov distance from it
/// exceeds t with chance at most 2 exp(-2 n t^2) (Massart, Annals of Probability 18, 1990).
json::object check_theorem_one(const std::vector<Records::Row>& rows, double level) {
  std::vector<double> quantiles;
  for (const Records::Row& row : rows) {
    const std::optional<double> risk = row.find("risk");
    const auto size = static_cast<std::size_t>(std::clamp(row.number("rows"), 0.0, 1e12));
    if (risk) quantiles.push_back(chance_of_at_least(kTheoremOneDimension, size, *risk));
  }
  std::sort(quantiles.begin(), quantiles.end());
  const auto count = static_cast<double>(quantiles.size());
  double distance = 0;
  for (std::size_t i = 0; i < quantiles.size(); ++i) {
    const double excess = quantiles[i] - static_cast<double>(i) / count;
    distance = std::max({distance, excess, 1 / count - excess});
  }
  const double p_value = std::min(1.0, 2 * std::exp(-2 * count * distance * distance));
  return {{"trials", quantiles.size()},
          {"distance", distance},
          {"p_value", p_value},
          {"status", p_value < level ? "rejected" : "ok"}};
}

std::map<std::string, double> unsound_rates(const Description& description) {
  std::map<std::string, double> rates;
  for (const json::value& item : description.data) {
    const Field entry(item, "the data");
    rates[entry["setting"].text()] = entry["fails_at_least"].number();
  }
  return rates;
}

}  // namespace

json::object summarise_audit(const Description& description, const Records& records) {
  auto groups = records.by_setting();
  const std::map<std::string, double> unsound = unsound_rates(description);
  std::map<std::string_view, SettingCounts> counts;
  VerdictCounts sound;
  std::size_t tests = 3;  // all sound procedures together, their false alarms, and Theorem 1
  for (const std::string& name : description.settings) {
    SettingCounts& setting = counts[name];
    for (const Records::Row& row : groups[name]) {
      setting.all.add(row);
      setting.by_distribution[row.text("distribution")].add(row);
      if (!unsound.contains(name) && !name.starts_with(kDependentFiles)) sound.add(row);
    }
    tests += 1 + setting.by_distribution.size();
  }
  const json::value options = description.options;
  const BinomialTest test{Field(options, "the options")["beta"].number() + kVerdictError,
                          kSignificance / static_cast<double>(tests)};

  json::array problems;
  json::array settings;
  for (const std::string& name : description.settings) {
    const bool is_sound = !unsound.contains(name);
    const BinomialTest own{
        test.allowed + (name.starts_with(kDependentFiles) ? kUnseenDependence : 0), test.level};
    const std::string_view status =
        status_of(counts[name], is_sound ? std::nullopt : std::optional(unsound.at(name)), own);
    if (is_sound ? status != "ok" : status == "missed")
      problems.emplace_back(concat(name, ": ", status));
    json::object distributions;
    for (const auto& [distribution, part] : counts[name].by_distribution)
      distributions[distribution] = part.to_json(own.allowed);
    json::object setting{{"name", name}, {"sound", is_sound}, {"status", status}};
    for (const auto& member : counts[name].all.to_json(own.allowed)) setting.insert(member);
    setting["distributions"] = std::move(distributions);
    settings.push_back(std::move(setting));
  }
  if (test.is_exceeded(sound)) problems.emplace_back("all sound settings: too-many-false");
  if (chance_of_at_least(sound.withheld, sound.trials, kFalseAlarms) < test.level)
    problems.emplace_back("all sound settings: too-many-withheld");
  const json::object theorem = check_theorem_one(groups[std::string(kTheoremOne)], test.level);
  if (theorem.at("status") != "ok") problems.emplace_back("Theorem 1's distribution: rejected");
  return {{"passed", problems.empty()},           {"problems", problems},
          {"significance", kSignificance},        {"tests", tests},
          {"sound", sound.to_json(test.allowed)}, {"theorem_1", theorem},
          {"settings", std::move(settings)}};
}

}  // namespace riskcert
