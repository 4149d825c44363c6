#include "claims/layout.hpp"

#include <algorithm>

#include <boost/locale/utf.hpp>

#include "core/text.hpp"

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

std::size_t characters_in(std::string_view text) {
  return std::count_if(text.begin(), text.end(),
                       [](unsigned char byte) { return (byte & 0xC0U) != 0x80; });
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

std::string padded(std::string_view text, std::size_t width) {
  return std::string(text).append(width - std::min(width, characters_in(text)), ' ');
}

std::string requirements_text(std::span<const Requirement> requirements) {
  std::string text;
  for (const bool is_met : {false, true}) {
    for (const Requirement& requirement : requirements) {
      if (requirement.is_met() == is_met) text += harmless(requirement.text) + "\n";
    }
  }
  return text;
}

std::string statement_text(const Statement& statement, std::string_view refutation,
                           std::span<const Requirement> requirements) {
  if (!refutation.empty()) return concat(harmless(refutation), "\n  ", kRefutationCauses, "\n");
  TextRows rows;
  for (const std::string& part : statement.parts) rows.push_back({"", part});
  if (!statement.premise.empty()) rows.push_back({statement.premise});
  for (const std::string& condition : statement.conditions) rows.push_back({condition});
  const std::string headline = harmless(statement.headline) + "\n";
  if (statement.is_withheld) return headline + aligned(rows) + requirements_text(requirements);
  return requirements_text(requirements) + headline + aligned(rows);
}

std::string aligned(const TextRows& rows) {
  constexpr std::size_t kGap = 3;
  std::vector<std::size_t> widths;
  for (const std::vector<std::string>& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i + 1 < row.size(); ++i) {
      widths[i] = std::max(widths[i], characters_in(harmless(row[i])) + kGap);
    }
  }
  std::string text;
  for (const std::vector<std::string>& row : rows) {
    std::string line = "  ";
    for (std::size_t i = 0; i < row.size(); ++i) line += padded(harmless(row[i]), widths[i]);
    text.append(line, 0, line.find_last_not_of(' ') + 1).append("\n");
  }
  return text;
}

}  // namespace riskcert
