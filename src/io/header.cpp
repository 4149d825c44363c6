#include "io/header.hpp"

#include <algorithm>
#include <set>
#include <span>

#include "io/selection.hpp"
#include "riskcert/option_records.hpp"
#include "table/cells.hpp"
#include "table/numerals.hpp"
#include "table/spelling.hpp"

namespace riskcert {
namespace {

using Cells = std::span<const std::string>;

// Evenly rising numbers may be names (years, wavelengths) when there are this many.
constexpr std::size_t kLongProgression = 8;

bool is_word(std::string_view cell) { return !is_missing_word(cell) && !parse_numeral(cell); }

bool is_mostly_numbers(Cells cells) {
  const auto numbers =
      std::ranges::count_if(cells, [](auto& cell) { return parse_numeral(cell).has_value(); });
  return numbers > std::ranges::count_if(cells, is_word);
}

/// How one record differs from the rows below it.
struct Contrast {
  bool has_numeric_column = false;
  /// Its words and its numbers in the columns that are numeric below.
  std::vector<std::string_view> words;
  std::vector<double> numbers;
  /// How many of its other cells come again in their column.
  std::size_t recurring = 0;

  [[nodiscard]] bool is_all_words() const { return !words.empty() && numbers.empty(); }
  [[nodiscard]] bool rises_evenly() const {
    const auto is_uneven = [&](double a, double b) { return b - a != numbers[1] - numbers[0]; };
    return numbers.size() >= 2 && numbers[1] > numbers[0] &&
           std::adjacent_find(numbers.begin(), numbers.end(), is_uneven) == numbers.end();
  }
};

/// 0, 1, 2, ...: the names that pandas gives by default, perhaps with a named target last.
bool counts_from_zero(Cells cells) {
  if (!cells.empty() && is_word(cells.back())) cells = cells.first(cells.size() - 1);
  for (std::size_t j = 0; j < cells.size(); ++j) {
    if (cells[j] != concat(j)) return false;
  }
  return cells.size() >= 2;
}

class HeaderFinder {
 public:
  HeaderFinder(const Dialect& dialect, const ReadOptions& options, std::string_view source)
      : dialect_(dialect),
        head_(dialect.head),
        options_(options),
        source_(source),
        has_wider_records_(dialect.width > 1 && std::ranges::any_of(head_, [](const Record& r) {
                             return r.filled_cells() > 1;
                           })) {}

  [[nodiscard]] Header find() const {
    const std::size_t first = first_full_record();
    Header header{.names = {}, .first_row = first, .warnings = {}};
    std::size_t titles = first;
    if (first > 0 && options_.header != false && !contrast(first).is_all_words()) {
      header.names = names_of_odd_width(first);
      if (!header.names.empty()) --titles;
    }
    if (header.names.empty() && (options_.header ? *options_.header : is_header(first))) {
      header.names = head_[header.first_row++].cells;
    }
    // Several cells make a title only above a plain header; else they are a ragged row.
    const bool has_plain_header =
        !header.names.empty() && (titles < first || contrast(first).is_all_words());
    for (std::size_t r = 0; r < titles; ++r) {
      const Record& title = head_[r];
      if (title.is_comment) continue;
      if (is_lone_text(title) ? header.names.empty() && holds_known_names(title.cells)
                              : !has_plain_header || is_mostly_numbers(title.cells)) {
        fail_at(source_, title.line, "the row has ", title.cells.size(), " cells, but line ",
                head_[first].line, " has ", dialect_.width);
      }
      if (!header.warnings.empty()) continue;
      header.warnings.push_back(
          concat("the text above line ", head_[titles].line, " is read as a title, not as data"));
    }
    return header;
  }

 private:
  [[nodiscard]] Contrast contrast(Cells cells, std::size_t below) const {
    Contrast result;
    for (std::size_t j = 0; j < cells.size(); ++j) {
      int numbers_less_words = 0;
      bool recurs = false;
      for (const Record& row : std::span(head_).subspan(below)) {
        if (row.cells.size() != dialect_.width || is_missing_word(row.cells[j])) continue;
        numbers_less_words += is_word(row.cells[j]) ? -1 : 1;
        recurs = recurs || row.cells[j] == cells[j];
        if (numbers_less_words > kSettled) break;
      }
      if (numbers_less_words <= 0) {
        result.recurring += recurs ? 1 : 0;
        continue;
      }
      result.has_numeric_column = true;
      if (const auto numeral = parse_numeral(cells[j])) result.numbers.push_back(numeral->value);
      if (is_word(cells[j])) result.words.emplace_back(cells[j]);
    }
    return result;
  }

