// Which of a delimited file's fields are its columns.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "io/header.hpp"

namespace riskcert {

struct Layout {
  std::vector<Column> columns;
  /// Fields that only a spare delimiter makes. They must be empty in every row.
  std::vector<std::size_t> margins;
  /// The fields up to the last column; a row may stop there.
  std::size_t needed_fields = 0;
  std::size_t widest = 0;

  [[nodiscard]] bool fits(Fields fields) const {
    return fields.size() >= needed_fields && fields.size() <= widest;
  }
};

Layout lay_out(const Dialect& dialect, Header& header, const ReadOptions& options);
/// A line such as "# note" that is not shaped like a row.
bool is_remark(Fields fields, const Layout& layout);
void check_width(Fields fields, const Layout& layout, std::string_view source, std::size_t line);

}  // namespace riskcert
