#include "cli/bound_text.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "cli/format.hpp"

namespace riskcert::cli {

void declare_input(OptionList& options, const bounds::Input& input, bounds::Values& values) {
  const std::string option = concat("--", input.name);
  options.custom(option, input.is_count ? "N" : "X", std::string(input.meaning),
                 [&values, input, option](std::string_view text) {
                   values[std::string(input.name)] =
                       input.is_count ? static_cast<double>(read_count(option, text))
                                      : read_number(option, text);
                 });
}

json::object inputs_to_json(const bounds::Values& values, double beta) {
  json::object object;
  for (const auto& [name, value] : values) {
    std::string key = name;
    std::replace(key.begin(), key.end(), '-', '_');
    const bool is_whole = value == std::floor(value) && value < 0x1p53;
    object[key] = is_whole ? json::value(static_cast<std::int64_t>(value)) : json::value(value);
  }
  object["beta"] = beta;
  return object;
}

std::string inputs_to_text(const bounds::Values& values) {
  std::string text;
  for (const auto& [name, value] : values) {
    add_to_list(text, fmt::format("{} = {}", name, value));
  }
  return text;
}

std::string assumptions_of(const bounds::Description& description) {
  return concat("  assumes independent rows from one source, and ", description.conditions, "\n");
}

}  // namespace riskcert::cli
