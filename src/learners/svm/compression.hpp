#pragma once

#include <vector>

#include "learners/svm/solver/accuracy.hpp"
#include "learners/svm/training.hpp"

namespace riskcert {

/// What the duality gaps of a model's programs prove about their exact optima. The rows that an
/// optimum does not strictly clear are a compression with the preference property (Campi and
/// Garatti, JMLR 24, 2023, Theorems 22 and 24), and so is their union over the programs.
struct Compression {
  /// For each example: false only if every optimum strictly clears it.
  std::vector<bool> may_count;
  /// Whether |phi(x)| is unbounded, so that the longest row must join the compression to cover
  /// new rows that are longer still.
  bool needs_longest_row = false;
  /// Bounds the difference between the fit's functions and the optima's, on rows no longer than
  /// that.
  double drift = 0;
  double objective = 0;
  double gap = 0;

  /// With a single program: |w|, each point's |phi(x)|, and each point's <w, phi(x)>.
  double norm = 0;
  std::vector<double> feature_norms;
  std::vector<double> scores;

  /// The time ran out among the pairs of classes, so nothing is proved, and the drift, objective
  /// and gap are infinite.
  bool is_cut = false;
};

/// Machines without offsets get the optimal ones; other offsets are kept, and paid for in the
/// drift. Only a fit that has duels heeds `deadline`.
Compression compress(const HingeModel& svm, const Examples& examples, Training& training,
                     const Refinement& refinement, Context& context, const Deadline& deadline = {});

}  // namespace riskcert
