#include "table/unit_names.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "riskcert/text.hpp"
#include "table/cells.hpp"

namespace riskcert {
namespace {

constexpr std::string_view kUnitNouns =
    "account animal author batch client clinic conversation customer device doc document donor"
    " driver employee farm firm hospital household individual machine member mrn participant"
    " patient patno person player prompt query question recording respondent run school sensor"
    " serial session site speaker specimen station student subj subject trial unit user usubj"
    " vehicle volunteer writer";
constexpr std::string_view kCategoryNouns =
    "area brand category city class cluster color colour country county department district"
    " education ethnicity gender industry job label language manager method mgr model nationality"
    " occupation province race region religion role season sector sex state status system type"
    " weekday zone";
constexpr std::string_view kQuantityNouns = "age count grade level rating score size";
constexpr std::string_view kMomentNouns = "at date datetime dt timestamp ts";
// Alone these say when. After another word, as in "lead_time", they say how long.
constexpr std::string_view kTimeNouns = "day epoch hour minute month quarter step t time week year";
constexpr std::string_view kOtherTimeWords =
    "clock created days elapsed frame hours logged minutes modified ms received sec second"
    " seconds secs sent seq sequence tick updated when";
constexpr std::string_view kTraitNouns = "age bmi height income salary weight";
constexpr std::string_view kIdentifierWords = "id uid uuid guid pid qid";
constexpr std::string_view kNumberingWords = "code idx index key name no nr num number";

}  // namespace

bool is_listed_word(std::string_view list, std::string_view word) {
  return concat(' ', list, ' ').find(concat(' ', word, ' ')) != std::string::npos;
}

std::vector<std::string> words_of_name(std::string_view name) {
  std::vector<std::string> words;
  bool follows_letter = false;
  bool follows_small = false;
  for (const char c : name) {
    const bool is_small = c >= 'a' && c <= 'z';
    const bool is_capital = c >= 'A' && c <= 'Z';
    const bool is_letter = is_small || is_capital;
    if (is_letter && (!follows_letter || (is_capital && follows_small))) words.emplace_back();
    if (is_letter) words.back() += c;
    follows_letter = is_letter;
    follows_small = is_small;
  }
  for (std::string& word : words) word = small_letters(word);
  return words;
}

NameHint hint_in_name(std::string_view name) {
  std::vector<std::string> words = words_of_name(name);
  if (words.empty()) return NameHint::none;
  if (std::ranges::count(words, "per") > 0) return NameHint::quantity;
  const bool ends_as_identifier = is_listed_word(kIdentifierWords, words.back());
  const bool is_identifier = ends_as_identifier || is_listed_word(kIdentifierWords, words.front());
  if (words.size() > 1 && (ends_as_identifier || is_listed_word(kNumberingWords, words.back()) ||
                           words.back() == "text")) {
    words.pop_back();
  }
  // The last noun decides: "patient_age" is an age.
  std::string_view noun = words.back();
  if (noun.ends_with("id")) noun.remove_suffix(2);  // as in "userid"
  if (is_listed_word(kCategoryNouns, noun)) return NameHint::category;
  if (is_listed_word(kQuantityNouns, noun)) return NameHint::quantity;
  // "sensor_3" is what one sensor measured.
  const bool is_numbered = name.back() >= '0' && name.back() <= '9';
  if (is_listed_word(kMomentNouns, noun)) return NameHint::time;
  if (is_listed_word(kTimeNouns, noun))
    return words.size() == 1 && !is_numbered ? NameHint::time : NameHint::quantity;
  const bool is_unit_noun = is_listed_word(kUnitNouns, noun);
  return is_identifier || (is_unit_noun && !is_numbered) ? NameHint::unit : NameHint::none;
}

bool mentions_time(std::string_view name) {
  return std::ranges::any_of(words_of_name(name), [](const std::string& word) {
    return is_listed_word(kMomentNouns, word) || is_listed_word(kTimeNouns, word) ||
           is_listed_word(kOtherTimeWords, word);
  });
}

bool names_trait(std::string_view name) {
  return std::ranges::any_of(words_of_name(name), [](const std::string& word) {
    return is_listed_word(kTraitNouns, word);
  });
}

}  // namespace riskcert
