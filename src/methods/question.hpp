// Claims about how often a decision fails, which every method can make.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "assess/answers.hpp"
#include "assess/subgroups.hpp"
#include "claims/certificate.hpp"
#include "claims/tally.hpp"

namespace riskcert {

struct Question {
  /// The metric that counts the failures, such as "error" or "violation".
  std::string metric;
  std::optional<double> tolerance{};
  Subgroups subgroups{};
  /// See `CompressionCount`.
  std::optional<double> expected_share{};
  int digits = Claim{}.digits;

  /// What is claimed of one subgroup, short of its counts.
  [[nodiscard]] Claim subject(const Pilot& pilot, std::size_t subgroup) const;
};

/// The option that asks for more than a bound on this metric of failures, if one does.
std::optional<Message> beyond_failures(const ClaimOptions& options, std::string_view metric);
/// Refuses such an option, unless the method is hold-out.
void check_method_suffices(const ClaimOptions& options, std::string_view metric,
                           const Table& table);

Answers answers_of(const std::vector<bool>& failed);
/// The tally of all certified units, and then of each subgroup.
std::vector<Tally> tally_failures(const Question& question, const Pilot& pilot,
                                  const std::vector<bool>& failed);

/// `counts` marks the rows that fail or, unless the method is hold-out, that the decision rests
/// on. Each claim's compression has `extra_rows` more.
Certificate conclude(const Question& question, const Protocol& protocol, const Pilot& pilot,
                     const std::vector<bool>& counts, const Budget& budget,
                     std::size_t extra_rows = 0);

}  // namespace riskcert
