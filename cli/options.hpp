// What a command accepts, declared without reference to the parser.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "riskcert/bounds.hpp"
#include "riskcert/option_records.hpp"
#include "riskcert/protocol.hpp"

namespace riskcert::cli {

/// Any number, "inf" and "nan" too: the library knows which values make sense.
double read_number(std::string_view option, std::string_view text);
/// A whole number, 0 or more, such as 12 or 1e6.
std::uint64_t read_count(std::string_view option, std::string_view text);
/// The items between commas. None may be empty.
std::vector<std::string> read_list(std::string_view option, std::string_view text);

inline void read_into(std::string& target, std::string_view /*option*/, std::string_view text) {
  target = text;
}
inline void read_into(double& target, std::string_view option, std::string_view text) {
  target = read_number(option, text);
}
template <std::unsigned_integral Count>
void read_into(Count& target, std::string_view option, std::string_view text) {
  const std::uint64_t count = read_count(option, text);
  target = static_cast<Count>(count);
  if (target != count) fail(option, " is ", text, ", which is too large");
}
template <class Enum>
requires std::is_enum_v<Enum>
void read_into(Enum& target, std::string_view /*option*/, std::string_view text) {
  parse(text, target);
}
template <class T>
void read_into(std::optional<T>& target, std::string_view option, std::string_view text) {
  read_into(target.emplace(), option, text);
}
template <class T>
void read_into(std::vector<T>& target, std::string_view option, std::string_view text) {
  target.clear();
  for (const std::string& item : read_list(option, text)) {
    read_into(target.emplace_back(), option, item);
  }
}

struct Option {
  /// "--pilot", "-o,--output", or a positional's name, such as "DATA".
  std::string names;
  /// Stands for the value in the help. Empty for flags and positionals.
  std::string placeholder;
  std::string help;
  std::function<void(std::string_view text)> read;
  bool is_flag = false;
  bool is_required = false;
  bool is_repeatable = false;
  /// Set if Python spells it otherwise.
  std::string keyword{};
};

/// Makes the option write its name to `given` when it is used.
inline void note_use(Option& option, std::string& given) {
  option.read = [&given, name = option.names, read = option.read](std::string_view text) {
    given = name;
    read(text);
  };
}

/// Each method binds a variable, which keeps its value unless the user gives another. It may be
/// text, a double, an unsigned count, a std::optional of one, or a std::vector of them, which is
/// typed as a comma-separated list. The reference returned is good until the next declaration.
class OptionList {
 public:
  /// Required.
  Option& positional(std::string name, std::string help, std::string& target);
  Option& positional(std::string name, std::string help, std::optional<std::string>& target);

  /// Takes all the words that are left, and at least one.
  Option& positional(std::string name, std::string help, std::vector<std::string>& target);

  Option& flag(std::string names, std::string help, bool& target);

  template <class T>
  Option& option(const std::string& names, const std::string& placeholder, const std::string& help,
                 T& target) {
    return custom(names, placeholder, help,
                  [&target, names](std::string_view text) { read_into(target, names, text); });
  }

  /// One of the library's options. A list of text may be given many times.
  template <class T>
  Option& bind(const OptionSpec& spec, T& target) {
    const std::string name = flag_of(spec(""));
    const bool has_commas = spec.placeholder == "LIST" || spec.placeholder.ends_with("...");
    constexpr bool kIsTextList = std::is_same_v<T, std::vector<std::string>>;
    Option& added = custom(spec, [=, &target](std::string_view text) {
      if constexpr (std::is_same_v<T, bool>) {
        target = true;
      } else if constexpr (kIsTextList) {
        std::ranges::copy(has_commas ? read_list(name, text) : std::vector{std::string(text)},
                          std::back_inserter(target));
      } else {
        read_into(target, name, text);
      }
    });
    added.is_flag = std::is_same_v<T, bool>;
    added.is_repeatable = added.is_flag || kIsTextList;
    return added;
  }
  /// Every option of a struct, but for those that all commands share, and `leak`, which is
  /// Python's.
  template <class Struct>
  void bind_all(Struct& options) {
    for_each_option(options, [this](const OptionSpec& spec, auto& target) {
      if (!is_common(spec)) this->bind(spec, target);
    });
  }
  static bool is_common(const OptionSpec& spec) {
    return &spec == &option::beta || &spec == &option::seed || &spec == &option::fresh_seed ||
           &spec == &option::leak;
  }
  /// For a command that has no use for one of its struct's options.
  void remove(const OptionSpec& spec);
  /// For a command that must explain an option in its own terms.
  void explain(const OptionSpec& spec, std::string help);

  /// May be given many times. Commas are part of the text.
  Option& repeatable(std::string names, std::string placeholder, std::string help,
                     std::vector<std::string>& target);

  /// `read` takes the text, and throws `Error` if it is wrong.
  Option& custom(std::string names, std::string placeholder, std::string help,
                 std::function<void(std::string_view text)> read);
  Option& custom(const OptionSpec& spec, std::function<void(std::string_view text)> read);
  /// Declares the option that sets one of a bound's inputs.
  void bind_input(const bounds::Input& input, bounds::Values& values);

  [[nodiscard]] const std::vector<Option>& all() const { return options_; }
  [[nodiscard]] std::vector<Option>& all() { return options_; }

 private:
  std::vector<Option> options_;
};

}  // namespace riskcert::cli
