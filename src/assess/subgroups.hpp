#pragma once

#include <optional>
#include <string>
#include <vector>

#include "riskcert/assess.hpp"
#include "sampling/pilot.hpp"

namespace riskcert {

/// The subgroups that claims are made about, numbered from 1. 0 stands for all rows.
class Subgroups {
 public:
  /// Those that are `listed`, or else all that occur. Given the column, its rows are independent
  /// draws within each value, so the list may be read from it, unless a unit has several values.
  Subgroups(const Table& table, const std::vector<std::string>& listed, const Units* units);

  /// Nothing if the table has no such column.
  [[nodiscard]] std::optional<std::size_t> count() const {
    return codes_.empty() ? std::nullopt : std::optional(values_.size());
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
};

}  // namespace riskcert
