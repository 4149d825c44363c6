#pragma once

#include <optional>
#include <vector>

#include "svm_certify/plan.hpp"

namespace riskcert {

/// What the bounds for a two-class SVM read, over the certified rows.
struct Margins {
  /// y f(x) and |phi(x)| of each.
  std::vector<double> values;
  std::vector<double> feature_norms;
  double error = 0;
  double ramp_loss = 0;
  double radius = 0;
  double norm = 0;
  /// The VC dimension of the kernel's classifiers, if it is finite and can be counted.
  std::optional<bounds::Count> dimension{};
};

/// The model's answers on its own table.
struct Evidence {
  Predictions predictions;
  /// The share of all rows on which it fails.
  double training_error = 0;
  std::optional<Margins> margins{};
};

Evidence gather_evidence(const Prepared& prepared, const Outcome& outcome, Context& context);

/// What is kept of it: the training error, and what the pictures draw.
json::object to_json(const Evidence& evidence, const std::vector<double>& targets);

/// Whether one of the rows' values in a column equals another's, as far as a sample shows.
bool has_tied_values(const Matrix& points);

}  // namespace riskcert
