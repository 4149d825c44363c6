// Numbers with a sign or unit on them.
#include <algorithm>

#include "riskcert/option_records.hpp"
#include "table/cells.hpp"
#include "table/numerals.hpp"
#include "table/spelling.hpp"
#include "table/unit_names.hpp"

namespace riskcert {
namespace {

// Any other text before a number makes a code of it, as in P01.
constexpr std::string_view kSigns =
    "$ £ € ¥ ₹ ₩ ₽ ₺ ₪ ₫ ฿ ₴ ₦ ₱ % a$ c$ r$ us$";
constexpr std::string_view kCurrencies =
    "aud brl cad chf cny dkk eur gbp inr jpy kr kr. nok pln rs rs. sek usd";
constexpr std::size_t kLongestUnit = 12;

struct Dressed {
  std::string_view numeral;
  std::string unit;
  bool is_negative = false;
};

bool take_minus(std::string_view& text) {
  for (const std::string_view sign : {"-", "−", "+"}) {
    if (!text.starts_with(sign)) continue;
    text = trim(text.substr(sign.size()));
    return sign != "+";
  }
  return false;
}

std::optional<std::string> unit_after(std::string_view text) {
  std::string unit = name_key(text);
  if (unit.size() > kLongestUnit || unit.find_first_of("-_+:.,)<>'\"") == 0) return std::nullopt;
  if (unit.size() > 3 && unit.ends_with('s')) unit.pop_back();  // 1 day, 2 days
  // Milli and mega differ only in case.
  if (unit.size() == 2 && unit[0] == 'm' && is_listed_word("w v j", unit.substr(1)))
    unit[0] = trim(text)[0];
  return unit;
}

std::optional<Dressed> undressed(std::string_view word) {
  Dressed found;
  word = trim(word);
  if (word.starts_with('(') && word.ends_with(')')) {  // as accountants write a loss
    word = trim(word.substr(1, word.size() - 2));
    found.is_negative = true;
  }
  found.is_negative |= take_minus(word);
  const std::size_t last = word.find_last_of("0123456789");
  if (last == std::string_view::npos) return std::nullopt;
  std::size_t first = word.find_first_of("0123456789");
  if (first > 0 && word[first - 1] == '.' && (first == 1 || word[first - 2] < 'A')) --first;
  std::string_view before = trim(word.substr(0, first));
  if (before.ends_with('-')) {
    before.remove_suffix(1);
    found.is_negative = true;
    if (!before.empty() && before.back() >= 'A' && before.back() <= 'z') return std::nullopt;
  }
  found.unit = name_key(before);
  const std::optional<std::string> after = unit_after(word.substr(last + 1));
  if (!after || (!found.unit.empty() && !is_listed_word(kSigns, found.unit) &&
                 !is_listed_word(kCurrencies, found.unit)))
    return std::nullopt;
  found.unit += *after;
  found.numeral = word.substr(first, last + 1 - first);
  return found;
}

std::optional<Amounts> booleans_in(std::span<const std::string> words) {
  Amounts amounts{.unit = std::string(kBooleanUnit)};
  for (const std::string& word : words) {
    const std::string key = word.size() < 8 ? key_of(word) : "";
    if (key != "0" && key != "1") return std::nullopt;
    amounts.values.push_back(key == "1" ? 1 : 0);
  }
  return amounts;
}

/// The mark that the cells show, or else `decimal`. Nothing if they show both.
std::optional<char> mark_in(std::span<const Dressed> cells, char decimal, std::string_view place) {
  char mark = 0;
  std::string_view unclear;
  for (const Dressed& cell : cells) {
    const Numeral numeral = parse_numeral(cell.numeral).value_or(Numeral{});
    if (numeral.is_ambiguous && (unclear.empty() || numeral.mark == ',')) unclear = cell.numeral;
    if (numeral.is_ambiguous || numeral.mark == 0) continue;
    if (mark != 0 && mark != numeral.mark) return std::nullopt;
    mark = numeral.mark;
  }
  if (mark != 0 || unclear.empty()) return mark;
  const std::string& unit = cells.front().unit;
  if (decimal != 0) return decimal;
  if (unit == "$" || unit == "£" || (unit != "€" && unclear.find(',') == std::string_view::npos))
    return '.';
  fail(place, ": ", in_quotes(unclear),
       " could have a decimal mark or a thousands separator; give ", option::decimal("point"),
       " or ", option::decimal("comma"));
}

}  // namespace

std::optional<Amounts> amounts_in(std::span<const std::string> words, char decimal,
                                  std::string_view place) {
  if (words.empty()) return std::nullopt;
  if (std::optional<Amounts> booleans = booleans_in(words)) return booleans;
  Amounts amounts;
  std::vector<Dressed> cells;
  bool has_bare_number = false;
  for (const std::string& word : words) {
    std::optional<Dressed> cell = undressed(word);
    const std::optional<Numeral> numeral = cell ? parse_numeral(cell->numeral) : std::nullopt;
    if (!cell || !numeral) return std::nullopt;
    if (amounts.unit.empty()) amounts.unit = cell->unit;
    if (!cell->unit.empty() && cell->unit != amounts.unit) return std::nullopt;
    has_bare_number |= cell->unit.empty() && numeral->value != 0;  // 0 needs no unit
    cells.push_back(*std::move(cell));
  }
  if (has_bare_number && !amounts.unit.empty()) return std::nullopt;
  cells.front().unit = amounts.unit;
  const std::optional<char> mark = mark_in(cells, decimal, place);
  if (!mark) return std::nullopt;
  for (const Dressed& cell : cells) {
    const std::optional<Numeral> numeral = parse_numeral(cell.numeral, *mark);
    if (!numeral) return std::nullopt;
    double value = numeral->value;
    // Through its digits, so that 17.2% is the very double that 0.172 is.
    if (amounts.unit == "%") value = parse_number(concat(value, "e-2")).value_or(value / 100);
    amounts.values.push_back(cell.is_negative ? -value : value);
  }
  return amounts;
}

}  // namespace riskcert