  [[nodiscard]] Contrast contrast(std::size_t r) const { return contrast(head_[r].cells, r + 1); }

  /// One piece of text, as a spreadsheet saves a title. Spaces split a title into words.
  [[nodiscard]] bool is_lone_text(const Record& record) const {
    if (dialect_.delimiter == ' ' && record.cells.size() != dialect_.width) {
      return std::all_of(record.cells.begin(), record.cells.end(), is_word);
    }
    return has_wider_records_ && record.filled_cells() == 1 &&
           std::any_of(record.cells.begin(), record.cells.end(), is_word);
  }

  /// The header or the first row: what comes before it is narrower or emptier.
  [[nodiscard]] std::size_t first_full_record() const {
    const auto is_full = [&](const Record& record) {
      return record.cells.size() == dialect_.width && !is_lone_text(record);
    };
    const auto is_uncommented = [&](const Record& r) { return is_full(r) && !r.is_comment; };
    auto place = std::find_if(head_.begin(), head_.end(), is_uncommented);
    // A # can also begin every row, as in "#12,0.5,yes".
    const bool rows_are_marked = head_.back().is_comment && is_full(head_.back());
    if (place == head_.end() || rows_are_marked) place = std::ranges::find_if(head_, is_full);
    if (place == head_.end()) {
      place = std::ranges::find(head_, dialect_.width, [](auto& r) { return r.cells.size(); });
    }
    auto first = static_cast<std::size_t>(place - head_.begin());
    for (std::size_t r = first + 1; r < head_.size() && is_word(head_[first].cells[0]); ++r) {
      if (!is_full(head_[r]) || head_[r].filled_cells() < head_[first].filled_cells()) break;
      // Spaces may split a title into just as many words as there are columns.
      const bool is_fuller =
          dialect_.delimiter == ' ' || head_[r].filled_cells() > head_[first].filled_cells();
      if (is_fuller && contrast(r).is_all_words()) first = r;
      if (!is_word(head_[r].cells[0]) || r > kMostTitles) break;
    }
    // Rows of words may stand above the one that has the names which are asked for.
    for (std::size_t r = first; r < std::min(head_.size(), kMostTitles); ++r) {
      if (!std::ranges::all_of(head_[r].cells, [](auto& cell) { return !parse_numeral(cell); }))
        break;
      if (holds_known_names(head_[r].cells))
        return is_full(head_[r]) && options_.header != false && contrast(r).is_all_words() ? r
                                                                                           : first;
    }
    return first;
  }

  /// The names in the record above `first`, if it is a header that is not as wide as the rows.
  [[nodiscard]] std::vector<std::string> names_of_odd_width(std::size_t first) const {
    const Record& above = head_[first - 1];
    std::vector<std::string> names = above.cells;
    if (above.is_comment) {  // NumPy writes "# a,b" or "# a b"
      if (names[0].starts_with("# ") || names[0] == "#") names[0] = trim(names[0].substr(1));
      if (names[0].empty() && dialect_.delimiter == ' ') names.erase(names.begin());
      if (names.size() == dialect_.width && names[0].empty()) names[0] = "#";
    } else if (is_lone_text(above) && dialect_.delimiter != ' ') {
      return {};
    } else if (names.size() + 1 == dialect_.width && all_rows(first, ends_empty)) {
      names.emplace_back();
    } else if (names.size() + 1 == dialect_.width && has_row_names(first)) {
      names.emplace(names.begin());  // R's write.table leaves out the name of the row names
    }
    while (names.size() > dialect_.width && names.back().empty()) names.pop_back();
    if (names.size() != dialect_.width) return {};
    const Contrast difference = contrast(names, first);
    const bool are_names =
        difference.has_numeric_column ? difference.is_all_words() : contrast(first).recurring > 0;
    return are_names ? names : std::vector<std::string>{};
  }

  static bool ends_empty(const Record& row) { return row.cells.back().empty(); }

  template <class Test>
  [[nodiscard]] bool all_rows(std::size_t first, const Test& test) const {
    return std::ranges::all_of(std::span(head_).subspan(first), test);
  }

  [[nodiscard]] bool has_row_names(std::size_t first) const {
    std::set<std::string_view> seen;
    return all_rows(first, [&](const Record& row) {
      const std::string& name = row.cells[0];
      const std::size_t count = seen.size() + (head_[first].cells[0] == "0" ? 0 : 1);
      // R and pandas print a subset of rows with their old numbers, between spaces.
      const bool is_number = dialect_.delimiter == ' ' || row.has_quotes
                                 ? name.find_first_not_of("0123456789") == std::string::npos
                                 : name == concat(count);
      return seen.insert(name).second && (is_word(name) || is_number);
    });
  }

