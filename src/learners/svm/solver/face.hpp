#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "learners/svm/solver/elimination.hpp"
#include "learners/svm/solver/optimality.hpp"
#include "learners/svm/solver/tableau.hpp"

namespace riskcert {

/// The optimum over the members, which were free when it was made, and the outsiders that have been
/// admitted since. A ridge charges each step for its length, so repeated steps converge to it.
///
/// Most members stay free, and an `Elimination` deals with those by matrix products. The outsiders,
/// and the members that turn out to cross a bound, go to a `Tableau`. No variable ever leaves it,
/// so a step cannot go in circles.
class Face {
 public:
  /// `room` limits the variables of the tableau.
  Face(Precision precision, const Elimination::Setup& setup, const DualState& state,
       std::size_t room);

  /// False if the deadline passed, or the matrix is too near to singular for this ridge.
  [[nodiscard]] bool is_factored() const { return elimination_ != nullptr; }
  [[nodiscard]] bool has(std::size_t j) const { return has_[j] != 0; }
  [[nodiscard]] std::size_t room_left() const { return room_ - std::min(room_, tableau_.size()); }
  /// How often a hinge has reached or left a bound.
  [[nodiscard]] std::size_t changes() const { return tableau_.pivots(); }
  /// The size of the tableau.
  [[nodiscard]] std::size_t doubts() const { return tableau_.size(); }

  /// `outsiders` are further hinges, at a bound, that may move. Nothing if the deadline passed, the
  /// room ran out, or rounding error spoilt the step.
  std::optional<Move> step(const Optimality& optimality, std::vector<std::size_t> outsiders);

 private:
  using Kind = Elimination::Kind;
  struct Variable {
    Kind kind;
    std::size_t index;  // of the offset, of the hinge, or among the members
  };

  [[nodiscard]] std::size_t svm_of(const Variable& variable) const;
  [[nodiscard]] Tableau::Start start_of(const Variable& variable, double excess) const;
  void restart(const Optimality& optimality, const std::array<double, 2>& missing);
  void add(const Optimality& optimality, Kind kind, const std::vector<std::size_t>& which);
  [[nodiscard]] std::vector<std::size_t> doubtful_members(const std::vector<double>& steps) const;
  [[nodiscard]] Move move_by(const std::vector<double>& steps) const;
  bool meet_totals(Move& move, std::array<double, 2> missing) const;

  const DualState& state_;
  std::size_t room_;
  std::size_t offsets_;
  std::vector<std::size_t> members_;
  std::vector<char> has_;
  std::vector<char> is_doubted_;  // for each member
  std::vector<Variable> variables_;
  std::unique_ptr<Elimination> elimination_;
  Tableau tableau_;
};

}  // namespace riskcert
