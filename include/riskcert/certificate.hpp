#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "riskcert/claim.hpp"
#include "riskcert/protocol.hpp"

namespace riskcert {

struct ClassCertificate {
  std::string label;
  double upper = 1;
  /// This class's share of `Certificate::beta`.
  double beta = 0;
  std::uint64_t samples = 0;
  std::uint64_t support = 0;
};

/// "With confidence 1 - beta, `event` happens in at most a share `upper` of new cases."
struct Certificate {
  Method method = Method::scenario;
  /// The name of the bound that gave `upper`.
  std::string bound{};
  Status status = Status::vacuous;
  /// A stable identifier; docs/models.md lists these, and certificates.md the assumptions.
  std::string event{};
  double upper = 1;
  double beta = 0;
  /// What was left of `beta` for the bound, after paying for candidates, classes and rounds.
  double bound_beta = 0;
  /// The certified rows, and how many of them count: support rows, picks or errors.
  std::uint64_t samples = 0;
  std::uint64_t support = 0;
  std::uint64_t candidates = 1;
  std::vector<std::string> assumptions{};
  /// One claim for each class, all true together. `upper` is then the largest.
  std::vector<ClassCertificate> classes{};
  /// All that is claimed. The members above summarise the first, or those about the classes.
  std::vector<Claim> claims{};

  [[nodiscard]] bool is_withheld() const { return status == Status::withheld; }
};

/// Whether the certificate implies each of these, such as "error<=0.2". Whatever its event is,
/// "error" stands for it. With claims for each class, it must hold for every one.
std::vector<Requirement> check_requirements(const Certificate& certificate,
                                            const std::vector<std::string>& require);

}  // namespace riskcert
