#include "methods/rounds.hpp"

#include <algorithm>
#include <cmath>

#include "claims/unit_doubts.hpp"

namespace riskcert {
namespace {

struct Failure {
  std::size_t row;
  double violation;
};

std::vector<Failure> failures_among(const Procedure& procedure,
                                    const std::vector<std::size_t>& rows) {
  const std::vector<double> violations = procedure.violations(rows);
  if (violations.size() != rows.size()) {
    fail("the procedure gave ", violations.size(), " violations for ", rows.size(), " scenarios");
  }
  std::vector<Failure> failures;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (std::isnan(violations[i])) fail("the violation of scenario ", rows[i] + 1, " is NaN");
    if (violations[i] > 0) failures.push_back({rows[i], violations[i]});
  }
  return failures;
}

/// Copies of a row tie here, and are picked one by one like any other rows.
std::vector<std::size_t> worst_first(std::vector<Failure> failures, const Procedure& procedure) {
  std::stable_sort(failures.begin(), failures.end(), [&](const Failure& a, const Failure& b) {
    if (a.violation == b.violation) return procedure.precedes(a.row, b.row);
    return a.violation > b.violation;
  });
  std::vector<std::size_t> rows(failures.size());
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = failures[i].row;
  return rows;
}

}  // namespace

Rounds::Rounds(const Protocol& protocol, const Pilot& pilot, const PickRule& rule, Context& context)
    : protocol_(protocol),
      pilot_(pilot),
      rule_(rule),
      context_(context),
      training_(pilot.rows()),
      others_(pilot.certified_rows()) {}

void Rounds::run_stage(const Procedure& procedure, const Chooser& choose) {
  const std::size_t allowed =
      protocol_.method == Method::hold_out ? 0 : protocol_.max_picks.value_or(kUnlimited);
  const std::size_t earlier = picks_.picked.size();
  procedure.solve(training_);
  for (;;) {
    ++picks_.rounds;
    std::vector<Failure> failures = failures_among(procedure, others_);
    picks_.failing.clear();
    for (const Failure& failure : failures) picks_.failing.push_back(failure.row);
    const auto count = static_cast<double>(picks_.picked.size() - earlier);
    const std::size_t left = allowed - picks_.picked.size();
    std::vector<std::size_t> added;
    if (left > 0 && !failures.empty()) {
      added = worst_first(std::move(failures), procedure);
      const std::size_t batch = rule_.first_batch + static_cast<std::size_t>(rule_.growth * count);
      if (choose) {
        added = choose(added, left);
      } else {
        added.resize(std::min({added.size(), left, batch}));
      }
    }
    picks_.is_complete = added.empty();
    if (picks_.is_complete || picks_.rounds == rule_.max_rounds) return;
    context_.report("picking", count / (count + static_cast<double>(picks_.failing.size())));

    training_.insert(training_.end(), added.begin(), added.end());
    try {
      procedure.solve(training_);
    } catch (const OutOfTime&) {
      training_.resize(training_.size() - added.size());
      return;
    }
    picks_.picked.insert(picks_.picked.end(), added.begin(), added.end());
    std::sort(added.begin(), added.end());
    std::erase_if(others_, [&](std::size_t row) { return std::ranges::binary_search(added, row); });
  }
}

std::vector<bool> Rounds::counted() const {
  std::vector<bool> counts(training_.size() + others_.size());
  for (const std::size_t i : picks_.picked) counts[i] = true;
  for (const std::size_t i : picks_.failing) counts[i] = true;
  return counts;
}

std::vector<Message> Rounds::doubts() const {
  if (pilot_.units() == nullptr) return {};
  return doubt_units(pilot_, tally_failures({"error"}, pilot_, counted()).front(), protocol_.beta);
}

Certificate Rounds::conclude(const Question& question) const {
  const Budget budget(protocol_);
  const bool is_timed = rule_.is_timed && protocol_.method == Method::pick_to_learn;
  return riskcert::conclude(question, protocol_, pilot_, counted(),
                            is_timed ? budget.timed(picks_.rounds, picks_.is_complete) : budget);
}

}  // namespace riskcert
