#include "table/number_spellings.hpp"

#include <cmath>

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
  return true;
}

}  // namespace riskcert
