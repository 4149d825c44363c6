// What is done with a model after it is trained, whichever kind it is.
#pragma once

#include "engine/model_state.hpp"

namespace riskcert {

/// The checksum of the model's file.
std::string checksum_of(const Model::State& state);

/// Refuses a table that lacks the groups or times by which the model was certified.
void check_same_units(const Model::State& state, const Table& table,
                      std::optional<std::size_t> block);

}  // namespace riskcert
