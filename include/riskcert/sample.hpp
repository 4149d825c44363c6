#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "riskcert/result.hpp"
#include "riskcert/table.hpp"

namespace riskcert {

struct Distribution {
  std::string_view name;
  std::string_view description;
};

/// The built-in distributions, for trying things out and for checking certificates against truth.
std::vector<Distribution> distributions();
/// The same, for printing.
Result list_distributions();

/// Independent draws from one of them. Different seeds give independent samples.
Table sample(std::string_view distribution, std::size_t rows, std::uint64_t seed);

}  // namespace riskcert
