// How a delimited file is split, told from its first lines.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "io/tokenizer.hpp"
#include "riskcert/io.hpp"

namespace riskcert {

struct Record {
  /// Trimmed. A line that could not be split is one cell.
  std::vector<std::string> cells;
  std::size_t line = 0;
  /// Whether it starts with # and is not shaped like "#12,0.5" or "#N/A,0.5".
  bool is_comment = false;
  /// Whether a quotation mark stands in its first line.
  bool has_quotes = false;

  [[nodiscard]] std::size_t filled_cells() const;
};

struct Dialect : Marks {
  /// The commonest number of cells in a record.
  std::size_t width = 0;
  /// The first records that are not empty.
  std::vector<Record> head{};
};

/// Whether a row is only a line drawn with dashes or the like, or Markdown's fence.
template <class Cells>
bool is_rule(const Cells& cells) {
  return std::ranges::all_of(cells, [](std::string_view cell) {
    return cell.empty() || (cell.starts_with("```") && cell.size() < 8) ||
           (cell.size() >= 3 && cell.find_first_not_of("-=_:+ ") == std::string_view::npos);
  });
}

Dialect find_dialect(const LineReader& lines, const ReadOptions& options);

}  // namespace riskcert
