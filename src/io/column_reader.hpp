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
#include "riskcert/table.hpp"
#include "table/numerals.hpp"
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
  /// Numbers that may be infinite.
  ends,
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
  /// Whether NA and the like mean missing.
  bool has_usual_missing = true;
  /// Whether times such as 2024.10 are dates, whose last 0 counts.
  bool has_dotted_dates = false;
  std::uint64_t rules = kReadingRules;
  /// By which names are told apart.
  Spelling spelling = Spelling::loose;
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
  /// Whether it is a number among numbers, or a word that has come before.
  [[nodiscard]] bool is_familiar(std::string_view cell) const;
  /// The cell that keeps a number's spelling, which makes the column text.
  double keep_spelling(std::string_view cell);

  /// Makes numbers of words such as $5, if there are over `most_words` different ones.
  void read_amounts(Column& column, Cells cells, char decimal, std::size_t most_words);
  /// Makes seconds of dates, and notes their format in `form`.
  void read_times(Column& column, Cells cells, std::span<const std::size_t> lines, FileForm& form);
  /// The first word that has no place among this column's numbers, if any.
  [[nodiscard]] std::optional<Example> stray_word(Cells cells) const;
  /// Its words, if they are few and may stand for missing cells.
  [[nodiscard]] std::vector<std::string> placeholders() const;
  /// The first cell that was missing, but not empty.
  [[nodiscard]] const std::string& missing_word() const { return missing_word_; }
  [[noreturn]] void fail_as_word(const Example& word, const Message& more = {}) const;
  [[nodiscard]] const Column& heading() const { return heading_; }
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
    Vocabulary vocabulary{words, Spelling::exact};
  };

  double read_as_declared(std::string_view cell);
  double read_with_care(std::string_view cell, std::size_t line);
  double read_number(const Numeral& numeral, std::string_view cell, std::size_t line);
  double read_word(std::string_view cell, std::size_t line);
  /// `stand_in`, which is slow, for names that mostly recur.
  double recent_stand_in(std::string_view name);
  double tagged_code(std::string_view word);
  [[nodiscard]] bool means_missing(std::string_view cell) const;
  [[nodiscard]] bool needs_numbers() const {
    return expect_ == Expect::numbers || expect_ == Expect::amounts || expect_ == Expect::ends;
  }
  [[nodiscard]] std::vector<std::string> words() const;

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
  bool has_usual_missing_;
  bool has_dotted_dates_;
  std::uint64_t rules_;
  Spelling spelling_;
  MarkEvidence marks_;
  std::vector<Grouped> grouped_;
  std::unique_ptr<const KnownWords> known_;
  boost::unordered_flat_map<std::string, std::size_t, WordHash, std::equal_to<>> codes_;
  std::string_view source_;
  Column heading_;
  std::optional<Example> first_word_;
  std::optional<Example> first_digitless_;
  std::optional<Example> first_infinity_;
  std::string missing_word_;
  /// The dates, end to end, until all are read.
  std::string dates_;
  std::vector<std::size_t> date_ends_{0};
  /// The hashes of some names, with their stand-ins.
  std::vector<std::pair<std::size_t, double>> recent_names_;
};

}  // namespace riskcert
