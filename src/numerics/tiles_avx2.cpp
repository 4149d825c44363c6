#ifdef __x86_64__
#include <cstddef>

#include <immintrin.h>

namespace {

constexpr std::size_t kWidth = 4;
using Doubles = double __attribute__((vector_size(8 * kWidth)));
using Singles = float __attribute__((vector_size(8 * kWidth)));
Doubles fused(Doubles a, Doubles b, Doubles c) { return _mm256_fmadd_pd(a, b, c); }
Doubles larger(Doubles a, Doubles b) { return _mm256_max_pd(a, b); }
Doubles smaller(Doubles a, Doubles b) { return _mm256_min_pd(a, b); }
Singles fused(Singles a, Singles b, Singles c) { return _mm256_fmadd_ps(a, b, c); }
Singles larger(Singles a, Singles b) { return _mm256_max_ps(a, b); }
Singles smaller(Singles a, Singles b) { return _mm256_min_ps(a, b); }

}  // namespace

#include "numerics/tiles_body.hpp"

const riskcert::Tiles riskcert::kAvx2Tiles = riskcert::make_tiles("avx2");
#endif
