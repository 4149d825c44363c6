// The nested members among which one is chosen, laid over the data.
#pragma once

#include <vector>

#include "riskcert/series.hpp"
#include "sampling/split.hpp"

namespace riskcert::series {

struct Structure {
  Matrix points{};
  std::vector<double> targets{};
  /// Half the range of each input, over all rows.
  std::vector<double> half_ranges{};
  /// The largest member, without coefficients.
  Model largest{};
  /// By degree: how many of its terms a member takes.
  std::vector<std::size_t> sizes{};
  /// The rows that had no say in which functions the members hold.
  std::vector<std::size_t> certified_rows{};
  bool needs_random_order = false;
  std::vector<std::string> population{};
};

/// Sets `max_degree`, `periods` and `pilot` in `options` to what is used.
Structure make_structure(const Table& table, const Split& split, Options& options);

}  // namespace riskcert::series
