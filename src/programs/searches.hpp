#pragma once

#include <vector>

#include "riskcert/matrix.hpp"

namespace riskcert::programs {

/// A batch of rows of `residuals`, which come worst first: the first, then for each constraint the
/// row that fails it most if none of the batch does as badly, then the next worst to make `least`.
///
/// Each is found by a search that only the batch before it determines, so a row that is not taken
/// has no effect. Both bounds of a run need that.
std::vector<std::size_t> worst_of_each(const Matrix& residuals, double tolerance, std::size_t least,
                                       std::size_t most);

}  // namespace riskcert::programs
