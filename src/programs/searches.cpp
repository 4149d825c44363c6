#include "programs/searches.hpp"

#include <algorithm>

namespace riskcert::programs {

std::vector<std::size_t> worst_of_each(const Matrix& residuals, double tolerance, std::size_t least,
                                       std::size_t most) {
  std::vector<std::size_t> worst(residuals.columns(), 0);
  std::vector<double> largest(residuals.columns(), tolerance);
  for (std::size_t i = 0; i < residuals.rows(); ++i) {
    const std::span<const double> row = residuals.row(i).values;
    for (std::size_t j = 0; j < row.size(); ++j) {
      if (row[j] > largest[j]) std::tie(largest[j], worst[j]) = std::pair(row[j], i);
    }
  }
  std::vector<std::size_t> batch;
  std::vector<bool> is_taken(residuals.rows());
  const auto take = [&](std::size_t i) {
    if (batch.size() < most && !is_taken[i]) batch.push_back(i);
    is_taken[i] = true;
  };
  take(0);
  for (std::size_t j = 0; j < worst.size(); ++j) {
    const auto is_as_bad = [&](std::size_t i) { return residuals.row(i).values[j] >= largest[j]; };
    if (std::ranges::none_of(batch, is_as_bad)) take(worst[j]);
  }
  for (std::size_t i = 0; i < residuals.rows() && batch.size() < least; ++i) take(i);
  return batch;
}

}  // namespace riskcert::programs
