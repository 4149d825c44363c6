#include "table/vocabulary.hpp"

#include "core/digest.hpp"
#include "table/cells.hpp"

namespace riskcert {

std::string Label::name() const {
  if (!declared.empty()) return declared;
  if (const std::string* word = std::get_if<std::string>(&value)) return *word;
  return spell_number(std::get<double>(value));
}

Label label_of(const Column& column, std::size_t code) {
  const std::string& word = column.words[code];
  Label label{std::string(trim(word)), is_declared(column) ? word : ""};
  if (const std::optional<double> number = finite_number(trim(word))) label.value = *number;
  return label;
}

double stand_in(std::string_view name) {
  return -0x1p53 - 2 * static_cast<double>(digest_of_text(name) >> 12U);
}

Vocabulary::Vocabulary(std::span<const std::string> known, Spelling spelling)
    : known_(known), spelling_(spelling), by_key_(known.size()) {
  for (std::size_t k = 0; k < known.size(); ++k) by_key_.emplace(key_of(known[k], spelling), k);
}

std::size_t Vocabulary::find(std::string_view word) const {
  const auto [first, end] = by_key_.equal_range(key_of(word, spelling_));
  if (first == end) return kUnknown;
  if (std::next(first) == end) return first->second;
  std::vector<std::size_t> nearest;
  for (auto twin = first; twin != end; ++twin) {
    if (known_[twin->second] == word) return twin->second;
    if (category_name(known_[twin->second]) == category_name(word)) nearest.push_back(twin->second);
  }
  return nearest.size() == 1 ? nearest.front() : kUnknown;
}

std::vector<std::size_t> Vocabulary::find_words(const Column& column) const {
  std::vector<std::size_t> places;
  std::vector<std::size_t> claimants(known_.size());
  for (const std::string& word : column.words) {
    places.push_back(find(word));
    if (places.back() != kUnknown) ++claimants[places.back()];
  }
  for (std::size_t code = 0; is_declared(column) && code < places.size(); ++code) {
    std::size_t& place = places[code];
    if (place != kUnknown && claimants[place] > 1 && known_[place] != column.words[code])
      place = kUnknown;
  }
  return places;
}

}  // namespace riskcert