  /// Whether the cells hold names that the model or the options use.
  [[nodiscard]] bool holds_known_names(Cells cells) const {
    std::set<std::string> present;
    for (const std::string& cell : cells) present.insert(name_key(cell));
    const auto is_present = [&](const std::string& name) {
      return present.contains(name_key(name));
    };
    const auto is_named = [&](const std::string& name) {
      return is_word(name) && name != "none" && is_present(name);
    };
    if (is_named(options_.target) || std::ranges::any_of(options_.numeric, is_named) ||
        std::ranges::any_of(options_.roles,
                            [&](const auto& role) { return is_named(role.second); }))
      return true;
    if (std::ranges::any_of(options_.where, [&](const std::string& condition) {
          return is_named(condition.substr(0, condition.find('=')));
        }))
      return true;
    if (!options_.like || !has_names(options_.like->columns)) return false;
    const std::vector<Column>& columns = options_.like->columns;
    return std::ranges::any_of(columns, is_named, &Column::name) ||
           std::ranges::all_of(columns, is_present, &Column::name);
  }

  [[nodiscard]] bool is_header(std::size_t r) const {
    const Cells cells = head_[r].cells;
    if (holds_known_names(cells)) return true;
    const Contrast difference = contrast(r);
    if (!difference.has_numeric_column) return is_header_of_words(r, difference);
    if (difference.is_all_words() && difference.recurring < difference.words.size()) return true;
    if (counts_from_zero(cells) && !difference.words.empty()) return true;
    if (cells[0].empty() && head_[r + 1].cells[0] == "0" && counts_from_zero(cells.subspan(1)))
      return true;
    if (!difference.words.empty()) {
      return as_earlier(r, concat(in_quotes(difference.words[0]), " stands above numbers, yet the ",
                                  "other cells look like data; correct it if it is a stray word"));
    }
    if ((counts_from_zero(cells) && !is_word(cells.back()) && cells.size() >= 3) ||
        (difference.rises_evenly() && difference.numbers.size() >= kLongProgression)) {
      return as_earlier(r, "its numbers rise evenly");
    }
    const auto is_year = [](const std::string& cell) {
      return cell.size() == 4 && (cell.starts_with("19") || cell.starts_with("20")) &&
             cell.find('.') == std::string::npos;
    };
    if (difference.rises_evenly() && r + 1 < head_.size() &&
        std::ranges::count_if(cells, is_year) >
            1 + std::ranges::count_if(head_[r + 1].cells, is_year)) {
      return as_earlier(r, "its numbers look like a run of years");
    }
    if (std::ranges::is_sorted(difference.numbers) && difference.recurring == 0 &&
        is_word(cells.back()) && head_.size() > r + kSettled) {
      return as_earlier(
          r, concat("its numbers rise, and ", in_quotes(cells.back()), " does not come again"));
    }
    return false;
  }

  /// With no numbers below it, a header shows only in that its words do not come again.
  [[nodiscard]] bool is_header_of_words(std::size_t r, const Contrast& difference) const {
    const Cells cells = head_[r].cells;
    const auto is_number = [](const std::string& cell) { return parse_numeral(cell).has_value(); };
    const bool has_number = std::any_of(cells.begin(), cells.end(), is_number);
    if (2 * difference.recurring >= cells.size()) return false;
    if (options_.like && (has_number || has_names(options_.like->columns))) return false;
    if (r + 1 == head_.size() && !options_.like) return !has_number;
    if (options_.like || has_number || difference.recurring > 0) {
      return as_earlier(r, "no column is numeric");
    }
    return true;
  }

  /// For a record that could be either. After a file that was said to have no header, it is data.
  [[nodiscard]] bool as_earlier(std::size_t r, std::string_view reason) const {
    const std::optional<bool> earlier = earlier_form(options_).header;
    // A model's own names would have been recognised.
    if (earlier && (!*earlier || !options_.like)) return *earlier;
    fail_at(source_, head_[r].line, "this could be a header or a row of data (", reason, "); give ",
            option::header("yes"), " or ", option::header("no"));
  }

  // A column is numeric once its numbers lead its words by this many.
  static constexpr int kSettled = 10;
  static constexpr std::size_t kMostTitles = 20;

  const Dialect& dialect_;
  const std::vector<Record>& head_;
  const ReadOptions& options_;
  std::string_view source_;
  bool has_wider_records_;
};

}  // namespace

Header find_header(const Dialect& dialect, const ReadOptions& options, std::string_view source) {
  return HeaderFinder(dialect, options, source).find();
}

}  // namespace riskcert
