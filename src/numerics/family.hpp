// What each kind of kernel is. Its formulas are in switches without a default, so the compiler
// lists every place where a new kind needs one.
#pragma once

#include <array>
#include <string_view>

#include "riskcert/kernel.hpp"

namespace riskcert {

struct KernelFamily {
  std::string_view name;
  std::string_view title;
  bool has_gamma = true;
  /// Whether it reads `degree` and `coef0`.
  bool has_degree = false;
  /// Whether |phi(x)| is 1 for every x.
  bool is_bounded = false;
};

/// In the order of `KernelKind`.
inline constexpr std::array kKernelFamilies{
    KernelFamily{.name = "rbf", .title = "RBF", .is_bounded = true},
    KernelFamily{.name = "linear", .title = "linear", .has_gamma = false},
    KernelFamily{.name = "poly", .title = "polynomial", .has_degree = true},
    KernelFamily{.name = "laplace", .title = "Laplace", .is_bounded = true},
};

constexpr const KernelFamily& family_of(KernelKind kind) {
  return kKernelFamilies.at(static_cast<std::size_t>(kind));
}

}  // namespace riskcert
