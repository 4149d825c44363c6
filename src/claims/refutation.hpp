// Whether fresh rows contradict a certificate by more than chance would.
#pragma once

#include <span>
#include <string>

#include "claims/tally.hpp"
#include "core/json.hpp"

namespace riskcert {

/// The most often that a test refutes a true certificate.
inline constexpr double kRefutationLevel = 0.01;

struct Test {
  /// Over all of the fresh rows.
  Tally tally;
  /// Empty unless they refute a claim.
  std::string refutation{};
};

/// `codes` places each row among the certificate's classes, if it has any. The level is shared by
/// so many `certificates` that are tested together.
Test test_certificate(const Certificate& certificate, const std::vector<bool>& failed,
                      std::span<const double> codes = {}, std::size_t certificates = 1);

json::object to_json(const Test& test);

}  // namespace riskcert
