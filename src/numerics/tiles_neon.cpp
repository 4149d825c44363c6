#ifdef __aarch64__
#include <cstddef>

#include <arm_neon.h>

namespace {

constexpr std::size_t kWidth = 2;
using Doubles = double __attribute__((vector_size(8 * kWidth)));
using Singles = float __attribute__((vector_size(8 * kWidth)));
Doubles fused(Doubles a, Doubles b, Doubles c) { return vfmaq_f64(c, a, b); }
Doubles larger(Doubles a, Doubles b) { return vmaxnmq_f64(a, b); }
Doubles smaller(Doubles a, Doubles b) { return vminnmq_f64(a, b); }
Singles fused(Singles a, Singles b, Singles c) { return vfmaq_f32(c, a, b); }
Singles larger(Singles a, Singles b) { return vmaxnmq_f32(a, b); }
Singles smaller(Singles a, Singles b) { return vminnmq_f32(a, b); }

}  // namespace

#include "numerics/tiles_body.hpp"

const riskcert::Tiles riskcert::kNeonTiles = riskcert::make_tiles("neon");
#endif
