#pragma once

#include <cstddef>

#include "riskcert/certificate.hpp"

namespace riskcert {

/// A share of beta. Every division of it is one of these, and is fixed before any row is counted.
class Budget {
 public:
  /// One candidate's share.
  explicit Budget(const Protocol& protocol)
      : total_(protocol.beta), candidates_(static_cast<double>(protocol.candidates)) {}

  /// One of so many claims that must be true together.
  [[nodiscard]] Budget among(std::size_t claims) const {
    Budget part = *this;
    part.share_ /= static_cast<double>(claims);
    return part;
  }

  /// Under a time limit the clock chooses the last round, so each round that it might have chosen
  /// is paid for: half goes to running to the end, and 1 / (2 t (t + 1)) to stopping at round t.
  [[nodiscard]] Budget timed(std::size_t rounds, bool is_complete) const {
    return among(is_complete ? 2 : 2 * rounds * (rounds + 1));
  }

  /// Rounded down, unless it is exact.
  [[nodiscard]] double beta() const {
    const double beta = total_ * share_ / candidates_;
    return share_ == 1 && candidates_ == 1 ? beta : beta * (1 - 1e-15);
  }
  [[nodiscard]] double total() const { return total_; }

 private:
  double total_;
  double candidates_;
  double share_ = 1;
};

}  // namespace riskcert
