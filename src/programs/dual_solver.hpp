#pragma once

#include <map>
#include <vector>

#include "programs/row_store.hpp"
#include "programs/working_set.hpp"

namespace riskcert::programs {

/// Solves, for H positive semidefinite and rows that may come and go between calls,
///
///   minimise x'Hx/2 + c'x + penalty * sum of s_g
///   subject to a'x - b <= 0 for a row without a group, and a'x - b <= s_g, s_g >= 0 in group g,
///
/// where an infinite penalty means s = 0. The rows must bound x.
///
/// The method is Goldfarb and Idnani's dual one (Math. Programming 27, 1983) in null-space form: it
/// keeps the multipliers feasible and brings in violated rows one by one, so a new row costs a few
/// sparse solves. After a row has gone, primal steps make the multipliers feasible again. An
/// equality enters the working set once and stays, unless those before it imply it.
///
/// That needs strict convexity, which comes from a proximal term ridge |x - centre|^2 / 2
/// (Rockafellar, SIAM J. Control Optim. 14, 1976). The first centre is 0 and the ridge tiny, so
/// among many optima the shortest is found, and degenerate steps do not cycle. Moving the centre to
/// x until x stays there removes the term's bias.
///
/// The s_g are never stored. One row of each group, its key, is taken to equal s_g (at first the
/// row 0 <= s_g). The key joins the cost, the others must stay below it, and their multipliers may
/// sum to at most the penalty (Dantzig and Van Slyke's generalised upper bounds, 1967).
class DualSolver {
 public:
  enum class Outcome { optimal, inexact, infeasible };
  /// Sums of multipliers, by group.
  using Prices = std::map<std::size_t, double>;

  /// `context` must outlive the solver.
  DualSolver(Quadratic cost, double penalty, Context& context);

  /// Returns the number by which the row is known.
  std::size_t add_row(const Halfspace& row, std::size_t group = kNone) {
    return rows_.add(row, group, penalty_ < kInfinity && group != kNone);
  }
  /// Only before the first `solve`.
  void add_equality(const Halfspace& row) { rows_.add_equality(row); }
  /// Only with an infinite penalty.
  void remove_group(std::size_t group);

  Outcome solve();

  [[nodiscard]] const VectorXd& point() const { return point_; }
  /// c, with the penalties of the groups that are violated.
  [[nodiscard]] const VectorXd& gradient() const { return gradient_; }
  /// Of the groups that have an active row besides their key.
  [[nodiscard]] Prices prices() const;
  /// The active inequalities, each with its multiplier.
  [[nodiscard]] std::map<std::size_t, double> multipliers() const;
  /// After `Outcome::infeasible`: the groups in a set of rows that cannot all hold.
  [[nodiscard]] const std::vector<std::size_t>& conflict() const { return conflict_; }

 private:
  /// What a slot of the working set holds.
  struct Active {
    std::size_t row = kNone;
    std::size_t group = kNone;
    /// Of the row less its key.
    double limit = 0;
    bool may_leave = false;
  };
  /// How far a multiplier can grow until an active row's, or else a group's key's, is 0.
  struct Block {
    double step = kInfinity;
    std::size_t slot = kNone;
    std::size_t group = kNone;
  };

  [[nodiscard]] VectorXd slope() const { return gradient_ + *hessian_ * point_; }
  [[nodiscard]] double slope_noise() const;
  [[nodiscard]] std::size_t wrong_slot() const;
  [[nodiscard]] std::size_t overpaid_group() const;
  [[nodiscard]] double least_rate(const VectorXd& rates, std::size_t row) const;
  [[nodiscard]] double range_of(std::size_t slot) const;
  [[nodiscard]] Block first_block(const VectorXd& rates, std::size_t row, double multiplier) const;
  [[nodiscard]] Block first_spent(const VectorXd& rates, std::size_t row, double multiplier) const;

  void sum_gradient();
  void activate(std::size_t row, Halfspace side, const VectorXd& coordinates, double multiplier);
  bool try_to_activate(std::size_t row, double multiplier);
  void deactivate(std::size_t slot);
  void set_key(std::size_t row);
  void replace_key(std::size_t group);
  void hold_at_bounds();
  void take_equality(std::size_t row);
  double refine();
  void settle();
  bool stop_at_first_row(const VectorXd& from);
  void drop_wrong_multipliers();
  Outcome restore_feasibility();
  Outcome solve_with_ridge(double share);
  void flip(std::size_t slot, VectorXd& coordinates);
  double flip_bounds(std::size_t row, double excess, VectorXd& coordinates);
  bool bring_in(std::size_t row);
  bool excuse(std::size_t row, const Halfspace& side, const VectorXd& rates);
  void note_conflict(std::size_t row, const VectorXd& rates);

  Context* context_;
  std::shared_ptr<const SparseMatrix> hessian_;
  VectorXd linear_;
  /// The square roots of H's diagonal.
  VectorXd bends_;
  double penalty_;
  RowStore rows_;
  WorkingSet set_;
  /// Both by slot.
  std::vector<Active> active_;
  VectorXd multipliers_;
  /// c plus the penalty times the keys' normals, and the size of that sum's terms.
  VectorXd gradient_;
  double gradient_size_ = 0;
  /// 0 until the first `solve`.
  double first_ridge_ = 0;
  double ridge_ = 1;
  VectorXd centre_;
  VectorXd point_;
  /// The largest size that the point has had since it was settled, and the steps since then.
  double reach_ = 0;
  std::size_t steps_ = 0;
  std::vector<std::size_t> conflict_;
};

}  // namespace riskcert::programs
