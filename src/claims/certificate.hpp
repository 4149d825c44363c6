// From the rows that count to a certificate, which is a view of one claim or of one for each class.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "claims/tally.hpp"
#include "core/message.hpp"

namespace riskcert {

/// A view of the first claim or, if all are about subgroups, of all as classes. `protocol.method`
/// must be set.
Certificate summarise(const Protocol& protocol, std::vector<Claim> claims);

/// What is to be claimed of the certified rows.
struct Question {
  Claim subject;
  /// To claim it within each class or subgroup: the column's name, its values, and each row's
  /// position among those, or -1.
  std::string column{};
  std::span<const std::string> values{};
  std::span<const double> codes{};
  /// With those, whether it is also claimed of all rows.
  bool is_also_overall = false;
  /// See `CompressionCount`.
  std::optional<double> expected_share{};
};

/// The tally of all certified units, and then of each of the question's values.
std::vector<Tally> tally_failures(const Question& question, const Pilot& pilot,
                                  const std::vector<bool>& failed);

/// `counts` marks the rows that fail or, unless the method is hold-out, that the decision rests
/// on. Each claim's compression has `extra_rows` more.
Certificate conclude(const Question& question, const Protocol& protocol, const Pilot& pilot,
                     const std::vector<bool>& counts, const Budget& budget,
                     std::size_t extra_rows = 0);

/// Adds an assumption to the certificate and its claims.
void assume(Certificate& certificate, std::string_view assumption);

}  // namespace riskcert
