// The PAC-Bayes bounds of Parrado-Hernandez, Ambroladze, Shawe-Taylor and Sun (JMLR 13, 2012). The
// posterior is a unit Gaussian at distance mu along the classifier's (w, b). Its error Q has
//
//   kl(mean of 1 - Phi(mu margin_i) || Q) <= (KL(posterior || prior) + ln((N + 1) / beta)) / N
//
// for every mu at once, and the classifier's own error is at most 2 Q.
#pragma once

#include <vector>

#include "riskcert/bounds.hpp"

namespace riskcert {

class PacBayes {
 public:
  /// `margins` are y f(x) / (|(w, b)| |(phi(x), 1)|) of the certified rows.
  explicit PacBayes(const std::vector<double>& margins);

  /// Corollary 4: the prior is centred on 0.
  [[nodiscard]] Bound plain(double beta) const;
  /// Corollary 7: priors at ten distances along a classifier learnt from the pilot, whose direction
  /// has this cosine with the posterior's.
  [[nodiscard]] Bound with_prior(double cosine, double beta) const;

 private:
  struct Point {
    double mu;
    double empirical;
  };
  [[nodiscard]] Bound best(const std::vector<double>& distances, double cosine, double beta) const;

  double samples_;
  std::vector<Point> curve_;
};

}  // namespace riskcert
