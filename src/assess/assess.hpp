#pragma once

#include <memory>

#include "assess/answers.hpp"
#include "core/context.hpp"
#include "core/json.hpp"
#include "riskcert/assess.hpp"
#include "sampling/units.hpp"

namespace riskcert {

/// The one hold-out. `table` gives the rows' units, subgroups and lines, and seeds the pilot if one
/// is needed. The claims are not yet checked against the rows, for which it hands over the `units`.
Assessment assess_answers(const Answers& answers, const Table& table, const ClaimOptions& given,
                          Context& context, std::shared_ptr<const Units>* units = nullptr);

/// Withholds the claims if the table or the answers contradict what they assume.
void check_assumptions(const Answers& answers, const Table& table, const Units* units,
                       Assessment& assessment);

/// Notes what was read, and that the model is taken to be independent of it. `features` is a digest
/// of those, if a model read them.
void record_source(const Table& table, std::uint64_t features, Assessment& assessment);
/// Adds the other estimates and the curve to the details.
void add_estimates(Assessment& assessment);

}  // namespace riskcert
