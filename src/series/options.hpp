#pragma once

#include "claims/option_table.hpp"
#include "riskcert/series.hpp"

namespace riskcert::series {

/// The options that only a series has, but for its family.
template <Either<Options> Given, class Visit>
void for_each_option(Given& options, const Visit& visit) {
  visit(option::max_degree, options.max_degree);
  visit(option::period, options.periods);
  visit(option::a1, options.a1);
  visit(option::a2, options.a2);
  visit(option::fit_vc, options.fit_vc);
  visit(option::loss_max, options.loss_max);
  visit(option::moment, options.moment);
  visit(option::tau, options.tau);
  visit(option::smoothness, options.smoothness);
}

}  // namespace riskcert::series
