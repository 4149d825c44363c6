// Estimates of each member's risk. None of them is a bound.
#pragma once

#include "series/least_squares.hpp"

namespace riskcert::series {

struct VcConstants {
  double a1 = 1;
  double a2 = 1;
};

/// The constants whose factor best matches the ratio of held-out to training error, over every
/// member and random splits of two sizes.
VcConstants fit_vc_constants(const Structure& structure, std::span<const LeastSquaresFit> fits,
                             std::uint64_t seed, Context& context);

/// `options` must hold `folds`, `a1` and `a2`.
std::vector<Member> estimate_members(const Structure& structure,
                                     std::span<const LeastSquaresFit> fits, const Options& options,
                                     Context& context);

/// The lowest degree whose estimate is the least, give or take rounding.
std::size_t choose_degree(const Structure& structure, std::span<const Member> members,
                          Criterion criterion);

/// Vapnik 1998, chapter 6: (m / ln m)^(1 / (2c + 1)) parameters, for an excess risk of
/// (ln m / m)^(c / (2c + 1)).
Rate growth_rate(std::size_t rows, double smoothness);

}  // namespace riskcert::series
