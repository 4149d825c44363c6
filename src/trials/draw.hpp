#pragma once

#include <cstdint>
#include <vector>

#include "riskcert/study.hpp"

namespace riskcert {

/// The seed of a stream's trial, small enough for a spreadsheet to keep every digit.
std::uint64_t trial_seed(std::uint64_t seed, std::uint64_t stream);

/// The survey's step 2. docs/survey.md gives the order of the draws, which must never change.
struct Draw {
  Draw(const std::vector<DataSet>& data, std::uint64_t seed);

  std::size_t data_set = 0;
  std::size_t features = 0;
  /// In random order.
  Table training;
  Table test;
};

}  // namespace riskcert
