#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "io/numerals.hpp"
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

/// Turns one column's cells into doubles. Until `untag`, a word is a NaN that carries its code.
class ColumnReader {
 public:
  /// Every `stride`-th of `cells` is this column's.
  struct Cells {
    std::span<double> cells;
    std::size_t stride = 1;
  };

  /// `source` must outlive the reader.
  ColumnReader(std::string_view source, Column heading, Expect expect, char decimal)
      : expect_(expect), decimal_(decimal), source_(source), heading_(std::move(heading)) {}

  /// Quick for a number that tells nothing new about the column.
  double read(std::string_view cell, std::size_t line) {
    if (word_cells_ > number_cells_) return read_with_care(cell, line);
    const double number = plain_number(cell, mark_);
    if (!std::isfinite(number) || (is_mark_doubtful_ && !could_be_grouped(cell, mark_)))
      return read_with_care(cell, line);
    ++number_cells_;
    return number;
  }

  /// Settles the column's kind and words. `marks` learns of it if it is numeric.
  void finish(Column& column, Cells cells, MarkEvidence& marks);
  /// Replaces the words of finished columns by their codes. One pass serves a table's columns.
  static void untag(std::span<double> cells);

  /// Refuses a text feature that holds measurements; warns of what else is odd in it.
  void review_feature(const Column& column, std::vector<std::string>& warnings) const;

 private:
  struct WordHash : std::hash<std::string_view> {
    using is_transparent = void;  // NOLINT(readability-identifier-naming)
  };

  double read_with_care(std::string_view cell, std::size_t line);
  double read_number(const Numeral& numeral, std::string_view cell, std::size_t line);
  double read_time(std::string_view cell, std::size_t line);
  double read_word(std::string_view cell, std::size_t line);
  double tagged_code(std::string_view word);
  void refuse_stray_words(Cells cells) const;
  [[noreturn]] void fail_as_word(const Example& word) const;

  // What every cell needs comes first, so that the readers of a wide table stay in the cache.
  std::size_t number_cells_ = 0;
  std::size_t word_cells_ = 0;
  /// The last decimal mark that was met, and whether all so far might separate thousands.
  char mark_ = 0;
  bool is_mark_doubtful_ = false;
  Expect expect_;
  char decimal_;
  MarkEvidence marks_;
  boost::unordered_flat_map<std::string, std::size_t, WordHash, std::equal_to<>> codes_;
  std::string_view source_;
  Column heading_;
  std::optional<Example> first_word_;
  std::optional<Example> first_infinity_;
};

}  // namespace riskcert
