// The bounds on rounding errors, and the tests for missing values, need IEEE 754 arithmetic.
#pragma once

#include <cfenv>

#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || \
    (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "riskcert's certificates need IEEE 754 arithmetic: build without -ffast-math and its parts"
#endif

namespace riskcert {

/// While it lives, this thread and those that it starts round to nearest and keep subnormal
/// numbers. Merely loading a library that was linked with -ffast-math can turn those off.
class StandardArithmetic {
 public:
  StandardArithmetic() {
    std::fegetenv(&callers_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~StandardArithmetic() { std::fesetenv(&callers_); }
  StandardArithmetic(const StandardArithmetic&) = delete;
  StandardArithmetic& operator=(const StandardArithmetic&) = delete;

 private:
  std::fenv_t callers_{};
};

}  // namespace riskcert
