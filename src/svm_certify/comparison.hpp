#pragma once

#include <string>
#include <vector>

#include "svm_certify/evidence.hpp"

namespace riskcert {

struct Compared {
  std::string name;
  Bound bound;
  /// What the bound needs beyond independent draws, and no sample can confirm.
  std::string assumes{};
};

/// The survey's bounds for the same model, the certificate's first. Each is true at its own beta,
/// on the certified rows and after paying for the candidates; their minimum is no certificate.
std::vector<Compared> compare_bounds(const Prepared& prepared, const Options& options,
                                     const Outcome& outcome, const Evidence& evidence,
                                     const Deadline& deadline, Context& context);

json::array to_json(const std::vector<Compared>& comparison);

}  // namespace riskcert
