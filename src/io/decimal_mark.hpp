// Which of point and comma is a file's decimal mark.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "riskcert/io.hpp"

namespace riskcert {

/// A cell, kept for a message.
struct Example {
  std::string text;
  std::size_t line = 0;
};

/// What is known before a cell is read. Each is 0 if there is none.
struct KnownMark {
  char given = 0;
  /// That of an earlier file, which holds unless this one shows another.
  char earlier = 0;
};

/// The first cells that show which decimal mark is in use.
struct MarkEvidence {
  std::optional<Example> point;
  std::optional<Example> comma;
  bool is_decisive = false;
  /// A cell like 1.234 whose mark is not the earlier file's. It counts for neither.
  std::optional<Example> grouped;

  void add(const MarkEvidence& other);
};

/// Gathers the evidence of one file, which may come in parts.
class DecimalMark {
 public:
  /// `delimiter` is 0 for a file of one column.
  DecimalMark(char given, char delimiter, FileForm earlier)
      : given_(given), delimiter_(delimiter), earlier_(std::move(earlier)), mark_(given) {}

  [[nodiscard]] KnownMark for_numbers() const { return {given_, earlier_.decimal}; }
  /// Text shows no mark, so only an option, given now or earlier, applies to it.
  [[nodiscard]] KnownMark for_text() const {
    return {given_ == 0 && earlier_.is_decimal_given ? earlier_.decimal : given_};
  }

  /// Refuses two marks in one file, and a mark that might separate thousands everywhere.
  void settle(const MarkEvidence& more, Table& table);
  /// Once settled: whether the cells like `MarkEvidence::grouped` have thousands separators.
  [[nodiscard]] bool is_as_earlier() const { return mark_ == earlier_.decimal; }

 private:
  char given_;
  char delimiter_;
  FileForm earlier_;
  char mark_;
  MarkEvidence evidence_;
};

/// The mark that `ReadOptions::decimal` gives, or 0.
char decimal_mark(std::string_view option);

}  // namespace riskcert
