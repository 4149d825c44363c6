// Numbers as people write them.
#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "riskcert/text.hpp"

namespace riskcert {

struct Numeral {
  double value = 0;
  /// The decimal mark under which it has that value, or 0 if either will do.
  char mark = 0;
  /// Like 1,234: it has another value under the other mark.
  bool is_ambiguous = false;
};

/// The finite number in a trimmed cell. `decimal` is the mark, or 0 if it is not known.
std::optional<Numeral> parse_numeral(std::string_view cell, char decimal = 0);

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Whether a plain number is like 1.234, whose `mark` could also separate thousands.
inline bool could_be_grouped(std::string_view cell, char mark) {
  if (cell.size() < 5 || cell[cell.size() - 4] != mark) return false;
  const std::size_t first = cell[0] == '-' || cell[0] == '+' ? 1 : 0;
  const std::size_t lead = cell.size() - 4 - first;
  return lead >= 1 && lead <= 3 && cell[first] != '0' &&
         std::ranges::all_of(cell.substr(cell.size() - 3), is_digit);
}

/// NaN for any other cell, and for -0, whose sign an integer would lose.
inline double whole_number(std::string_view cell) {
  std::int32_t number = 0;
  const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), number);
  const bool is_whole = error == std::errc() && end == cell.data() + cell.size();
  return is_whole && (cell[0] != '-' || number != 0) ? static_cast<double>(number) : NAN;
}

/// NaN unless the cell is a whole number, or one whose only mark is a decimal comma.
double number_with_comma(std::string_view cell);

/// The value of a cell that has no other mark than `mark`, which is 0 for a whole number. It spares
/// most cells the search of `parse_numeral`. Any other cell gives a number that is not finite.
inline double plain_number(std::string_view cell, char mark) {
  if (mark == '.') return parse_number(cell).value_or(NAN);
  return mark == ',' ? number_with_comma(cell) : whole_number(cell);
}

/// Empty, NA, ? and the like.
bool is_missing_word(std::string_view cell);

/// Whether the words are numbers with a sign or unit on them: 12%, $5, (3), 1.5 kg. Codes such as
/// 6176-JFBKJ are not.
bool are_dressed_numbers(std::span<const std::string> words);

}  // namespace riskcert
