// Lines of a delimited file that look like one row, but are totals or several rows.
#pragma once

#include <set>
#include <span>

#include "io/dialect.hpp"

namespace riskcert {

/// Two stray quotation marks make one cell of all the rows between them.
class StrayQuotes {
 public:
  StrayQuotes(const Dialect& dialect, std::span<const Record> rows);

  /// Whether each line of a record of several would pass for a row.
  [[nodiscard]] bool hide_rows(const SplitRecord& record) const;

 private:
  /// What the first rows show of a column.
  struct Shape {
    bool is_numeric = false;
    /// Empty unless they are few.
    std::set<std::string, std::less<>> words{};
  };

  [[nodiscard]] bool is_row(std::string_view line, std::size_t quoted) const;

  char delimiter_;
  std::vector<Shape> shapes_;
  std::size_t fewest_lines_ = 2;
};

/// Finds a spreadsheet's row of totals, by its name or its sums.
class Totals {
 public:
  void note(std::string_view first_cell, std::size_t line);
  /// `table` is the file's last part.
  void refuse(const Table& table) const;

 private:
  struct Named {
    std::size_t line = 0;
    bool is_mean = false;
  };
  std::vector<Named> named_;
};

}  // namespace riskcert
