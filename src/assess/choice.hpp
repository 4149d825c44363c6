// Choosing a threshold, a sureness or a half-width that provably meets the requirements.
#pragma once

#include <optional>
#include <vector>

#include "assess/claim_maker.hpp"

namespace riskcert {

/// Which member of the rule is chosen.
using RuleParameter = std::optional<double> Rule::*;

std::string_view parameter_name(RuleParameter parameter);

struct ChosenRule {
  /// With the parameter unset if no value was shown to do.
  Rule rule;
  bool is_found = false;
  /// For each demand, its claims, or else the evidence on why it is not met.
  std::vector<std::vector<ClaimInterval>> shown{};
};

/// For one demand on a metric with a `key`, and single rows: an order statistic (Tong, Feng and Li,
/// Science Advances 4, 2018; Vovk, ACML 2012). It needs no pilot, and reads only the rows that meet
/// the metric's condition.
ChosenRule choose_by_rank(const ClaimMaker& maker, const Rule& fixed, RuleParameter parameter,
                          const Demand& demand, const Budget& budget);

/// For any demands: tests the pilot's list of values in order, each at the whole budget, and stops
/// at the first that fails (Angelopoulos, Bates, Candes, Jordan and Lei, arXiv:2110.01052). What is
/// then claimed is each demand itself, and no more.
ChosenRule choose_in_sequence(const ClaimMaker& maker, const Rule& fixed, RuleParameter parameter,
                              const std::vector<Demand>& demands, const Budget& budget);

}  // namespace riskcert
