// The vote among three or more classes, each pair of which has a machine.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "learners/svm/fit.hpp"
#include "numerics/linear.hpp"

namespace riskcert {

inline bool has_duels(const Fit& fit) { return fit.classes.size() > 2; }

/// The duels at one row, each computed when it is asked for. Classes are positions in
/// `Fit::classes`.
class Ballot {
 public:
  /// `function(pair)` is the value of that pair's machine at the row, without its offset.
  Ballot(const std::vector<double>& offsets, std::size_t classes,
         std::function<double(std::size_t)> function)
      : offsets_(offsets), function_(std::move(function)), records_(classes) {}

  [[nodiscard]] double function(std::size_t pair) const;
  /// Above 0 if the later class of the pair wins.
  [[nodiscard]] double score(std::size_t pair) const { return function(pair) + offsets_[pair]; }
  /// The first of the classes that win most duels.
  [[nodiscard]] std::size_t winner();
  /// The amount by which the class loses its worst duel; negative if it wins them all.
  [[nodiscard]] double worst_duel(std::size_t own) const;

 private:
  struct Record {
    std::size_t losses = 0;
    /// How many of the classes that follow it, in a circle, it has met.
    std::size_t met = 0;
  };

  [[nodiscard]] double score(std::size_t first, std::size_t second) const;

  const std::vector<double>& offsets_;
  std::function<double(std::size_t)> function_;
  std::vector<Record> records_;
};

/// A fit's machines, ready to be asked about rows. They share each row's kernel values, and the
/// memory that they need does not grow with the rows.
class Duels {
 public:
  Duels(const Kernel& kernel, const Fit& fit, Context& context);

  /// Calls `visit` with each row's position and its ballot, on any thread.
  using Visit = std::function<void(std::size_t row, Ballot& ballot)>;
  void for_each_row(const Matrix& points, Context& context, const Visit& visit) const;

  /// For each kernel machine: times |phi(x)|, a bound on its rounding error at any x of at most
  /// `length` values.
  [[nodiscard]] std::vector<double> errors(std::size_t length) const;

 private:
  void visit_linear(const Matrix& points, Context& context, const Visit& visit) const;
  void visit_together(const Matrix& points, Context& context, const Visit& visit) const;
  void visit_singly(const Matrix& points, Context& context, const Visit& visit) const;
  [[nodiscard]] double sum_of(std::size_t pair, const double* kernel_values) const;

  Kernel kernel_;
  Matrix points_;
  std::size_t classes_;
  std::vector<double> offsets_;

  /// One of three ways is set up: linear functions; all kernel machines at once, if they are few;
  std::vector<LinearFunction> linear_;
  std::optional<Expansions> together_;
  /// or one at a time, from their terms laid end to end.
  std::optional<Centres> centres_;
  std::vector<std::size_t> starts_{0};
  std::vector<std::uint32_t> term_centres_;
  std::vector<double> term_weights_;
};

}  // namespace riskcert
