// A program that someone else solves, such as CVXPY.
#pragma once

#include <functional>

#include "riskcert/program.hpp"

namespace riskcert {

struct ExternalProgram {
  using Rows = std::span<const std::size_t>;
  /// `boxed`: unbounded, and solved within `SolveOptions::box` instead.
  enum class Status { optimal, boxed, infeasible };
  struct Answer {
    Status status = Status::optimal;
    std::vector<double> values{};
    /// The user's objective, without penalties.
    double objective = 0;
    /// For each scenario, what loosening its constraints by a unit would gain. Empty if the solver
    /// has no multipliers.
    std::vector<double> prices{};
  };
  /// Solves for exactly these scenarios, of which there is at least one. With a penalty, each costs
  /// that much for a unit of violation. It may remember its own earlier calls, and nothing else.
  using Solve = std::function<Answer(Rows, std::optional<double> penalty, bool is_relaxed)>;

  /// Dense, and all of it is read.
  Table scenarios;
  std::vector<std::string> variables;
  bool is_maximised = false;
  bool has_integers = false;
  /// Whether its constraints can be made soft.
  bool takes_penalty = false;
  /// Starts a solver, which then always has a penalty or never has one.
  std::function<Solve(bool is_soft)> new_solver;
  /// By how much each scenario (a row) fails each constraint. One column with the largest will do.
  std::function<Matrix(std::span<const double> values, Rows)> residuals;
};

ProgramResult solve(const ExternalProgram& external, const SolveOptions& options = {},
                    const Control& control = {});

}  // namespace riskcert
