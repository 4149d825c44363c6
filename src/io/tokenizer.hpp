#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <csv.h>

#include "io/line_reader.hpp"

namespace riskcert {

struct SplitRecord {
  std::span<const std::string_view> fields;
  std::size_t first_line = 0;
  std::size_t last_line = 0;
};

/// Splits lines into records with libcsv, and keeps them until `clear`. The delimiter ' ' means any
/// run of spaces and tabs.
class Tokenizer {
 public:
  Tokenizer(std::string_view source, char delimiter);
  ~Tokenizer() { csv_free(&parser_); }
  Tokenizer(const Tokenizer&) = delete;
  Tokenizer& operator=(const Tokenizer&) = delete;

  /// Takes a line with its "\n". True when it ends a record, false when a quoted field goes on.
  /// Throws on a bad quote.
  bool feed(const Line& line);
  /// Throws if a quoted field is still open.
  void finish() const;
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

  void keep(const char* field, std::size_t size) noexcept;
  void parse(std::string_view text);

  std::string_view source_;
  char delimiter_;
  csv_parser parser_{};
  bool is_open_ = false;
  Extent latest_;
  std::size_t latest_bytes_ = 0;
  std::vector<Extent> records_;
  /// All fields, end to end, and where each starts. Both are sized beforehand, as a C callback must
  /// not throw.
  std::vector<char> text_;
  std::vector<std::uint32_t> starts_{0};
  std::size_t field_count_ = 0;
  std::vector<std::string_view> fields_;
};

}  // namespace riskcert
