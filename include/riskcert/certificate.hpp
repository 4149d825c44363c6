#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "riskcert/claim.hpp"

namespace riskcert {

/// docs/methods.md says which to pick.
enum class Method { scenario, pick_to_learn, hold_out };

/// "scenario-compression", and "scenario-tuned", which needs a pilot to guess the count from.
enum class CompressionBound { compression, tuned };

/// The options that decide how any model or decision is certified.
struct Protocol {
  /// Default: scenario, but Pick-to-Learn for twin SVMs, programs and procedures.
  std::optional<Method> method{};
  /// The chance of a false certificate, in total over all claims. Below 0.5.
  double beta = 0.01;
  /// With the rows' values, it decides which of them form the pilot.
  std::uint64_t seed = 0;
  /// The share of rows on which anything may be fitted. Its default depends on the method.
  std::optional<double> pilot{};
  /// How many settings have been tried on these rows, this one included. They share `beta`.
  std::uint64_t candidates = 1;
  /// Pick-to-Learn stops after this many picks, and counts the rows that still fail.
  std::optional<std::size_t> max_picks{};
  /// Set by `draw_fresh_seed`.
  bool is_seed_fresh = false;
  /// For a table with a time column: so many consecutive rows count as one independent draw.
  std::optional<std::size_t> block{};
  /// The bound on a compression. Default: `compression`.
  std::optional<CompressionBound> bound{};
  /// The user vouches that the rows, groups or blocks are independent draws. Nothing is withheld,
  /// and each claim assumes "independence-asserted".
  bool is_independent = false;
  /// What is known to have been fitted on these rows already, and what to do instead. The claims
  /// are then withheld.
  std::optional<std::string> leak{};
  /// Keeps a `seed` of 0 even for a sorted table of few different rows, which otherwise gets a
  /// fresh one.
  bool is_seed_given = false;
};

/// Takes the seed from the system's randomness. The pilot is then a random share of the rows in
/// whatever order they come, and no certificate assumes "rows-in-random-order".
void draw_fresh_seed(Protocol& protocol);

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
