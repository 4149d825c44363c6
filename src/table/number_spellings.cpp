#include "table/number_spellings.hpp"

#include <cmath>

#include "riskcert/message.hpp"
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

void NumberSpellings::add(std::string_view cell, double value) {
  const bool is_short_and_whole =
      value == std::floor(value) && std::abs(value) < kInexactWholeNumbers;
  if (spellings_.size() > most_values_ || std::isnan(value) || is_short_and_whole) return;
  if (cell.find_first_of("eE") != std::string_view::npos) return;
  const std::string& first = spellings_.try_emplace(value, cell).first->second;
  if (pair_.empty() && first != cell && digits_of(first) != digits_of(cell))
    pair_ = concat(in_quotes(first), " and ", in_quotes(cell));
}

std::optional<std::string> NumberSpellings::doubt() const {
  if (pair_.empty() || spellings_.size() > most_values_) return std::nullopt;
  return pair_ +
         " are read as one number; spell them alike or, if they differ, put a letter "
         "before each value";
}

}  // namespace riskcert
