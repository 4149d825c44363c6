#include "io/column_reader.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <set>
#include <utility>

#include "core/digest.hpp"
#include "core/options.hpp"
#include "data/cells.hpp"
#include "data/limits.hpp"
#include "data/times.hpp"

namespace riskcert {
namespace {

constexpr std::uint64_t kWordTag = 0x7FFC'0000'0000'0000;
constexpr std::uint64_t kCodeMask = 0xFFFF'FFFF;
// Words among numbers are no accident when there are this many, and one for this many numbers.
constexpr std::size_t kManyWords = 5;
constexpr std::size_t kNumbersPerWord = 5;
// Up to this many different values can be a list of categories, or of placeholders.
constexpr std::size_t kShortList = 10;

double tagged(std::size_t code) { return std::bit_cast<double>(kWordTag | code); }

void keep_earlier(std::optional<Example>& kept, const std::optional<Example>& other) {
  if (other && (!kept || other->line < kept->line)) kept = other;
}

bool has_few_numbers(ColumnReader::Cells column) {
  std::set<double> numbers;
  for (std::size_t k = 0; k < column.cells.size(); k += column.stride) {
    if (!std::isnan(column.cells[k])) numbers.insert(column.cells[k]);
    if (numbers.size() > kShortList) return false;
  }
  return true;
}

/// Negative and huge, so that it meets no number that a file would use as a name.
double stand_in(std::string_view name) {
  return -0x1p53 - 2 * static_cast<double>(digest_of_text(name) >> 12U);
}

bool is_infinity(std::string_view cell) {
  const std::optional<double> number = parse_number(cell);
  return number && std::isinf(*number);
}

}  // namespace

void MarkEvidence::add(const MarkEvidence& other) {
  keep_earlier(point, other.point);
  keep_earlier(comma, other.comma);
  is_decisive = is_decisive || other.is_decisive;
}

void MarkEvidence::check(std::string_view source, bool point_is_usual) const {
  const Message advice("; give ", option::decimal("point"), " or ", option::decimal("comma"));
  if (point && comma) {
    fail(source, " has both ", in_quotes(point->text), " (line ", point->line, ") and ",
         in_quotes(comma->text), " (line ", comma->line, "), so its decimal mark is unclear",
         advice);
  }
  const std::optional<Example>& doubtful = comma || point_is_usual ? comma : point;
  if (!doubtful || is_decisive) return;
  fail(source, ", line ", doubtful->line, ": ", in_quotes(doubtful->text),
       " could have a decimal mark or a thousands separator", advice);
}

double ColumnReader::read_with_care(std::string_view cell, std::size_t line) {
  if (cell.empty()) return std::numeric_limits<double>::quiet_NaN();
  if (word_cells_ > 0) {  // a word that was met before needs no second look
    if (const auto known = codes_.find(cell); known != codes_.end()) {
      ++word_cells_;
      return tagged(known->second);
    }
  }
  if (const std::optional<Numeral> numeral = parse_numeral(cell, decimal_))
    return read_number(*numeral, cell, line);
  const std::string_view trimmed = trim(cell);
  return trimmed.size() < cell.size() ? read(trimmed, line) : read_word(cell, line);
}

double ColumnReader::read_number(const Numeral& numeral, std::string_view cell, std::size_t line) {
  // Two long identifiers could round to one double.
  if (expect_ == Expect::names && std::abs(numeral.value) >= 0x1p53) return stand_in(cell);
  ++number_cells_;
  if (expect_ != Expect::names && numeral.mark != 0) {
    std::optional<Example>& first = numeral.mark == '.' ? marks_.point : marks_.comma;
    if (!first) first = {std::string(cell), line};
    marks_.is_decisive = marks_.is_decisive || !numeral.is_ambiguous;
    mark_ = numeral.mark;
    is_mark_doubtful_ = decimal_ == 0 && !marks_.is_decisive;
  }
  return numeral.value;
}

double ColumnReader::read_time(std::string_view cell, std::size_t line) {
  if (!first_word_) first_word_ = {std::string(cell), line};
  if (const std::optional<double> time = parse_time(cell)) return *time;
  fail(source_, ", line ", line, ", ", column_name(heading_), ": ", in_quotes(cell), kNotATime);
}

double ColumnReader::read_word(std::string_view cell, std::size_t line) {
  if (is_missing_word(cell)) return std::numeric_limits<double>::quiet_NaN();
  if (expect_ == Expect::names) return stand_in(cell);
  if (expect_ == Expect::times) return read_time(cell, line);
  if (expect_ == Expect::amounts) {
    fail(source_, ", line ", line, ", ", column_name(heading_), ": ", in_quotes(cell),
         " is not a plain, finite number; write it without a currency sign or unit, or remove the "
         "row");
  }
  if (expect_ == Expect::numbers) {
    if (const std::string word = fold_case(cell); word == "true" || word == "false")
      return word == "true" ? 1 : 0;
    fail_as_word({std::string(cell), line});
  }
  if (!first_word_) first_word_ = {std::string(cell), line};
  if (!first_infinity_ && is_infinity(cell)) first_infinity_ = {std::string(cell), line};
  ++word_cells_;
  return tagged_code(cell);
}

double ColumnReader::tagged_code(std::string_view word) {
  const std::size_t code = codes_.try_emplace(std::string(word), codes_.size()).first->second;
  if (code == kMaxCategories) {
    fail(source_, ", ", column_name(heading_), ": over the limit of ", kMaxCategories,
         " different words; leave it out with ", option::ignore(column_argument(heading_)));
  }
  return tagged(code);
}

void ColumnReader::fail_as_word(const Example& word) const {
  const std::string place = concat(source_, ", line ", word.line, ", ", column_name(heading_));
  if (is_infinity(word.text)) fail(place, ": ", in_quotes(word.text), " is infinite");
  const Message advice(", or give ", option::categorical(column_argument(heading_)),
                       " if the column holds categories");
  fail(place, ": ", in_quotes(word.text), " is not a number; correct it, write NA if it is missing",
       expect_ == Expect::numbers ? "" : advice);
}

void ColumnReader::refuse_stray_words(Cells cells) const {
  if (first_infinity_ && (number_cells_ > 0 || codes_.size() == 1)) fail_as_word(*first_infinity_);
  if (number_cells_ == 0 || !first_word_) return;
  const bool are_many =
      word_cells_ > number_cells_ ||
      (word_cells_ >= kManyWords && word_cells_ * kNumbersPerWord >= number_cells_);
  // A few placeholders, however often they come, do not turn measurements into categories.
  if (!are_many || (codes_.size() <= kShortList && !has_few_numbers(cells))) {
    fail_as_word(*first_word_);
  }
}

void ColumnReader::finish(Column& column, Cells cells, MarkEvidence& marks) {
  if (expect_ == Expect::times && first_word_ && number_cells_ > 0) {
    fail(source_, ", line ", first_word_->line, ", ", column_name(heading_), ": ",
         in_quotes(first_word_->text), " is a date, but other cells are plain numbers");
  }
  column.is_text = expect_ == Expect::words || word_cells_ > 0;
  if (!column.is_text) {
    if (decimal_ == 0) marks.add(marks_);
    return;
  }
  column.kind_is_guessed = expect_ != Expect::words;
  if (expect_ == Expect::one_kind) refuse_stray_words(cells);
  for (std::size_t k = 0; number_cells_ > 0 && k < cells.cells.size(); k += cells.stride) {
    double& cell = cells.cells[k];
    if (!std::isnan(cell)) cell = tagged_code(spell_number(cell));
  }
  column.words.resize(codes_.size());
  for (const auto& [word, code] : std::exchange(codes_, {})) column.words[code] = word;
}

void ColumnReader::untag(std::span<double> cells) {
  for (double& cell : cells) {
    const auto bits = std::bit_cast<std::uint64_t>(cell);
    if ((bits & ~kCodeMask) == kWordTag) cell = static_cast<double>(bits & kCodeMask);
  }
}

void ColumnReader::review_feature(const Column& column, std::vector<std::string>& warnings) const {
  if (!column.kind_is_guessed || !first_word_) return;
  const std::vector<std::string>& words = column.words;
  const std::string example =
      concat(in_quotes(first_word_->text), " (line ", first_word_->line, ")");
  if (std::all_of(words.begin(), words.end(), is_dressed_number)) {
    if (words.size() > kShortList || first_word_->text.find_first_of(".,%$") != std::string::npos) {
      fail(source_, ", ", column_name(heading_), ": ", example, " is not a plain number; remove ",
           "the sign or unit, or give ", option::categorical(column_argument(heading_)),
           " if the column holds categories");
    }
    warnings.push_back(concat(column_name(heading_), " is read as categories, not numbers, ",
                              "because of cells such as ", example));
  } else if (number_cells_ > 0) {
    warnings.push_back(concat(column_name(heading_), " mixes numbers with words such as ", example,
                              ", so all are read as categories"));
  }
  const auto has_capitals = [](const std::string& word) { return fold_case(word) != word; };
  if (std::ranges::none_of(words, has_capitals)) return;
  boost::unordered_flat_map<std::string, std::string_view, WordHash> by_small_letters(words.size());
  for (const std::string& word : words) {
    const auto [twin, is_new] = by_small_letters.emplace(fold_case(word), word);
    if (is_new) continue;
    warnings.push_back(concat(column_name(heading_), " has ", in_quotes(twin->second), " and ",
                              in_quotes(word), ", which are read as two categories"));
    return;
  }
}

}  // namespace riskcert
