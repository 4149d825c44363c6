#include "riskcert/text.hpp"

#include <algorithm>
#include <cmath>

#include <boost/locale/utf.hpp>

namespace riskcert {
namespace {

std::string escaped(unsigned char byte) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  return concat("\\x", kDigits[byte / 16], kDigits[byte % 16]);
}

/// The bytes of the printable UTF-8 character that starts `text`, or 0.
std::size_t printable_length(std::string_view text) {
  namespace utf = boost::locale::utf;
  const auto* place = text.begin();
  const utf::code_point code = utf::utf_traits<char>::decode(place, text.end());
  const bool is_control = code < 0x20 || (code >= 0x7F && code < 0xA0);
  return is_control || code == utf::illegal || code == utf::incomplete ? 0 : place - text.begin();
}

}  // namespace

std::string harmless(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const std::size_t length = printable_length(text);
    safe += length > 0 ? std::string(text.substr(0, length)) : escaped(text.front());
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return safe;
}

std::size_t characters_in(std::string_view text) {
  return std::count_if(text.begin(), text.end(),
                       [](unsigned char byte) { return (byte & 0xC0U) != 0x80; });
}

std::string padded(std::string_view text, std::size_t width) {
  return std::string(text).append(width - std::min(width, characters_in(text)), ' ');
}

std::string bar(double share) {
  constexpr std::array<std::string_view, 8> kEighths{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  if (!(share > 0)) return "";
  const auto eighths = static_cast<std::size_t>(std::ceil(std::min(share, 1.0) * (8 * kBarWidth)));
  std::string text;
  for (std::size_t i = 0; i < eighths / 8; ++i) text += "█";
  return text.append(kEighths[eighths % 8]);
}

bool is_vanishing(std::string_view numeral) {
  const std::string_view digits = numeral.substr(0, numeral.find_first_of("eE"));
  const std::string_view exponent = numeral.substr(std::min(digits.size() + 1, numeral.size()));
  const auto point = static_cast<double>(std::min(digits.find('.'), digits.size()));
  const auto first_digit = static_cast<double>(digits.find_first_of("123456789"));
  return point - first_digit + parse_number(exponent).value_or(0) < 0;
}

}  // namespace riskcert
