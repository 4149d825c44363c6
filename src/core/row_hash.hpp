#pragma once

#include <cstdint>
#include <vector>

#include "core/context.hpp"
#include "riskcert/matrix.hpp"

namespace riskcert {

/// A hash of each row's nonzero cells, so dense and sparse storage agree. Stored models hold a
/// digest of these, so it must never change. It catches mix-ups, not forgery.
std::vector<std::uint64_t> row_hashes(const Matrix& points, Context& context);

/// For each row, the first row that equals it.
std::vector<std::size_t> first_copies(const Matrix& points,
                                      const std::vector<std::uint64_t>& hashes);

/// How many rows equal an earlier one.
std::size_t count_repeats(const Matrix& points, const std::vector<std::uint64_t>& hashes);

/// A total order on rows by their values alone: negative, zero or positive, as strcmp.
int compare_rows(Matrix::Row x, Matrix::Row z);

}  // namespace riskcert
