#include "bounds/common.hpp"

#include <cmath>
#include <utility>

#include "bounds/json.hpp"
#include "core/names.hpp"
#include "riskcert/option_records.hpp"

namespace riskcert {

std::string_view name_of(Status status) { return kStatusNames(status); }

void check_beta(double beta) {
  if (beta > 0 && beta < 0.5) return;
  fail(option::beta, " is ", beta, ", but must be above 0 and below 0.5",
       beta >= 0.5 ? Message(". It is the chance that the claim is false, not the confidence: for "
                             "99% confidence, give ",
                             option::beta("0.01"))
                   : "");
}

namespace bounds {

double checked_samples(Count samples, double beta) {
  if (samples < 1 || samples > kMaxSamples) {
    fail(option::samples, " is ", samples, ", but must be from 1 to ", kMaxSamples);
  }
  if (!(beta > 0 && beta < 1))
    fail(option::beta, " is ", beta, ", but must be above 0 and below 1");
  return static_cast<double>(samples);
}

double checked_rows(std::string_view input, Count rows, Count samples) {
  if (rows > samples)
    fail(OptionSpec{input}, " is ", rows, ", but cannot exceed ", option::samples, ", ", samples);
  return static_cast<double>(rows);
}

double checked_dimension(Count dimension) {
  if (dimension == 0) fail(OptionSpec{"dimension"}, " is 0, but must be at least 1");
  return static_cast<double>(dimension);
}

void check_range(std::string_view input, double value, double least, double most) {
  if (std::isfinite(value) && value >= least && value <= most) return;
  fail(OptionSpec{input}, " is ", value, ", but must be ",
       std::isinf(most) ? concat("finite and at least ", least)
                        : concat("from ", least, " to ", most));
}

Bound vacuous(std::string reason, double ceiling) {
  return {.status = Status::vacuous, .upper = ceiling, .reason = std::move(reason)};
}

Bound cut(double upper, double ceiling) {
  return upper < ceiling ? Bound{.status = Status::ok, .upper = upper} : vacuous("", ceiling);
}

}  // namespace bounds
}  // namespace riskcert
