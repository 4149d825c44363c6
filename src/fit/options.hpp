#pragma once

#include "assess/options.hpp"
#include "claims/metrics.hpp"
#include "riskcert/fit.hpp"

namespace riskcert {

inline constexpr Names<Task, 2> kTaskNames{&option::task, {"classify", "regress"}};
inline std::string_view name_of(Task task) { return kTaskNames(task); }
inline void parse(std::string_view word, Task& value) { value = kTaskNames.parse(word); }

template <Either<FitOptions> Given, class Visit>
void for_each_option(Given& options, const Visit& visit) {
  visit(option::task, options.task);
  visit(option::risk, options.risk);
  visit(option::time_limit, options.time_limit);
  for_each_claim_option(options.claims, visit);
  for_each_option(options.claims.protocol, visit);
}

/// Those that are required, and then those that are listed.
std::vector<Metric> metrics_asked(const ClaimOptions& options);

/// Refuses options that no table could satisfy, before any work is done.
void check_fit_options(const FitOptions& options);

}  // namespace riskcert
