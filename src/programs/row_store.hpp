#pragma once

#include <vector>

#include "programs/quadratic.hpp"

namespace riskcert::programs {

/// Below this share of its terms, a gradient, multiplier or violation is rounding error.
inline constexpr double kNoise = 1e-13;

/// The rows of a `DualSolver`, and how a point stands to them. A soft row counts less its key.
class RowStore {
 public:
  struct Row {
    double limit;
    double norm;
    std::size_t group;
    /// A violation that was found to be rounding error.
    double excused = 0;
    bool is_soft = false;
    bool is_equality = false;
    bool is_active = false;
  };

  /// For each variable, the tightest certain row on it alone, and the value at which that is met.
  struct Bound {
    std::vector<std::size_t> rows;
    VectorXd values;
  };

  explicit RowStore(std::size_t variables);

  std::size_t add(const Halfspace& row, std::size_t group, bool is_soft);
  void add_equality(const Halfspace& row);
  void remove_group(std::size_t group);
  void forget_excuses();

  [[nodiscard]] std::size_t size() const { return rows_.size(); }
  [[nodiscard]] std::size_t entries() const { return entries_.size(); }
  [[nodiscard]] Row& operator[](std::size_t row) { return rows_[row]; }
  [[nodiscard]] const Row& operator[](std::size_t row) const { return rows_[row]; }
  [[nodiscard]] std::span<const Entry> normal(std::size_t row) const {
    return std::span(entries_).subspan(starts_[row], starts_[row + 1] - starts_[row]);
  }

  [[nodiscard]] const Bound& lower() const { return lower_; }
  [[nodiscard]] const Bound& upper() const { return upper_; }
  /// The bound at the other end of a variable's range, if `row` is one of the two; else `kNone`.
  [[nodiscard]] std::size_t opposite(std::size_t row) const;
  /// By soft group; `kNone` until it has rows.
  [[nodiscard]] const std::vector<std::size_t>& keys() const { return keys_; }
  void make_key(std::size_t row) { keys_[rows_[row].group] = row; }
  /// The row less its key, and turned to face `point` if it is an equality.
  [[nodiscard]] Halfspace side(std::size_t row, const VectorXd& point) const;

  /// Lists the `count` rows that `point` is farthest outside, and returns the worst, or `kNone`.
  /// `reach` is the size of the numbers from which the point was computed.
  std::size_t list_worst(const VectorXd& point, double reach, std::size_t count);
  /// The worst of those rows and the bounds on variables, at another point.
  [[nodiscard]] std::size_t worst_listed(const VectorXd& point, double reach) const;
  /// Of the rows that hold at `from`, the first that the way to `to` crosses, and the share of the
  /// way before it. `kNone` if there is none.
  [[nodiscard]] std::pair<std::size_t, double> first_crossed(const VectorXd& from,
                                                             const VectorXd& to) const;

 private:
  std::size_t append(const Halfspace& row, std::size_t group, bool is_soft);
  [[nodiscard]] bool is_open(std::size_t row) const;
  [[nodiscard]] double excess(std::size_t row, const VectorXd& point) const;
  [[nodiscard]] double side_norm(std::size_t row) const;
  [[nodiscard]] bool is_noise(std::size_t row, double amount, const VectorXd& point,
                              double reach) const;
  template <class Take>
  void scan(const std::vector<std::size_t>& rows, const VectorXd& point, double reach,
            const double& least, const Take& take) const;
  template <class Take>
  void scan_bounds(const VectorXd& point, double reach, const double& least,
                   const Take& take) const;

  std::vector<Row> rows_;
  std::vector<Entry> entries_;
  std::vector<std::size_t> starts_{0};
  std::vector<std::size_t> keys_;
  Bound lower_;
  Bound upper_;
  /// The rows that are no bounds, and the worst of them.
  std::vector<std::size_t> general_;
  std::vector<std::size_t> listed_;
};

/// The sum of the sizes of the terms of normal'point, with some allowance for the error that an
/// entry of the point takes from others, which are as large as `reach`.
double term_size(std::span<const Entry> normal, const VectorXd& point, double reach);

}  // namespace riskcert::programs
