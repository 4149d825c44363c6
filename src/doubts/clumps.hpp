// Clumps that touch leave no gap. But the distances still grow faster at about the size of a clump
// than beyond, and if rows share their target only that far, a model can learn it by heart.
#pragma once

#include "doubts/neighbourhoods.hpp"

namespace riskcert {

/// `probes` were taken in the fine `columns`, which may be none.
bool has_clumps(const Observations& seen, std::span<const ColumnScores> columns,
                std::vector<Neighbourhood> probes);

}  // namespace riskcert
