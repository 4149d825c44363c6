#pragma once

#include <array>
#include <string>
#include <string_view>

#include "riskcert/option_records.hpp"

namespace riskcert {

/// The spelling of an enumeration in options and JSON, in the order of its values.
template <class Enum, std::size_t Count>
struct Names {
  /// The option that takes them, or null for words that only files hold.
  const OptionSpec* option;
  std::array<std::string_view, Count> words;

  [[nodiscard]] constexpr std::string_view operator()(Enum value) const {
    return words.at(static_cast<std::size_t>(value));
  }

  [[nodiscard]] Enum parse(std::string_view word) const {
    std::string choices;
    for (std::size_t i = 0; i < Count; ++i) {
      if (words[i] == word) return static_cast<Enum>(i);
      add_to_list(choices, words[i]);
    }
    Message subject = "a stored word";
    if (option != nullptr) subject = *option;
    fail(subject, " is \"", word, "\", but must be one of ", choices);
  }
};

/// The names of a table that has a row for each value.
template <class Enum, class Row, std::size_t Count>
constexpr Names<Enum, Count> names_in(const OptionSpec& option,
                                      const std::array<Row, Count>& rows) {
  Names<Enum, Count> names{&option, {}};
  for (std::size_t i = 0; i < Count; ++i) names.words[i] = rows[i].name;
  return names;
}

}  // namespace riskcert
