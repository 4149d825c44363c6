#include "table/numerals.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <string>

#include "riskcert/words.hpp"
#include "table/cells.hpp"

namespace riskcert {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kMinusSign = "\xE2\x88\x92";
// The apostrophes and the plain, no-break, narrow and thin spaces that group digits.
constexpr std::array<std::string_view, 6> kGroupMarks{"'",        "\xE2\x80\x99", " ",
                                                      "\xC2\xA0", "\xE2\x80\xAF", "\xE2\x80\x89"};
constexpr std::array<std::string_view, 15> kMissingWords{"",    "?",    "NA",   "na",   "N/A",
                                                         "n/a", "#N/A", "<NA>", "NaN",  "nan",
                                                         "NAN", "-nan", "null", "NULL", "\\N"};

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = {text.begin(), std::ranges::find_if_not(text, is_digit)};
  text.remove_prefix(digits.size());
  return digits;
}

bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// With `mark` as the decimal mark, and thousands perhaps grouped.
std::optional<double> parse_with_mark(std::string_view text, char mark) {
  std::string plain;
  if (take(text, "-") || take(text, kMinusSign)) plain += '-';
  if (plain.empty()) take(text, "+");
  const std::string_view lead = take_digits(text);
  plain += lead;
  const auto take_group_mark = [&] {
    return take(text, mark == '.' ? "," : ".") ||
           std::any_of(kGroupMarks.begin(), kGroupMarks.end(),
                       [&](std::string_view group_mark) { return take(text, group_mark); });
  };
  while (!lead.empty() && lead.size() <= 3 && lead[0] != '0' && take_group_mark()) {
    const std::string_view group = take_digits(text);
    if (group.size() != 3) return std::nullopt;
    plain += group;
  }
  if (take(text, {&mark, 1})) {
    const std::string_view fraction = take_digits(text);
    if (fraction.empty() && mark == ',') return std::nullopt;
    plain.append(".").append(fraction);
  }
  if (!text.empty() && text[0] != 'e' && text[0] != 'E') return std::nullopt;
  return finite_number(plain.append(text));
}

}  // namespace

std::optional<Numeral> parse_numeral(std::string_view cell, char decimal) {
  if (cell.empty() || (cell[0] >= '?' && cell[0] <= 'z')) return std::nullopt;
  if (const auto plain = parse_number(cell); plain && decimal != ',') {
    if (!std::isfinite(*plain)) return std::nullopt;
    if (std::ranges::find(cell, '.') == cell.end()) return Numeral{*plain};
    return Numeral{*plain, '.', could_be_grouped(cell, '.')};
  }
  const auto by_point = decimal == ',' ? std::nullopt : parse_with_mark(cell, '.');
  const auto by_comma = decimal == '.' ? std::nullopt : parse_with_mark(cell, ',');
  if (by_point && by_comma) {
    if (*by_point == *by_comma) return Numeral{*by_point};
    const bool has_comma = cell.find(',') != std::string_view::npos;
    return has_comma ? Numeral{*by_comma, ',', true} : Numeral{*by_point, '.', true};
  }
  if (by_point) return Numeral{*by_point, '.'};
  if (by_comma) return Numeral{*by_comma, ','};
  return std::nullopt;
}

double number_with_comma(std::string_view cell) {
  std::array<char, 32> pointed{};
  const std::size_t comma = cell.find(',');
  if (comma == std::string_view::npos) return whole_number(cell);
  if (cell.size() >= pointed.size()) return NAN;
  std::ranges::copy(cell, pointed.begin());
  pointed[comma] = '.';
  if (!is_digit(pointed[comma + 1])) return NAN;
  return parse_number({pointed.data(), cell.size()}).value_or(NAN);
}

bool is_missing_word(std::string_view cell) {
  return std::find(kMissingWords.begin(), kMissingWords.end(), cell) != kMissingWords.end();
}

std::span<const std::string_view> missing_words() { return kMissingWords; }

bool are_dressed_numbers(std::span<const std::string> words) {
  constexpr std::size_t kMostUnits = 10;
  const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
  std::set<std::string_view> units;
  for (const std::string_view word : words) {
    const std::size_t first = word.find_first_of(kDigits);
    if (first == std::string_view::npos) return false;
    const std::size_t end = word.find_last_of(kDigits) + 1;
    const std::string_view unit = word.substr(end);
    const bool is_code =
        word.starts_with('#') ||
        (unit.size() > 1 && (unit[0] == '-' || unit[0] == '_') && is_letter(unit[1]));
    units.insert(unit);
    if (is_code || units.size() > kMostUnits ||
        std::ranges::any_of(word.substr(0, first), is_letter) ||
        !parse_numeral(word.substr(first, end - first)))
      return false;
  }
  return true;
}

}  // namespace riskcert
