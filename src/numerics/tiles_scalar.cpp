#include <cstddef>

namespace {

constexpr std::size_t kWidth = 1;
using Doubles = double __attribute__((vector_size(8 * kWidth)));
using Singles = float __attribute__((vector_size(8 * kWidth)));
template <class Any>
Any fused(Any a, Any b, Any c) {
  return a * b + c;
}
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

const riskcert::Tiles riskcert::kScalarTiles = riskcert::make_tiles("scalar");
