#pragma once

#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "io/decimal_mark.hpp"
#include "io/numerals.hpp"
#include "riskcert/table.hpp"
#include "table/vocabulary.hpp"

namespace riskcert {

/// What is known of a column before its cells are read.
enum class Expect : std::uint8_t {
  numbers,
  words,
  /// Words that an ARFF file declares, this one or the model's. `Pick::column` has those known.
  declared,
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

/// A column that is to be read.
struct Pick {
  /// As the file has it; its position gives the field.
  Column found;
  /// As the table will have it.
  Column column;
  Expect expect = Expect::one_kind;
  /// Whether a missing cell will do, as it does in a feature.
  bool may_have_gaps = false;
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
  ColumnReader(std::string_view source, const Pick& pick, KnownMark mark);

  /// Quick for a number that tells nothing new about the column.
  double read(std::string_view cell, std::size_t line) {
    if (word_cells_ > number_cells_) return read_with_care(cell, line);
    const double number = plain_number(cell, mark_);
    if (!std::isfinite(number) || (is_mark_doubtful_ && !could_be_grouped(cell, mark_)))
      return read_with_care(cell, line);
    ++number_cells_;
    return number;
  }

  /// Whether `read` would find nothing in this cell.
  [[nodiscard]] bool is_missing(std::string_view cell) const;

  [[nodiscard]] bool is_text() const { return expect_ == Expect::words || word_cells_ > 0; }
  /// Only a column of numbers tells of the decimal mark.
  void add_evidence(MarkEvidence& marks) const;
  /// Reads the cells like `MarkEvidence::grouped` with thousands separators. `lines` has each
  /// row's.
  void regroup(Cells cells, std::span<const std::size_t> lines) const;
  /// Settles the column's kind and words.
  void finish(Column& column, Cells cells);
  /// Replaces the words of finished columns by their codes. One pass serves a table's columns.
  static void untag(std::span<double> cells);

  /// Refuses a text feature that holds measurements; warns of what else is odd in it.
  void review_feature(const Column& column, std::vector<std::string>& warnings) const;

 private:
  struct WordHash : std::hash<std::string_view> {
    using is_transparent = void;  // NOLINT(readability-identifier-naming)
  };

  struct Grouped {
    std::size_t line = 0;
    double value = 0;
  };
  struct KnownWords {
    explicit KnownWords(std::vector<std::string> known) : words(std::move(known)) {}
    std::vector<std::string> words;
    Vocabulary vocabulary{words};
  };

  double read_as_declared(std::string_view cell);
  double read_with_care(std::string_view cell, std::size_t line);
  double read_number(const Numeral& numeral, std::string_view cell, std::size_t line);
  double read_time(std::string_view cell, std::size_t line);
  double read_word(std::string_view cell, std::size_t line);
  /// `stand_in`, which is slow, for names that mostly recur.
  double recent_stand_in(std::string_view name);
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
  char earlier_decimal_;
  bool may_have_gaps_;
  MarkEvidence marks_;
  std::vector<Grouped> grouped_;
  std::unique_ptr<const KnownWords> known_;
  boost::unordered_flat_map<std::string, std::size_t, WordHash, std::equal_to<>> codes_;
  std::string_view source_;
  Column heading_;
  std::optional<Example> first_word_;
  std::optional<Example> first_infinity_;
  /// The hashes of some names, with their stand-ins.
  std::vector<std::pair<std::size_t, double>> recent_names_;
};

}  // namespace riskcert
