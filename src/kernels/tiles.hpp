// The vectorised inner loops, chosen once for this processor. Every path does the same operations
// in the same order, so all paths with a fused multiply-add agree to the last bit.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace riskcert {

/// Kernel values come in blocks whose rows hold this many points side by side.
inline constexpr std::size_t kLanes = 32;
/// Lengths marked "padded" are multiples of this.
inline constexpr std::size_t kPadding = 16;
/// `weighted_sum` carries its rounding error along after this many terms.
inline constexpr std::size_t kTermsPerCarry = 16;
/// `exp2` is within this many units of roundoff of the truth, plus 2^-144.
inline constexpr double kExp2Roundoffs = 3;

constexpr std::size_t padded(std::size_t length) {
  return (length + kPadding - 1) / kPadding * kPadding;
}

/// Pairs a(r, k) = rows[r][k * row_step] with b(k, l) = panel[k * panel_step + l], summing over k
/// in order, into out[r * out_step + l].
struct Product {
  const double* const* rows;
  std::size_t row_count;
  std::size_t row_step;
  const double* panel;
  std::size_t panel_step;
  std::size_t lanes;  // padded
  std::size_t depth;
  double* out;
  std::size_t out_step;
};

/// Compressed rows against a panel of kLanes. With `slots`, column k is the panel's line slots[k],
/// and line 0 is skipped as empty.
struct SparseProduct {
  const std::size_t* starts;
  std::size_t row_count;
  const std::uint32_t* indices;
  const double* values;
  const std::uint32_t* slots;
  const double* panel;
  double* out;
};

struct Largest {
  std::size_t index;
  double value;
};

/// The state of sequential minimal optimisation. A mask is 0 where a move is allowed and infinite
/// elsewhere.
struct PairSearch {
  std::size_t size;  // padded
  double* residuals;
  const double* diagonal;
  const double* rise_mask;
  const double* fall_mask;
  double* scratch;
};

struct Tiles {
  const char* name;

  void (*multiply)(const Product&);           // out = sum a b
  void (*multiply_subtract)(const Product&);  // out -= sum a b
  void (*squared_distance)(const Product&);   // out = sum (a - b)^2
  void (*absolute_distance)(const Product&);  // out = sum |a - b|
  void (*multiply_sparse)(const SparseProduct&);

  /// block[r][l] = 2^min(0, scale * block[r][l] + row_terms[r] + lane_terms[l])
  void (*exp2)(double* block, std::size_t rows, double scale, const double* row_terms,
               const double* lane_terms);
  /// Correctly rounded, in place.
  void (*square_root)(double* values, std::size_t size);
  /// block = (scale * block + shift)^degree
  void (*power)(double* block, std::size_t rows, double scale, double shift, unsigned degree);
  /// sums[l] + sums[kLanes + l] += sum over t of weights[t] * block[rows[t]][l]
  void (*weighted_sum)(const double* block, const std::uint32_t* rows, const double* weights,
                       std::size_t count, double* sums);

  double (*dot)(const double* x, const double* y, std::size_t size);
  /// The sum of the terms whose key is above `pivot`, less that of the others. `size` is padded.
  double (*signed_sum)(const double* terms, const double* keys, double pivot, std::size_t size);
  /// y += factor * x
  void (*add_multiple)(double* y, double factor, const double* x, std::size_t size);
  /// (x, y) = (cosine x + sine y, cosine y - sine x)
  void (*rotate)(double* x, double* y, double cosine, double sine, std::size_t size);

  /// residuals -= step * (raised - lowered); returns the largest residual that may rise.
  Largest (*move_pair)(const PairSearch&, double step, const double* raised, const double* lowered);
  /// The variable whose fall, as `raised` rises, gains most, and the largest residual difference.
  Largest (*best_partner)(const PairSearch&, std::size_t raised, const double* kernel_row);
};

extern const Tiles kScalarTiles, kAvx2Tiles, kAvx512Tiles, kNeonTiles;

/// The paths that this processor can run, slowest first.
std::vector<const Tiles*> available_tiles();

/// The fastest path, or the one that the environment variable RISKCERT_ISA names.
const Tiles& tiles();

}  // namespace riskcert
