#pragma once

#include <memory>
#include <vector>

#include "programs/quadratic.hpp"

namespace riskcert::programs {

/// A square, sparse matrix B whose columns are replaced one at a time. It is held as L U times one
/// elementary factor for each replacement since (the product form of Dantzig and Orchard-Hays).
class Basis {
 public:
  /// The identity.
  explicit Basis(std::size_t size);

  [[nodiscard]] const Normal& column(std::size_t slot) const { return columns_[slot]; }
  /// B^-1 v.
  [[nodiscard]] VectorXd solve(VectorXd v) const;
  /// B'^-1 v.
  [[nodiscard]] VectorXd solve_transposed(VectorXd v) const;

  /// `coordinates` is B^-1 `column`, and must not be 0 at `slot`.
  void replace(std::size_t slot, Normal column, const VectorXd& coordinates);
  /// The same for a column of one entry, of which only the value changes.
  void rescale(std::size_t slot, double value);
  /// Whether the replacements cost more than a new factorisation would.
  [[nodiscard]] bool is_stale() const;
  void factorise();

  /// Matrices that each differ from the identity in one column.
  struct Factors {
    struct Column {
      std::size_t pivot;
      double diagonal;
      std::size_t begin;
      std::size_t end;
    };
    std::vector<Column> columns;
    std::vector<Entry> entries;

    /// Ends a column, whose other entries are those added since the last one.
    void close(std::size_t pivot, double diagonal);
    [[nodiscard]] std::span<const Entry> rest(const Column& column) const {
      return {entries.data() + column.begin, entries.data() + column.end};
    }
  };
  struct Triangles {
    Factors lower;
    Factors upper;
    /// By slot, the row of its pivot and the inverse of that. L and U have unit diagonals.
    std::vector<Entry> pivots;
  };

 private:
  std::vector<Normal> columns_;
  std::shared_ptr<const Triangles> triangles_;
  Factors replacements_;
  /// Replacements that did more than scale a column.
  std::size_t mixing_ = 0;
};

}  // namespace riskcert::programs
