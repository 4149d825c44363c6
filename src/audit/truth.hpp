// The true risk of a decision on a built-in distribution: exact where possible, else enclosed.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "riskcert/model.hpp"

namespace riskcert {

/// The chance that a fresh sample leads to a wrong verdict on one certificate.
inline constexpr double kVerdictError = 1e-5;

/// In rising order of concern.
enum class Verdict : std::uint8_t { vacuous, holds, undecided, fails };

/// "The risk is at most `upper`", among the rows with this label or else among all.
struct RiskClaim {
  double upper = 1;
  std::optional<double> label{};
};

struct Finding {
  Verdict verdict = Verdict::vacuous;
  /// Of the claim that came nearest to failing. The risk is an estimate if there are `test_rows`.
  double upper = 1;
  std::optional<double> risk{};
  std::size_t test_rows = 0;

  /// The finding on a risk that is known exactly.
  static Finding exact(double upper, double risk);
  /// Claims that are made together fail if any does.
  void join(const Finding& other);
};

/// For each row of a table, whether the decision fails on it.
using FailureTest = std::function<std::vector<bool>(const Table&)>;

/// P(Z > z) for a standard normal Z.
double normal_tail(double z);

/// The sum over every possible row, if the distribution has few.
std::optional<double> enumerated_risk(std::string_view distribution, const FailureTest& fails,
                                      std::optional<double> label = {});
/// The closed form, for a linear two-class SVM on Gaussian classes.
std::optional<double> gaussian_risk(std::string_view distribution, const Model& model,
                                    std::optional<double> label = {});
/// Draws ever larger samples until a confidence interval lies on one side of each claim.
Finding judge_by_sampling(std::string_view distribution, const FailureTest& fails,
                          const std::vector<RiskClaim>& claims, std::uint64_t seed);

/// By the first of those that applies. `seed` is that of the training sample.
Finding judge_model(std::string_view distribution, const Model& model,
                    const std::vector<RiskClaim>& claims, std::uint64_t seed);

}  // namespace riskcert
