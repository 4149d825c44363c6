#include "table/number_spellings.hpp"

#include <algorithm>
#include <cmath>

#include "table/cells.hpp"

namespace riskcert {
namespace {

/// Without the sign, the mark and leading zeros, so that .5 is 0.5.
std::string digits_of(std::string_view cell) {
  std::string digits;
  for (const char c : cell) {
    if (c >= (digits.empty() ? '1' : '0') && c <= '9') digits += c;
  }
  return digits;
}

}  // namespace

bool NumberSpellings::add(std::string_view cell, double value) {
  const bool is_short_and_whole =
      value == std::floor(value) && std::abs(value) < kInexactWholeNumbers;
  if (spellings_.size() > most_values_ || std::isnan(value) || is_short_and_whole) return false;
  if (cell.find_first_of("eE") != std::string_view::npos) return false;
  const std::string& first = spellings_.try_emplace(value, cell).first->second;
  has_twins_ = has_twins_ || std::abs(value) >= kInexactWholeNumbers ||
               (first != cell && digits_of(first) != digits_of(cell));
  if (const std::size_t point = cell.find('.'); point != std::string_view::npos) {
    const std::size_t decimals = cell.size() - point - 1;
    fewest_decimals_ = std::min(fewest_decimals_, decimals);
    if (cell.ends_with('0')) most_padded_ = std::max(most_padded_, decimals);
  }
  // Beside 3.9, the 0 of 3.10 is no padding.
  has_twins_ = has_twins_ || most_padded_ > fewest_decimals_;
  return true;
}

bool are_twin_numerals(std::string_view one, std::string_view other) {
  NumberSpellings both(1);
  for (const std::string_view word : {one, other})
    both.add(word, finite_number(trim(word)).value_or(0));
  return one != other && both.has_twins();
}

}  // namespace riskcert
