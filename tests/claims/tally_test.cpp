#include "claims/tally.hpp"

#include <gtest/gtest.h>

#include "core/random.hpp"

namespace riskcert {
namespace {

TEST(Tally, BoundsTheMeanOfLossesThatMayBeNegative) {
  constexpr int kTrials = 400;
  constexpr double kTrueMean = 0.1 - 0.3;
  Claim subject = subject_of("loss");
  subject.loss_min = -1;
  subject.loss_max = 1;
  Random random(1);
  int false_claims = 0;
  double mean_limit = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    Tally tally;
    for (int i = 0; i < 500; ++i) {
      const double draw = random.uniform();
      tally.add_loss(static_cast<double>(draw < 0.1) - static_cast<double>(draw > 0.7),
                     range_of(subject));
    }
    const double limit = make_claim(subject, tally, Budget({.beta = 0.1})).limit;
    false_claims += limit < kTrueMean ? 1 : 0;
    mean_limit += limit / kTrials;
  }
  EXPECT_LE(false_claims, 0.1 * kTrials);
  EXPECT_LT(mean_limit, kTrueMean + 0.08);
}

}  // namespace
}  // namespace riskcert
