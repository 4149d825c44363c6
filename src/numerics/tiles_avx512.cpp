#ifdef __x86_64__
#include <cstddef>

#include <immintrin.h>

namespace {

constexpr std::size_t kWidth = 8;
using Doubles = double __attribute__((vector_size(8 * kWidth)));
using Singles = float __attribute__((vector_size(8 * kWidth)));
Doubles fused(Doubles a, Doubles b, Doubles c) { return _mm512_fmadd_pd(a, b, c); }
Singles fused(Singles a, Singles b, Singles c) { return _mm512_fmadd_ps(a, b, c); }
template <class Any>
Any larger(Any a, Any b) {
  return a > b ? a : b;
}
template <class Any>
Any smaller(Any a, Any b) {
  return a < b ? a : b;
}

}  // namespace

#include "numerics/tiles_body.hpp"

const riskcert::Tiles riskcert::kAvx512Tiles = riskcert::make_tiles("avx512");
#endif
