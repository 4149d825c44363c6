#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "riskcert/table.hpp"

namespace riskcert {

/// What is known of a column before its cells are read.
enum class Expect : std::uint8_t {
  numbers,
  words,
  /// Either, but not a stray word among numbers.
  one_kind,
  anything,
  /// Identifiers, of which there may be millions. Each word becomes a number that stands for it.
  names,
  /// Numbers, or dates that become their seconds.
  times,
  /// Numbers, for a use that cannot do without any of them.
  amounts,
};

/// A cell, kept for a message.
struct Example {
  std::string text;
  std::size_t line = 0;
};

/// The first cells that show which decimal mark is in use.
struct MarkEvidence {
  std::optional<Example> point;
  std::optional<Example> comma;
  bool is_decisive = false;

  void add(const MarkEvidence& other);
  /// Refuses two marks in one file, and a mark that might separate thousands everywhere.
  void check(std::string_view source, bool point_is_usual) const;
};

/// Turns one column's cells into doubles. Until `finish`, a word is a NaN that carries its code.
class ColumnReader {
 public:
  /// Every `stride`-th of `cells` is this column's.
  struct Cells {
    std::span<double> cells;
    std::size_t stride = 1;
  };

  /// `source` must outlive the reader.
  ColumnReader(std::string_view source, Column heading, Expect expect, char decimal)
      : source_(source), heading_(std::move(heading)), expect_(expect), decimal_(decimal) {}

  double read(std::string_view cell, std::size_t line);

  /// Settles the column's kind, words and cells. `marks` learns of it if it is numeric.
  void finish(Column& column, Cells cells, MarkEvidence& marks);

  /// Refuses a text feature that holds measurements; warns of what else is odd in it.
  void review_feature(const Column& column, std::vector<std::string>& warnings) const;

 private:
  double read_time(std::string_view cell, std::size_t line);
  double read_word(std::string_view cell, std::size_t line);
  std::size_t code_of(std::string word);
  void refuse_stray_words(Cells cells) const;
  [[noreturn]] void fail_as_word(const Example& word) const;

  std::string_view source_;
  Column heading_;
  Expect expect_;
  char decimal_;
  std::size_t number_cells_ = 0;
  std::size_t word_cells_ = 0;
  MarkEvidence marks_;
  std::optional<Example> first_word_;
  std::optional<Example> first_infinity_;
  std::unordered_map<std::string, std::size_t> codes_;
};

}  // namespace riskcert
