// Least squares for every member at once.
#pragma once

#include <span>
#include <vector>

#include "core/context.hpp"
#include "series/structure.hpp"

namespace riskcert::series {

struct LeastSquaresFit {
  std::vector<double> coefficients{};
  std::size_t rank = 0;
};

struct MeanErrors {
  double squared = 0;
  double absolute = 0;
};

/// One fit a member. If A = QR, the first n columns of A are Q times those of R, so one
/// factorisation serves the whole nest. A term that earlier ones explain on these rows gets 0.
std::vector<LeastSquaresFit> fit_members(const Structure& structure,
                                         std::span<const std::size_t> rows, Context& context);

/// One for each fit, from its coefficients as they are.
std::vector<MeanErrors> mean_errors(const Structure& structure,
                                    std::span<const LeastSquaresFit> fits,
                                    std::span<const std::size_t> rows, Context& context);

}  // namespace riskcert::series
