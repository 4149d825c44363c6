#pragma once

#include <optional>
#include <span>
#include <vector>

#include "programs/rays.hpp"
#include "programs/solver.hpp"

namespace riskcert::programs {

/// Solves a program on a list of scenarios that grows from call to call. It reads no others, and
/// knows these only by their place in the list, as Pick-to-Learn demands.
class IncrementalSolver {
 public:
  using Rows = std::span<const std::size_t>;
  /// A constraint of the scenario at `place`, or a fixed one if that is `kNone`.
  struct Origin {
    std::size_t place = kNone;
    std::size_t constraint = kNone;
  };

  /// The arguments must outlive it. An infinite `penalty` means hard constraints.
  IncrementalSolver(const Program::Form& form, const Matrix& cells, const SolveOptions& options,
                    double penalty, Context& context);

  /// `rows` must start with those of the last call. Where they conflict, it discards some if the
  /// options allow, and otherwise throws `Infeasible`.
  void solve(Rows rows);
  /// Where the scenarios with a positive multiplier are in the list, the dearest first.
  [[nodiscard]] std::vector<std::size_t> binding() const;
  /// Of the active inequalities, without the bounds on variables.
  [[nodiscard]] std::vector<std::pair<Origin, double>> multipliers() const;
  /// Takes effect in the next `solve`.
  void discard(std::size_t place);

  [[nodiscard]] const std::vector<double>& values() const { return values_; }
  /// Places in the list.
  [[nodiscard]] const std::vector<std::size_t>& discarded() const { return discarded_; }
  [[nodiscard]] bool has_converged() const { return has_converged_; }
  /// A variable that rests on the box, if any.
  [[nodiscard]] std::optional<std::size_t> variable_on_box() const;

 private:
  void start(Rows rows);
  [[nodiscard]] Halfspace in_units(Halfspace row) const;
  void add(const Halfspace& row, Origin origin);
  void hand_over(Rows rows, Origin origin);
  void resolve(Rows rows);
  void watch_for_rays(const Quadratic& cost, std::span<const Halfspace> certain);
  void read_values(const VectorXd& point);
  [[nodiscard]] double way_to_box(const VectorXd& point, const VectorXd& ray) const;
  bool add_violated(Rows rows, std::size_t first);
  void add_successors(Rows rows);
  [[nodiscard]] double lowest(std::size_t j) const;
  [[nodiscard]] double highest(std::size_t j) const;

  const Program::Form* form_;
  const Matrix* cells_;
  const SolveOptions* options_;
  double penalty_;
  Context* context_;
  std::optional<DualSolver> solver_;
  /// Only while the program might be unbounded in a way that the solver would miss.
  std::optional<Rays> rays_;
  VectorXd units_;
  /// By the solver's row.
  std::vector<Origin> origins_;
  /// For each place and constraint: whether the solver has it, or it was discarded.
  std::vector<bool> is_handled_;
  /// For each constraint, from how many scenarios the solver has it.
  std::vector<std::size_t> given_;
  /// The constraints that were active in scenarios discarded since the last solve.
  std::vector<std::size_t> vacated_;
  std::vector<std::size_t> discarded_;
  /// For each place, how many conflicts it has been part of.
  std::map<std::size_t, std::size_t> blame_;
  std::vector<double> values_;
  bool has_converged_ = false;
};

}  // namespace riskcert::programs
