#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "learners/svm/solver/training_kernel.hpp"

namespace riskcert {

/// Eliminates the members M, hinges that are taken to be free, from Newton's equations. With
/// K_MM + ridge = U'U, each variable that remains has a column of Y = inverse(U') B:
///
///   an offset             B marks its members;
///   a hinge outside M     B holds its kernel values with M;
///   a member in doubt     B is minus its unit vector.
///
/// With z = inverse(U') excesses, and A the equations' own entries among those variables, their
/// `Tableau` is A - Y'Y with the constants Y'z, and the members' steps are inverse(U) (z - Y
/// inputs).
class Elimination {
 public:
  enum class Kind : std::uint8_t { offset, outsider, member };

  struct Setup {
    const HingeProgram& program;
    const TrainingKernel& kernel;
    Context& context;
    std::span<const std::size_t> members;
    /// A diagonal entry k gains ridge (k + typical), and an offset's is -slack.
    double ridge, typical, slack;
  };

  virtual ~Elimination() = default;

  /// Nothing if the deadline passed, or the matrix is too near to singular for this ridge.
  static std::unique_ptr<Elimination> make(Precision precision, const Setup& setup,
                                           const Deadline& deadline);

  /// Adds offsets, hinges or positions in M. Returns their rows of the tableau, which mean nothing
  /// if the deadline has passed.
  virtual std::vector<double> add(Kind kind, std::span<const std::size_t> which,
                                  const Deadline& deadline) = 0;

  /// Takes the members' excesses.
  virtual void load(std::span<const double> excesses) = 0;
  /// Y'z
  [[nodiscard]] virtual std::vector<double> constants() const = 0;
  [[nodiscard]] virtual std::vector<double> steps(std::span<const double> inputs) const = 0;
};

}  // namespace riskcert
