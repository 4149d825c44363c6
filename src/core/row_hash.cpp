#include "core/row_hash.hpp"

#include <bit>

#include "core/random.hpp"

namespace riskcert {

std::vector<std::uint64_t> row_hashes(const Matrix& points, Context& context) {
  std::vector<std::uint64_t> hashes(points.rows());
  context.for_ranges(points.rows(), 1024, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const Matrix::Row row = points.row(i);
      std::uint64_t sum = 0;
      for (std::size_t k = 0; k < row.values.size(); ++k) {
        // Adding 0.0 turns -0 into 0, whose bits stay 0 through every step.
        const auto bits = std::bit_cast<std::uint64_t>(row.values[k] + 0.0);
        const std::uint64_t mixed = (bits ^ (bits >> 32U)) *
                                    (0x9e3779b97f4a7c16ULL * row.column(k) + 0xbf58476d1ce4e5b9ULL);
        sum += mixed ^ (mixed >> 29U);
      }
      hashes[i] = scramble(sum);
    }
  });
  return hashes;
}

std::vector<std::size_t> first_copies(const Matrix& points,
                                      const std::vector<std::uint64_t>& hashes) {
  const std::size_t empty = points.rows();
  std::vector<std::size_t> table(std::bit_ceil(2 * points.rows() + 1), empty);
  std::vector<std::size_t> firsts(points.rows());
  for (std::size_t i = 0; i < points.rows(); ++i) {
    std::size_t slot = hashes[i] & (table.size() - 1);
    while (table[slot] != empty && (hashes[table[slot]] != hashes[i] ||
                                    compare_rows(points.row(table[slot]), points.row(i)) != 0)) {
      slot = (slot + 1) & (table.size() - 1);
    }
    if (table[slot] == empty) table[slot] = i;
    firsts[i] = table[slot];
  }
  return firsts;
}

std::size_t count_repeats(const Matrix& points, const std::vector<std::uint64_t>& hashes) {
  const std::vector<std::size_t> firsts = first_copies(points, hashes);
  std::size_t repeats = 0;
  for (std::size_t i = 0; i < firsts.size(); ++i) repeats += firsts[i] == i ? 0 : 1;
  return repeats;
}

int compare_rows(Matrix::Row x, Matrix::Row z) {
  for (std::size_t i = 0, j = 0; i < x.values.size() || j < z.values.size();) {
    const bool in_x = j == z.values.size() || (i < x.values.size() && x.column(i) <= z.column(j));
    const bool in_z = i == x.values.size() || (j < z.values.size() && z.column(j) <= x.column(i));
    const double left = in_x ? x.values[i++] : 0;
    const double right = in_z ? z.values[j++] : 0;
    if (left != right) return left < right ? -1 : 1;
  }
  return 0;
}

}  // namespace riskcert
