#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/line_reader.hpp"

namespace riskcert {

/// How a quotation mark is written inside a quoted cell; or `none` if no cell is quoted.
enum class Quoting : std::uint8_t { doubled, backslash, none };

struct Marks {
  /// ' ' means any run of spaces and tabs.
  char delimiter = ',';
  Quoting quoting = Quoting::doubled;
};

/// Whether these whole lines end inside a quoted cell, given whether they start in one.
bool ends_in_quotes(std::string_view lines, Marks marks, bool is_open);

using Fields = std::span<const std::string_view>;

struct SplitRecord {
  Fields fields;
  std::size_t first_line = 0;
  std::size_t last_line = 0;
};

/// Splits lines into records by RFC 4180, and keeps them until `clear`. Spaces and tabs around a
/// field are dropped. A quotation mark opens a cell only at its start, so 12" is plain text.
class Tokenizer {
 public:
  Tokenizer(std::string_view source, Marks marks)
      : source_(source), delimiter_(marks.delimiter), quoting_(marks.quoting) {}

  /// Takes a line with its "\n". True when it ends a record, false when a quoted field goes on.
  /// Throws on a bad quote.
  bool feed(const Line& line);
  /// Throws if a quoted field is still open, unless it began on a line that may be `unfinished`.
  void finish(std::size_t unfinished = 0) const;
  /// Only between records.
  void clear();

  [[nodiscard]] std::size_t size() const { return records_.size(); }
  /// Valid until the next call of any kind.
  SplitRecord record(std::size_t index);

 private:
  struct Extent {
    std::size_t first_field = 0;
    std::size_t fields = 0;
    std::size_t first_line = 0;
    std::size_t last_line = 0;
  };

  [[nodiscard]] bool is_padding(char c) const;
  /// These two copy a field's text from `in` to `out`, and advance both. The second starts inside
  /// the quotes, and returns false if the line ends there.
  void copy_bare(const char*& in, char*& out) const;
  bool copy_quoted(const char*& in, char*& out) const;
  /// Reads up to the first "\n".
  void split(const char* in);
  [[noreturn]] void refuse_quote() const;

  std::string_view source_;
  char delimiter_;
  Quoting quoting_;
  /// The last line ended inside quotes.
  bool is_open_ = false;
  Extent latest_;
  std::size_t latest_bytes_ = 0;
  std::vector<Extent> records_;
  /// All fields, end to end, and where each starts. Both are sized before a line is split.
  std::vector<char> text_;
  std::uint32_t text_size_ = 0;
  std::vector<std::uint32_t> starts_{0};
  std::size_t field_count_ = 0;
  std::vector<std::string_view> fields_;
};

}  // namespace riskcert
