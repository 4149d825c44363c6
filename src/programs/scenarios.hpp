#pragma once

#include <span>
#include <vector>

#include "programs/form.hpp"

namespace riskcert::programs {

/// The program's inputs in each row of `table`. Refuses cells that are no numbers.
Matrix scenario_cells(const Program::Form& form, const Table& table);

/// The scenario constraints at one decision, where each is an affine function of the cells.
class Residuals {
 public:
  Residuals(const Program::Form& form, std::span<const double> values);

  /// Above 0 where the constraint fails.
  [[nodiscard]] double of(std::size_t constraint, std::span<const double> cells) const {
    return of(constraints_[constraint], cells);
  }
  [[nodiscard]] double worst(std::span<const double> cells) const;
  /// The sum of the sizes of a constraint's terms.
  [[nodiscard]] double magnitude(std::size_t constraint, std::span<const double> cells) const;

 private:
  struct Affine {
    double constant;
    /// Of its weights.
    std::size_t begin;
    std::size_t end;
  };

  [[nodiscard]] double of(const Affine& affine, std::span<const double> cells) const {
    double residual = affine.constant;
    for (std::size_t k = affine.begin; k < affine.end; ++k) {
      residual += weights_[k].second * cells[weights_[k].first];
    }
    return residual;
  }

  std::vector<Affine> constraints_;
  std::vector<std::pair<std::size_t, double>> weights_;
};

/// The cost that is minimised.
double cost_at(const Program::Form& form, std::span<const double> values);

}  // namespace riskcert::programs
