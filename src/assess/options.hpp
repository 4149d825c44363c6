#pragma once

#include "claims/protocol.hpp"
#include "riskcert/assess.hpp"

namespace riskcert {

/// Those that say what is to be claimed.
template <Either<ClaimOptions> Given, class Visit>
void for_each_claim_option(Given& options, const Visit& visit) {
  visit(option::metric, options.metrics);
  visit(option::require, options.require);
  visit(option::positive, options.positive);
  visit(option::threshold, options.threshold);
  visit(option::abstain, options.abstain);
  visit(option::loss_max, options.loss_max);
  visit(option::prevalence, options.prevalence);
  visit(option::subgroups, options.subgroups);
}

template <Either<ClaimOptions> Given, class Visit>
void for_each_option(Given& options, const Visit& visit) {
  for_each_claim_option(options, visit);
  visit(option::tune, options.tune);
  for_each_option(options.protocol, [&](const OptionSpec& spec, auto& value) {
    if (&spec != &option::method && &spec != &option::max_picks && &spec != &option::bound)
      visit(spec, value);
  });
}

}  // namespace riskcert
