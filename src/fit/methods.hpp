// The two ways to certify what was learnt on the pilot.
#pragma once

#include "claims/protocol.hpp"
#include "doubts/doubts.hpp"
#include "fit/lesson.hpp"

namespace riskcert {

struct Judged {
  ridge::Ensemble predictor;
  Assessment assessment{};
  Picks picks{{}, {}, 0, true};
  /// Of a regression's intervals, on the certified rows.
  std::optional<double> mean_half_width{};
  std::vector<Message> warnings{};
  /// Of the certified rows, in their order.
  Outcomes outcomes{};
};

/// Assesses the predictor on the certified rows.
Judged hold_out(const Lesson& lesson, const ridge::Ensemble& predictor, Context& context);

/// Trains a classifier further on the certified rows that it gets wrong.
Judged pick_to_learn(const Lesson& lesson, const ridge::Ensemble& start, const Deadline& deadline,
                     std::size_t max_rounds, Context& context);

/// Withholds the claims if the whole table, or the certified rows' outcomes, contradict them.
void check_assumptions(const Lesson& lesson, const Protocol& protocol, Judged& judged);

}  // namespace riskcert
