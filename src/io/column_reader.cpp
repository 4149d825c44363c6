#include "io/column_reader.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <set>
#include <utility>

#include "riskcert/option_records.hpp"
#include "table/cells.hpp"
#include "table/limits.hpp"
#include "table/number_spellings.hpp"
#include "table/times.hpp"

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

bool has_few_numbers(ColumnReader::Cells column) {
  std::set<double> numbers;
  for (std::size_t k = 0; k < column.cells.size(); k += column.stride) {
    if (!std::isnan(column.cells[k])) numbers.insert(column.cells[k]);
    if (numbers.size() > kShortList) return false;
  }
  return true;
}

bool is_infinity(std::string_view cell) {
  const std::optional<double> number = parse_number(cell);
  return number && std::isinf(*number);
}

}  // namespace

ColumnReader::ColumnReader(std::string_view source, const Pick& pick, KnownMark mark)
    : expect_(pick.expect),
      decimal_(mark.given),
      earlier_decimal_(mark.given == 0 ? mark.earlier : '\0'),
      may_have_gaps_(pick.may_have_gaps),
      source_(source),
      heading_{.name = pick.found.name,
               .is_text = pick.found.is_text,
               .position = pick.found.position,
               .declared = pick.found.declared} {
  if (expect_ != Expect::declared) return;
  word_cells_ = 1;  // so that `read` takes no cell for a number
  for (const std::string& word : pick.found.words) tagged_code(word);
  for (const std::string& word : pick.column.words) tagged_code(word);
  if (!heading_.is_text) known_ = std::make_unique<const KnownWords>(pick.column.words);
}

/// A cell that is not spelled like any word so far. In a file that does not declare it as text, it
/// may be missing, or another spelling of one of the model's words.
double ColumnReader::read_as_declared(std::string_view cell) {
  if (!known_) return tagged_code(cell);
  cell = trim(cell);
  std::size_t place = known_->vocabulary.find(cell);
  if (const std::optional<Numeral> numeral = parse_numeral(cell, decimal_);
      numeral && place == Vocabulary::kUnknown)
    place = known_->vocabulary.find(spell_number(numeral->value));
  if (place != Vocabulary::kUnknown && !cell.empty()) return tagged_code(known_->words[place]);
  return is_missing_word(cell) ? std::numeric_limits<double>::quiet_NaN() : tagged_code(cell);
}

bool ColumnReader::is_missing(std::string_view cell) const {
  cell = trim(cell);
  if (cell.empty()) return true;
  if (is_declared(heading_)) return !heading_.is_text && fold_case(cell) == "nan";
  return is_missing_word(cell) && !codes_.contains(cell);
}

double ColumnReader::read_with_care(std::string_view cell, std::size_t line) {
  if (cell.empty()) return std::numeric_limits<double>::quiet_NaN();
  if (word_cells_ > 0) {  // a word that was met before needs no second look
    if (const auto known = codes_.find(cell); known != codes_.end()) {
      ++word_cells_;
      return tagged(known->second);
    }
  }
  if (expect_ == Expect::declared) return read_as_declared(cell);
  if (const std::optional<Numeral> numeral = parse_numeral(cell, decimal_))
    return read_number(*numeral, cell, line);
  const std::string_view trimmed = trim(cell);
  return trimmed.size() < cell.size() ? read(trimmed, line) : read_word(cell, line);
}

double ColumnReader::read_number(const Numeral& numeral, std::string_view cell, std::size_t line) {
  // Two long identifiers could round to one double.
  if (expect_ == Expect::names && std::abs(numeral.value) >= kInexactWholeNumbers)
    return stand_in(cell);
  ++number_cells_;
  if (expect_ == Expect::names || numeral.mark == 0) return numeral.value;
  if (numeral.is_ambiguous && earlier_decimal_ != 0 && numeral.mark != earlier_decimal_) {
    if (!marks_.grouped) marks_.grouped = {std::string(cell), line};
    grouped_.push_back({line, parse_numeral(cell, earlier_decimal_).value_or(numeral).value});
  } else {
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

double ColumnReader::recent_stand_in(std::string_view name) {
  constexpr std::size_t kRecentNames = 1024;
  recent_names_.resize(kRecentNames);
  const std::size_t hash = std::hash<std::string_view>()(name);
  auto& [known, number] = recent_names_[hash % kRecentNames];
  if (known != hash || number == 0) number = stand_in(name);
  known = hash;
  return number;
}

double ColumnReader::read_word(std::string_view cell, std::size_t line) {
  // Among declared numbers, NaN is the one word that Weka reads too.
  if (is_declared(heading_) && !heading_.is_text && fold_case(cell) != "nan")
    fail_as_word({std::string(cell), line});
  if (is_missing_word(cell)) return std::numeric_limits<double>::quiet_NaN();
  if (expect_ == Expect::names) {
    if (!first_word_) first_word_ = {std::string(cell), line};
    return recent_stand_in(cell);
  }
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
  const std::string argument = column_argument(heading_);
  const bool is_kind_open = expect_ == Expect::one_kind;
  fail(place, ": ", in_quotes(word.text), " is not a number; correct it",
       may_have_gaps_
           ? concat(", or write ", is_declared(heading_) ? "?" : "NA", " if it is missing")
           : "",
       is_kind_open
           ? Message("; give ", option::categorical(argument), " if the column holds categories")
           : "",
       is_kind_open && may_have_gaps_
           ? Message("; give ", option::ignore(argument), " if it is an identifier")
           : "");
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

void ColumnReader::add_evidence(MarkEvidence& marks) const {
  if (!is_text() && decimal_ == 0) marks.add(marks_);
}

void ColumnReader::regroup(Cells cells, std::span<const std::size_t> lines) const {
  std::size_t row = 0;
  for (const auto [line, value] : grouped_) {
    while (lines[row] < line) ++row;
    cells.cells[row * cells.stride] = value;
  }
}

void ColumnReader::finish(Column& column, Cells cells) {
  if (expect_ == Expect::times && first_word_ && number_cells_ > 0) {
    fail(source_, ", line ", first_word_->line, ", ", column_name(heading_), ": ",
         in_quotes(first_word_->text), " is a date, but other cells are plain numbers");
  }
  column.is_text = is_text();
  if (expect_ == Expect::names && first_word_) column.words = {first_word_->text};
  if (!column.is_text) return;
  column.kind_is_guessed = expect_ != Expect::words && expect_ != Expect::declared;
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
  if (expect_ == Expect::anything || !column.kind_is_guessed || !first_word_) return;
  const std::vector<std::string>& words = column.words;
  const std::string example =
      concat(in_quotes(first_word_->text), " (line ", first_word_->line, ")");
  if (are_dressed_numbers(words)) {
    if (words.size() > kShortList || first_word_->text.find_first_of(".,%$") != std::string::npos) {
      fail(source_, ", ", column_name(heading_), ": ", example, " is not a plain number; remove ",
           "the sign or unit; give ", option::categorical(column_argument(heading_)),
           " if the column holds categories; give ", option::ignore(column_argument(heading_)),
           " if it is an identifier");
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
