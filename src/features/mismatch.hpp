#pragma once

#include <span>
#include <string>
#include <vector>

#include "features/encoding.hpp"

namespace riskcert {

/// Warnings about columns of a later table that are mostly unlike the pilot's.
/// `places` is as for `encode_dense`.
std::vector<std::string> unfamiliar_columns(const Encoding& encoding, const Table& table,
                                            std::span<const std::size_t> places);

/// Warnings about words that are no category of the model, but differ from one only in case,
/// spacing or accents.
std::vector<std::string> misspelt_categories(const Schema& schema, const Encoding& encoding,
                                             const Table& table,
                                             std::span<const std::size_t> places);

/// Warnings about the category None, which pandas reads as a missing cell and the command does not.
std::vector<std::string> lost_nones(const Encoding& encoding, const Table& table,
                                    std::span<const std::size_t> places);

}  // namespace riskcert
