// Vapnik's bounds for the chosen member. They hold for all of a member's functions at once, and
// beta is split among the members, so it does not matter how the model was fitted or chosen.
#pragma once

#include "claims/tally.hpp"
#include "core/json.hpp"
#include "series/structure.hpp"

namespace riskcert::series {

/// At least the VC dimension of the sets {(x, y): (y - f(x))^2 > t}, over all t and all f in a
/// member of n terms. Clipping the loss adds no set. It is the lesser of two limits, both from
/// Dudley's theorem that {g + h > 0}, for one g and all h in a D-dimensional space, has dimension
/// D:
///  - (y - f)^2 - t = y^2 - 2 y f + (f^2 - t), with f^2 - t in the member of twice the degree;
///  - the set is {y - f - s > 0} or {f - y - s > 0}, with s = sqrt(t). On v rows these are 2v signs
///    with D = n + 1, so by Sauer's lemma at most (2ev / D)^D patterns: below 2^v once v > 4.7 D.
std::size_t loss_dimension(Family family, std::size_t inputs, std::size_t degree);

/// Claims both bounds of a selection whose model is chosen, where they apply. Gives each as an
/// entry of the result's "comparison", with what `bounds::evaluate` needs to recompute it.
json::array bound_losses(const Structure& structure, Selection& selection);

}  // namespace riskcert::series
