// Claims about a model that is already made, from rows that it has never seen: docs/assess.md.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "riskcert/model.hpp"

namespace riskcert {

/// All of it must be chosen before looking at the rows.
struct ClaimOptions {
  /// Its method is hold-out. The pilot, by default 0.2, is drawn only if a rule needs one.
  Protocol protocol{};
  /// Default: those that are required, or else the model's main one.
  std::vector<std::string> metrics{};
  /// Such as "recall>=0.95". With scores and no `threshold`, they choose one.
  std::vector<std::string> require{};
  std::optional<std::string> positive{};
  std::optional<double> threshold{};
  /// The requirements choose how sure the model must be to answer.
  bool abstain = false;
  std::optional<double> loss_max{};
  std::optional<double> prevalence{};
  /// The values of the table's subgroup column to make claims about. Default: all that occur.
  std::vector<std::string> subgroups{};
  /// Lets the requirements choose a saved model a new threshold. Otherwise it is judged as it is.
  bool tune = false;
};

struct Assessment {
  /// Its `claims` are all true together, of the model that answers by `rule`.
  Certificate certificate{};
  std::vector<Requirement> requirements{};
  Rule rule{};
  /// Other metrics on the same rows. They promise nothing.
  std::vector<std::pair<std::string, double>> estimates{};
  /// Estimates at other values of what the requirements chose, which is the first entry.
  std::vector<std::pair<std::string, std::vector<double>>> curve{};
  std::vector<std::string> warnings{};

  ClaimOptions options{};
  std::size_t rows = 0;
  std::size_t pilot_rows = 0;
  /// What was read, for `verify`.
  std::string target{};
  std::map<Role, std::string> roles{};
  std::string data_digest{};
  /// Empty unless a saved model was assessed.
  std::string model_digest{};
  FileForm form{};
  /// Whether `rule` is not that of the saved model that was assessed.
  bool is_rule_new = false;

  /// Whether every requirement is met, and nothing is withheld.
  [[nodiscard]] bool passed() const;
  /// What `riskcert assess` prints, without and with --json.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string json() const;
};

/// Judges the answers in the table's `roles`. Its other columns are only checked for dependence.
Assessment assess(const Table& table, const ClaimOptions& options = {},
                  const Control& control = {});

struct AssessedModel {
  Assessment assessment;
  /// It answers by the assessment's rule, and carries its certificate.
  Model model;
};

/// Refuses the rows that the model was trained or assessed on.
AssessedModel assess(const Model& model, const Table& table, const ClaimOptions& options = {},
                     const Control& control = {});

/// Recomputes `Assessment::json` from its table and, if it had one, its model.
Verification verify_assessment(std::string_view json, const Table& table,
                               const Model* model = nullptr, const Control& control = {},
                               Independence independence = Independence::check);

}  // namespace riskcert
