#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "riskcert/bounds.hpp"

namespace riskcert {

/// Whether a claim's limit is the most or the least that its metric can be.
enum class Side { upper, lower };

/// The rows with one value in one column.
struct Subgroup {
  std::string column{};
  std::string value{};

  bool operator==(const Subgroup&) const = default;
};

/// "With confidence 1 - joint_beta, `metric` is at most (or at least) `limit` on new cases."
struct Claim {
  /// docs/certificates.md lists the metrics and the assumptions.
  std::string metric{};
  std::optional<Subgroup> subgroup{};
  /// How far a target or a constraint may be missed without failing.
  std::optional<double> tolerance{};
  std::vector<std::string> assumptions{};

  /// The independent draws that the bound read, and how many of them count against the claim.
  std::uint64_t samples = 0;
  std::uint64_t counted = 0;
  /// The metric on those draws. A compression gives none.
  std::optional<double> estimate{};

  /// The name of the bound that gave `limit`.
  std::string bound{};
  Status status = Status::vacuous;
  Side side = Side::upper;
  double limit = 1;
  /// The chance that this claim is false, and that any of those made with it is.
  double beta = 0;
  double joint_beta = 0;

  /// The claim as a sentence, rounded so that it can only become weaker.
  [[nodiscard]] std::string text() const;
};

}  // namespace riskcert
