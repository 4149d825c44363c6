#include "riskcert/message.hpp"

#include <algorithm>

#include "core/shell.hpp"

namespace riskcert {

std::string OptionSpec::key() const {
  std::string key(name);
  std::ranges::replace(key, '-', '_');
  return key;
}

void OptionSpec::check(double value) const {
  if (value >= limits.least && value <= limits.most) return;
  if (limits.takes_infinity && value == std::numeric_limits<double>::infinity()) return;
  std::string rule = concat("from ", limits.least, " to ", limits.most);
  if (limits.least > 0 && !(value > 0)) rule = "above 0";
  fail(*this, " is ", value, ", but must be ", limits.words.empty() ? rule : limits.words);
}

std::string flag_of(const Mention& mention) {
  std::string flag = concat(mention.option.size() == 1 ? "-" : "--", mention.option);
  if (mention.value.empty()) return flag;
  if (mention.value == kNoWords) return concat(flag, " ", kNoWords);
  // On its own, a value that starts with a dash could be read as another option.
  const bool is_joined = mention.value.starts_with('-') && mention.option.size() > 1;
  return concat(flag, is_joined ? "=" : " ", shell_word(mention.value));
}

std::string Message::text(const Speller& spell) const {
  std::string text;
  for (const auto& part : parts_) {
    const Mention* mention = std::get_if<Mention>(&part);
    text += mention != nullptr ? spell(*mention) : std::get<std::string>(part);
  }
  return text;
}

Message Message::advising_only(const std::function<bool(const Mention&)>& is_offered) const {
  std::vector<Message> clauses(1);
  for (const auto& part : parts_) {
    if (const Mention* mention = std::get_if<Mention>(&part)) {
      clauses.back().add(*mention);
      continue;
    }
    std::string_view rest = std::get<std::string>(part);
    // A quoted cell or name may hold semicolons of its own.
    for (std::size_t end = rest.starts_with('"') ? std::string::npos : rest.find("; ");
         end != std::string::npos; end = rest.find("; ", 1)) {
      clauses.back().add(rest.substr(0, end));
      clauses.emplace_back();
      rest.remove_prefix(end);
    }
    clauses.back().add(rest);
  }
  const auto can_be_followed = [&](const auto& part) {
    return !std::holds_alternative<Mention>(part) || is_offered(std::get<Mention>(part));
  };
  Message kept = clauses.front();
  for (std::size_t k = 1; k < clauses.size(); ++k) {
    if (std::ranges::all_of(clauses[k].parts_, can_be_followed)) kept.add(clauses[k]);
  }
  return kept;
}

std::vector<std::string> texts_of(const std::vector<Message>& messages,
                                  const Message::Speller& spell) {
  std::vector<std::string> texts;
  texts.reserve(messages.size());
  for (const Message& message : messages) texts.push_back(message.text(spell));
  return texts;
}

}  // namespace riskcert
