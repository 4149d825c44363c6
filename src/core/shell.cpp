#include "core/shell.hpp"

#include <algorithm>

#include <boost/locale/utf.hpp>

#include "riskcert/text.hpp"

namespace riskcert {
namespace {

bool is_letter_or_digit(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
}

bool is_plain(char c) {
  return is_letter_or_digit(c) || std::string_view("_-+.,/:").find(c) != std::string_view::npos;
}

bool is_printable(std::string_view text) {
  namespace utf = boost::locale::utf;
  for (const auto* place = text.begin(); place != text.end();) {
    const utf::code_point code = utf::utf_traits<char>::decode(place, text.end());
    if (code < 0x20 || (code >= 0x7F && code < 0xA0) || code == utf::illegal ||
        code == utf::incomplete)
      return false;
  }
  return true;
}

/// A message never holds a control character, and not every sh has $'...'.
std::string by_printf(std::string_view word) {
  std::string format;
  for (const char c : word) {
    const int byte = static_cast<unsigned char>(c);
    format += is_letter_or_digit(c) ? concat(c) : concat('\\', byte / 64, byte / 8 % 8, byte % 8);
  }
  return concat("\"$(printf '", format, "')\"");
}

}  // namespace

std::string shell_word(std::string_view word) {
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  if (!is_printable(word)) return by_printf(word);
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? R"('\'')" : std::string{c};
  return quoted + "'";
}

}  // namespace riskcert
