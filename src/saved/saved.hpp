// What is done with a model after it is trained, whichever kind it is.
#pragma once

#include "engine/model_state.hpp"

namespace riskcert {

/// The checksum of the model's file.
std::string checksum_of(const Model::State& state);

/// Whether the model would answer otherwise under this rule than under its own.
bool is_new(const Rule& rule, const Model::State& state);

/// `assess`, for a front end that spells options in its own way.
AssessedModel assess(const Model& model, const Table& table, const ClaimOptions& options,
                     const Control& control, std::vector<Message>& warnings);

/// Refuses a table that lacks the groups or times by which the model was certified.
void check_same_units(const Model::State& state, const Table& table,
                      std::optional<std::size_t> block);

/// The first line of an answer about it.
std::string verdict_of(const Verification& verification);

}  // namespace riskcert
