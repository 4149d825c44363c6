#pragma once

#include "learners/svm/solver/hinge_program.hpp"

namespace riskcert {

/// A program in which identical hinges are one hinge with wider bounds. Repeats would make the
/// Newton system singular, and on discrete data they are most of the work.
class MergedProgram {
 public:
  /// `points` equal those of `original`, in the storage that the solver wants.
  MergedProgram(const HingeProgram& original, const Matrix& points, Context& context);

  [[nodiscard]] const HingeProgram& program() const { return merged_; }
  [[nodiscard]] std::vector<double> merge(std::span<const double> coefficients) const;
  /// Fills the copies of a hinge one after another, so that as few as possible are support vectors.
  [[nodiscard]] Solution split(Solution solution) const;

 private:
  const HingeProgram& original_;
  HingeProgram merged_;
  std::vector<std::size_t> merged_hinge_;
};

}  // namespace riskcert
