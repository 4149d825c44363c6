// Numbers for people. A printed claim is never stronger than the computed one.
#pragma once

#include <string>

namespace riskcert {

/// For an upper bound: 0.24001 gives "24.1%", and 1e-9 gives "1e-07%".
std::string percent_up(double share, int digits = 3);
/// For a lower bound.
std::string percent_down(double share, int digits = 3);
/// For a figure that is no bound: the nearest.
std::string percent(double share, int digits = 3);
std::string figure(double value, int digits = 4);

/// For bounds that are not shares.
std::string number_up(double value, int digits = 3);
std::string number_down(double value, int digits = 3);

/// 1 - beta, rounded down: "99%", "99.9999%", or "1 - 1e-30" where the nines are past counting.
std::string confidence(double beta);

}  // namespace riskcert
