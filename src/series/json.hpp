#pragma once

#include "core/json.hpp"
#include "core/names.hpp"
#include "riskcert/series.hpp"

namespace riskcert::series {

inline constexpr Names<Family, 2> kFamilyNames{&option::family, {"polynomial", "trigonometric"}};
inline constexpr Names<Criterion, 5> kCriterionNames{&option::criterion,
                                                     {"aic", "bic", "vc", "mcic", "cv"}};

/// A bound on the chosen model's mean loss, which paid for so many candidates.
json::object comparison_entry(const Claim& claim, const Bound& bound, const bounds::Values& inputs,
                              std::size_t candidates);
/// Sets the details, once the claims are checked against the table.
void describe(Selection& selection, const Table& table, json::array comparison);

}  // namespace riskcert::series
