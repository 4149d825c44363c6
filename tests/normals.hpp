#pragma once

#include <cstddef>
#include <vector>

#include "core/random.hpp"

namespace riskcert {

inline std::vector<double> normals(std::size_t count, Random& random) {
  std::vector<double> values(count);
  for (double& value : values) value = random.normal();
  return values;
}

}  // namespace riskcert
