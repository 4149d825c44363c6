#pragma once

#include "core/json.hpp"
#include "core/names.hpp"
#include "riskcert/series.hpp"

namespace riskcert::series {

inline constexpr Names<Family, 2> kFamilyNames{&option::family, {"polynomial", "trigonometric"}};
inline constexpr Names<Criterion, 5> kCriterionNames{&option::criterion,
                                                     {"aic", "bic", "vc", "mcic", "cv"}};

/// {"family", "options", "candidates", "chosen", "comparison", "rate"?}.
json::object selection_to_json(const Selection& selection);

}  // namespace riskcert::series
