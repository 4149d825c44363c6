// Whether fresh rows contradict a certificate by more than chance would.
#pragma once

#include <span>
#include <string>

#include "claims/tally.hpp"
#include "core/json.hpp"

namespace riskcert {

/// The most often that a test refutes a true certificate.
inline constexpr double kRefutationLevel = 0.01;

struct TestResult {
  std::size_t rows = 0;
  /// The share of them that fail.
  double error = 0;
  /// Empty unless they refute a claim.
  std::string refutation{};
};

/// Why the tally refutes the claim, if it does. So many claims that are tested share the level.
std::string refutation_of(const Claim& claim, const Tally& tally, std::size_t claims);

/// Tests a certificate on the units of `fresh`, which has no pilot. `codes` places each row among
/// its classes, if it has any. The level is shared by so many `certificates`.
TestResult test_certificate(const Certificate& certificate, const Pilot& fresh,
                            const std::vector<bool>& failed, std::span<const double> codes = {},
                            std::size_t certificates = 1);

json::object to_json(const TestResult& test);
/// The "test" of a stored result, if it has one.
std::optional<TestResult> test_in(const Field& result);
/// Adds the members that mark a refuted certificate, if it is one.
void add_refutation(const std::string& refutation, json::object& test);

}  // namespace riskcert
