#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "claims/budget.hpp"
#include "riskcert/assess.hpp"
#include "sampling/pilot.hpp"

namespace riskcert {

/// The subgroups that claims are made about, numbered from 1. 0 stands for all rows.
class Subgroups {
 public:
  /// Those that are `listed`, or else all that occur. Given the column, its rows are independent
  /// draws within each value, so the list may be read from it, unless a unit has several values.
  Subgroups(const Table& table, const std::vector<std::string>& listed, const Units* units);

  /// None.
  Subgroups() = default;
  /// The classes, with no claim about all rows. A code is a position among them, or -1.
  static Subgroups of_classes(std::string column, std::vector<std::string> classes,
                              std::span<const double> codes);

  /// The first that a claim is made about.
  [[nodiscard]] std::size_t first() const { return are_classes_ ? 1 : 0; }
  /// The share of a claim about all rows does not depend on how many subgroups they turn out to
  /// have.
  [[nodiscard]] Budget share(const Budget& budget, std::size_t k) const {
    if (are_classes_) return budget.among(size());
    return codes_.empty() ? budget : budget.among(k == 0 ? 2 : 2 * size());
  }
  [[nodiscard]] std::size_t size() const { return values_.size(); }
  [[nodiscard]] const std::string& column() const { return column_; }
  [[nodiscard]] const std::vector<std::string>& values() const { return values_; }
  [[nodiscard]] std::size_t of(std::size_t row) const { return codes_.empty() ? 0 : codes_[row]; }
  [[nodiscard]] std::optional<Subgroup> operator[](std::size_t k) const {
    return k == 0 ? std::nullopt : std::optional(Subgroup{column_, values_[k - 1]});
  }

 private:
  std::string column_;
  std::vector<std::string> values_;
  std::vector<std::uint32_t> codes_;
  bool are_classes_ = false;
};

}  // namespace riskcert
