// The body of Tiles, compiled once for each instruction set. The including file first defines
// kWidth, Vector, fused, larger and smaller (which give their second argument for a NaN) in an
// anonymous namespace. Everything here has internal linkage
// and calls no template of a library, so the linker cannot swap in another set's code.
#pragma once

#include "kernels/tiles.hpp"

// NOLINTBEGIN(modernize-avoid-c-arrays, misc-definitions-in-headers, cert-dcl59-cpp)
namespace riskcert {
namespace {

using Bits = std::uint64_t __attribute__((vector_size(sizeof(Vector))));

constexpr std::size_t kVectorsPerRow = kLanes / kWidth;
constexpr std::size_t kVectorsPerPad = kPadding / kWidth;

Vector load(const double* from) {
  Vector value;
  __builtin_memcpy(&value, from, sizeof value);
  return value;
}
void store(double* to, Vector value) { __builtin_memcpy(to, &value, sizeof value); }
Vector splat(double value) { return value - Vector{}; }
Vector magnitude(Vector value) {
  return __builtin_bit_cast(Vector, __builtin_bit_cast(Bits, value) & (~std::uint64_t{0} >> 1U));
}
double fused_scalar(double a, double b, double c) { return fused(splat(a), splat(b), splat(c))[0]; }

enum class Term { product, negative_product, squared_difference, absolute_difference };

// Rows by two vectors of sums stay in registers for the whole depth.
template <Term Kind, std::size_t Rows>
void product_tile(const Product& job, std::size_t row, std::size_t lane) {
  double* out = job.out + row * job.out_step + lane;
  const double* rows[Rows];
  Vector left[Rows];
  Vector right[Rows];
#pragma GCC unroll 8
  for (std::size_t r = 0; r < Rows; ++r) {
    rows[r] = job.rows[row + r];
    left[r] = right[r] = Vector{};
  }
  const double* line = job.panel + lane;
  const std::size_t row_step = job.row_step;
  const std::size_t panel_step = job.panel_step;
  for (std::size_t k = 0; k != job.depth * row_step; k += row_step, line += panel_step) {
    const Vector b_left = load(line);
    const Vector b_right = load(line + kWidth);
#pragma GCC unroll 8
    for (std::size_t r = 0; r < Rows; ++r) {
      const Vector a = splat(rows[r][k]);
      if constexpr (Kind == Term::squared_difference) {
        left[r] = fused(a - b_left, a - b_left, left[r]);
        right[r] = fused(a - b_right, a - b_right, right[r]);
      } else if constexpr (Kind == Term::absolute_difference) {
        left[r] += magnitude(a - b_left);
        right[r] += magnitude(a - b_right);
      } else {
        left[r] = fused(a, b_left, left[r]);
        right[r] = fused(a, b_right, right[r]);
      }
    }
  }
#pragma GCC unroll 8
  for (std::size_t r = 0; r < Rows; ++r, out += job.out_step) {
    store(out, Kind == Term::negative_product ? load(out) - left[r] : left[r]);
    store(out + kWidth, Kind == Term::negative_product ? load(out + kWidth) - right[r] : right[r]);
  }
}

template <Term Kind, std::size_t Rows>
void product(const Product& job, std::size_t row) {
  for (; row + Rows <= job.row_count; row += Rows) {
    for (std::size_t lane = 0; lane < job.lanes; lane += 2 * kWidth) {
      product_tile<Kind, Rows>(job, row, lane);
    }
  }
  if constexpr (Rows > 1) product<Kind, Rows == 6 ? 4 : Rows / 2>(job, row);
}

void multiply(const Product& job) { product<Term::product, 6>(job, 0); }
void multiply_subtract(const Product& job) { product<Term::negative_product, 6>(job, 0); }
void squared_distance(const Product& job) { product<Term::squared_difference, 4>(job, 0); }
void absolute_distance(const Product& job) { product<Term::absolute_difference, 4>(job, 0); }

template <bool HasSlots>
void sparse_rows(const SparseProduct& job) {
  for (std::size_t r = 0; r < job.row_count; ++r) {
    Vector sums[kVectorsPerRow] = {};
    for (std::size_t entry = job.starts[r]; entry < job.starts[r + 1]; ++entry) {
      const std::size_t line = HasSlots ? job.slots[job.indices[entry]] : job.indices[entry];
      if (HasSlots && line == 0) continue;
      const Vector value = splat(job.values[entry]);
#pragma GCC unroll 16
      for (std::size_t v = 0; v < kVectorsPerRow; ++v) {
        sums[v] = fused(value, load(job.panel + line * kLanes + v * kWidth), sums[v]);
      }
    }
#pragma GCC unroll 16
    for (std::size_t v = 0; v < kVectorsPerRow; ++v) {
      store(job.out + r * kLanes + v * kWidth, sums[v]);
    }
  }
}

void multiply_sparse(const SparseProduct& job) {
  job.slots != nullptr ? sparse_rows<true>(job) : sparse_rows<false>(job);
}

// 2^y = 2^n (1 + f P(f)), with n the integer nearest y, f = y - n, and P the Chebyshev fit of
// degree
// 10. The floor on y keeps products of kernel values clear of slow subnormal numbers.
void exp2_block(double* block, std::size_t rows, double scale, const double* row_terms,
                const double* lane_terms) {
  constexpr double kFit[] = {0x1.e9d3fe3952179p-32, 0x1.e6063f7217bc6p-28, 0x1.b524fae627834p-24,
                             0x1.62bfd47773353p-20, 0x1.ffcbfc670dcd4p-17, 0x1.430913096fd9fp-13,
                             0x1.5d87fe78a5276p-10, 0x1.3b2ab6fba1ddap-7,  0x1.c6b08d704a0c2p-5,
                             0x1.ebfbdff82c598p-3,  0x1.62e42fefa39efp-1,  1};
  constexpr std::size_t kChains = kVectorsPerRow < 8 ? kVectorsPerRow : 8;  // hides the latency
  const Vector rounder = splat(0x1.8p52);
  for (std::size_t at = 0; at < rows * kLanes; at += kChains * kWidth) {
    Vector fraction[kChains];
    Vector series[kChains];
    Bits exponent[kChains];
#pragma GCC unroll 8
    for (std::size_t v = 0; v < kChains; ++v) {
      const Vector terms = row_terms[at / kLanes] + load(lane_terms + at % kLanes + v * kWidth);
      const Vector any = fused(splat(scale), load(block + at + v * kWidth), terms);
      const Vector y = smaller(larger(any, splat(-144)), Vector{});
      const Vector rounded = y + rounder;
      exponent[v] = __builtin_bit_cast(Bits, rounded) << 52U;
      fraction[v] = y - (rounded - rounder);
      series[v] = splat(kFit[0]);
    }
#pragma GCC unroll 16
    for (std::size_t term = 1; term < sizeof kFit / sizeof kFit[0]; ++term) {
#pragma GCC unroll 8
      for (std::size_t v = 0; v < kChains; ++v) {
        series[v] = fused(series[v], fraction[v], splat(kFit[term]));
      }
    }
#pragma GCC unroll 8
    for (std::size_t v = 0; v < kChains; ++v) {
      const Bits scaled = __builtin_bit_cast(Bits, series[v]) + exponent[v];
      store(block + at + v * kWidth, __builtin_bit_cast(Vector, scaled));
    }
  }
}

void square_root(double* values, std::size_t size) {
  // Plain enough for the compiler to vectorise.
  for (std::size_t at = 0; at < size; ++at) values[at] = __builtin_sqrt(values[at]);
}

void power(double* block, std::size_t rows, double scale, double shift, unsigned degree) {
  for (std::size_t at = 0; at < rows * kLanes; at += kWidth) {
    const Vector base = fused(splat(scale), load(block + at), splat(shift));
    Vector result = base;
    for (unsigned factor = 1; factor < degree; ++factor) result *= base;
    store(block + at, result);
  }
}

void weighted_sum(const double* block, const std::uint32_t* rows, const double* weights,
                  std::size_t count, double* sums) {
  for (std::size_t first = 0; first < count; first += kTermsPerCarry) {
    const std::size_t last = first + kTermsPerCarry < count ? first + kTermsPerCarry : count;
    Vector parts[kVectorsPerRow] = {};
    for (std::size_t t = first; t < last; ++t) {
#pragma GCC unroll 16
      for (std::size_t v = 0; v < kVectorsPerRow; ++v) {
        parts[v] = fused(splat(weights[t]), load(block + rows[t] * kLanes + v * kWidth), parts[v]);
      }
    }
#pragma GCC unroll 16
    for (std::size_t v = 0; v < kVectorsPerRow; ++v) {  // Knuth's two-sum
      double* high = sums + v * kWidth;
      const Vector before = load(high);
      const Vector after = before + parts[v];
      const Vector added = after - before;
      store(high, after);
      store(high + kLanes, load(high + kLanes) + ((before - (after - added)) + (parts[v] - added)));
    }
  }
}

// Always kPadding running sums, whatever the width of a vector.
double dot(const double* x, const double* y, std::size_t size) {
  std::size_t at = 0;
  double total = 0;
  if (size >= kPadding) {
    Vector sums[kVectorsPerPad] = {};
    for (; at + kPadding <= size; at += kPadding) {
#pragma GCC unroll 16
      for (std::size_t v = 0; v < kVectorsPerPad; ++v) {
        sums[v] = fused(load(x + at + v * kWidth), load(y + at + v * kWidth), sums[v]);
      }
    }
    double parts[kPadding];
    __builtin_memcpy(parts, sums, sizeof parts);
#pragma GCC unroll 4
    for (std::size_t half = kPadding / 2; half > 0; half /= 2) {
      for (std::size_t i = 0; i < half; ++i) parts[i] += parts[i + half];
    }
    total = parts[0];
  }
  for (; at < size; ++at) total += x[at] * y[at];
  return total;
}

double signed_sum(const double* terms, const double* keys, double pivot, std::size_t size) {
  Vector sums[kVectorsPerPad] = {};
  for (std::size_t first = 0; first < size; first += kPadding) {
#pragma GCC unroll 16
    for (std::size_t v = 0; v < kVectorsPerPad; ++v) {
      const Vector term = load(terms + first + v * kWidth);
      sums[v] += load(keys + first + v * kWidth) > splat(pivot) ? term : -term;
    }
  }
  double total = 0;
  for (std::size_t i = 0; i < kPadding; ++i) total += sums[i / kWidth][i % kWidth];
  return total;
}

void add_multiple(double* y, double factor, const double* x, std::size_t size) {
  std::size_t at = 0;
  for (; at + kWidth <= size; at += kWidth) {
    store(y + at, fused(splat(factor), load(x + at), load(y + at)));
  }
  for (; at < size; ++at) y[at] = fused_scalar(factor, x[at], y[at]);
}

void rotate(double* __restrict x, double* __restrict y, double cosine, double sine,
            std::size_t size) {
  for (std::size_t at = 0; at < size; ++at) {  // plain enough for the compiler to vectorise
    const double turned = cosine * x[at] + sine * y[at];
    y[at] = cosine * y[at] - sine * x[at];
    x[at] = turned;
  }
}

double largest_of(const Vector (&vectors)[kVectorsPerPad]) {
  Vector best = vectors[0];
  for (std::size_t v = 1; v < kVectorsPerPad; ++v) best = larger(vectors[v], best);
  double value = best[0];
  for (std::size_t i = 1; i < kWidth; ++i) value = best[i] > value ? best[i] : value;
  return value;
}

std::size_t first_reaching(double value, const double* values, std::size_t size) {
  for (std::size_t at = 0; at < size; at += kPadding) {
    Vector vectors[kVectorsPerPad];
#pragma GCC unroll 16
    for (std::size_t v = 0; v < kVectorsPerPad; ++v) vectors[v] = load(values + at + v * kWidth);
    if (largest_of(vectors) < value) continue;
    for (std::size_t i = at; i < at + kPadding; ++i) {
      if (values[i] >= value) return i;
    }
  }
  return 0;
}

Largest move_pair(const PairSearch& job, double step, const double* raised, const double* lowered) {
  const PairSearch search = job;  // a copy cannot alias the arrays
  Vector best[kVectorsPerPad];
  for (Vector& vector : best) vector = splat(-__builtin_inf());
  for (std::size_t first = 0; first < search.size; first += kPadding) {
#pragma GCC unroll 16
    for (std::size_t v = 0; v < kVectorsPerPad; ++v) {
      const std::size_t at = first + v * kWidth;
      const Vector residual =
          fused(splat(step), load(lowered + at) - load(raised + at), load(search.residuals + at));
      const Vector allowed = residual - load(search.rise_mask + at);
      store(search.residuals + at, residual);
      store(search.scratch + at, allowed);
      best[v] = larger(allowed, best[v]);
    }
  }
  const double value = largest_of(best);
  return {first_reaching(value, search.scratch, search.size), value};
}

// The second-order rule of Fan, Chen and Lin (JMLR 6, 2005).
Largest best_partner(const PairSearch& job, std::size_t raised, const double* kernel_row) {
  const PairSearch search = job;
  const Vector residual = splat(search.residuals[raised]);
  const Vector diagonal = splat(search.diagonal[raised]);
  const Vector least_curvature = diagonal * 1e-15 + 1e-200;
  Vector best[kVectorsPerPad] = {};
  Vector widest[kVectorsPerPad] = {};
  for (std::size_t first = 0; first < search.size; first += kPadding) {
#pragma GCC unroll 16
    for (std::size_t v = 0; v < kVectorsPerPad; ++v) {
      const std::size_t at = first + v * kWidth;
      const Vector difference =
          larger(residual - load(search.residuals + at) - load(search.fall_mask + at), Vector{});
      const Vector curvature =
          fused(splat(-2), load(kernel_row + at), diagonal + load(search.diagonal + at));
      const Vector gain = difference * difference / larger(curvature, least_curvature);
      store(search.scratch + at, gain);
      best[v] = larger(gain, best[v]);
      widest[v] = larger(difference, widest[v]);
    }
  }
  return {first_reaching(largest_of(best), search.scratch, search.size), largest_of(widest)};
}

constexpr Tiles make_tiles(const char* name) {
  return {name,
          multiply,
          multiply_subtract,
          squared_distance,
          absolute_distance,
          multiply_sparse,
          exp2_block,
          square_root,
          power,
          weighted_sum,
          dot,
          signed_sum,
          add_multiple,
          rotate,
          move_pair,
          best_partner};
}

}  // namespace
}  // namespace riskcert
// NOLINTEND(modernize-avoid-c-arrays, misc-definitions-in-headers, cert-dcl59-cpp)
