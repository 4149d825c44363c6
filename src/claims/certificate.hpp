// From the rows that count to a certificate, which is a view of one claim or of one for each class.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "claims/tally.hpp"
#include "data/pilot.hpp"

namespace riskcert {

/// `protocol.method` must be set.
Certificate summarise(const Protocol& protocol, std::vector<Claim> claims);

/// What is to be claimed of the certified rows.
struct Question {
  Claim subject;
  /// To claim it within each class: the target's name, its labels, and each row's position there.
  std::string target{};
  std::span<const std::string> classes{};
  std::span<const double> codes{};
};

/// `counts` marks the rows that fail or, unless the method is hold-out, that the decision rests
/// on. Each claim's compression has `extra_rows` more.
Certificate conclude(const Question& question, const Protocol& protocol, const Pilot& pilot,
                     const std::vector<bool>& counts, const Budget& budget,
                     std::size_t extra_rows = 0);

/// Adds an assumption to the certificate and its claims.
void assume(Certificate& certificate, std::string_view assumption);

}  // namespace riskcert
