// The checks behind `inspect`. Each takes every row of its observations for one draw.
#pragma once

#include "doubts/doubts.hpp"
#include "table/column_scores.hpp"

namespace riskcert {

/// A column whose rows are too alike gives an objection if it is named like a unit, and otherwise a
/// scope.
Doubts check_unit_columns(const Observations& seen);

std::optional<Objection> check_copies(const Observations& seen);
std::optional<Objection> check_near_copies(const Observations& seen);

/// Whether outcomes, features or targets follow the order of the rows, beyond what sorting
/// explains.
std::optional<Objection> check_order(const Observations& seen);
/// The same for outcomes that are in the order of time, which excuses nothing.
std::optional<Objection> check_order_in_time(std::span<const ColumnView> outcomes,
                                             std::size_t blocks);

/// At most `most` features that vary, as `varied_columns` gives them, but no row number or other
/// identifier.
std::vector<ColumnScores> compared_features(const Observations& seen, std::size_t most,
                                            double tie_chance = 1);

/// Whether the target holds classes, as far as a sample shows.
bool has_classes(const Observations& seen);

}  // namespace riskcert
