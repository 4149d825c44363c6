#pragma once

#include "engine/model_state.hpp"

namespace riskcert {

/// Refuses a table that holds rows or groups that trained the model or chose its rule. `points` are
/// its preprocessed rows, and `hashes` theirs. `protocol.is_independent` vouches that groups whose
/// names recur are other ones.
void refuse_earlier_use(const Model::State& state, const Table& table, const Matrix& points,
                        const std::vector<std::uint64_t>& hashes, const Protocol& protocol,
                        Context& context);

}  // namespace riskcert
