#include "cli/options.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace riskcert::cli {

double read_number(std::string_view option, std::string_view text) {
  const std::optional<double> number = parse_number(text);
  if (!number) fail(option, " is \"", text, "\", but must be a number, such as 0.05 or 1e-6");
  return *number;
}

std::uint64_t read_count(std::string_view option, std::string_view text) {
  std::uint64_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error == std::errc() && end == text.data() + text.size()) return count;

  const double number = parse_number(text).value_or(-1);
  if (!(number >= 0 && number == std::floor(number))) {
    fail(option, " is \"", text, "\", but must be a whole number, 0 or more");
  }
  if (number >= 0x1p64) fail(option, " is ", text, ", which is too large");
  return static_cast<std::uint64_t>(number);
}

std::vector<std::string> read_list(std::string_view option, std::string_view text) {
  std::vector<std::string> items;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(',', start), text.size());
    if (end == start) fail(option, " is \"", text, "\", which has an empty item");
    items.emplace_back(text.substr(start, end - start));
    start = end + 1;
  }
  return items;
}

Option& OptionList::positional(std::string name, std::string help, std::string& target) {
  Option& added = custom(std::move(name), "", std::move(help),
                         [&target](std::string_view text) { target = text; });
  added.is_required = true;
  return added;
}

Option& OptionList::positional(std::string name, std::string help,
                               std::optional<std::string>& target) {
  return custom(std::move(name), "", std::move(help),
                [&target](std::string_view text) { target = text; });
}

Option& OptionList::positional(std::string name, std::string help,
                               std::vector<std::string>& target) {
  Option& added = repeatable(std::move(name), "", std::move(help), target);
  added.is_required = true;
  return added;
}

void OptionList::remove(const OptionSpec& spec) {
  std::erase_if(options_, [&](const Option& option) { return option.names == flag_of(spec("")); });
}

Option& OptionList::flag(std::string names, std::string help, bool& target) {
  Option& added = custom(std::move(names), "", std::move(help),
                         [&target](std::string_view /*text*/) { target = true; });
  added.is_flag = true;
  added.is_repeatable = true;
  return added;
}

Option& OptionList::repeatable(std::string names, std::string placeholder, std::string help,
                               std::vector<std::string>& target) {
  Option& added = custom(std::move(names), std::move(placeholder), std::move(help),
                         [&target](std::string_view text) { target.emplace_back(text); });
  added.is_repeatable = true;
  return added;
}

void OptionList::explain(const OptionSpec& spec, std::string help) {
  std::ranges::find(options_, flag_of(spec("")), &Option::names)->help = std::move(help);
}

Option& OptionList::custom(const OptionSpec& spec,
                           std::function<void(std::string_view text)> read) {
  Option& added =
      custom(flag_of(spec("")), std::string(spec.placeholder),
             concat(spec.help, &spec == &option::metric ? metric_names() : ""), std::move(read));
  added.keyword = spec.python;
  return added;
}

void OptionList::bind_input(const bounds::Input& input, bounds::Values& values) {
  const std::string name = concat("--", input.name);
  custom(name, input.is_count ? "N" : "X", std::string(input.meaning),
         [&values, input, name](std::string_view text) {
           values[std::string(input.name)] = input.is_count
                                                 ? static_cast<double>(read_count(name, text))
                                                 : read_number(name, text);
         });
}

Option& OptionList::custom(std::string names, std::string placeholder, std::string help,
                           std::function<void(std::string_view text)> read) {
  options_.push_back({std::move(names), std::move(placeholder), std::move(help), std::move(read)});
  return options_.back();
}

}  // namespace riskcert::cli
