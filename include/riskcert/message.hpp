// Errors and warnings that name options. The library says which option it means, and each front
// end spells it: `--max-picks 3` for the command, `max_picks=3` in Python.
#pragma once

#include <functional>
#include <limits>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "riskcert/error.hpp"
#include "riskcert/text.hpp"

namespace riskcert {

/// An option in a message, with or without a value. The value is raw: each front end quotes it.
struct Mention {
  std::string option;
  std::string value{};
  std::string keyword{};
};

/// As a `Mention`'s value, the empty list.
inline constexpr std::string_view kNoWords = "''";

/// The numbers that an option takes, both ends included.
struct Limits {
  double least = -std::numeric_limits<double>::infinity();
  double most = std::numeric_limits<double>::infinity();
  /// Completes "but must be ...", where "from least to most" would be unclear.
  std::string_view words{};
  bool takes_infinity = false;
};

/// All that is said of an option anywhere. option_records.hpp lists them.
struct OptionSpec {
  std::string_view name;
  /// Stands for the value in the help. Empty for a switch.
  std::string_view placeholder{};
  std::string_view help{};
  Limits limits{};
  /// The word that leaves an optional value unset, if there is one.
  std::string_view unset{};
  /// Its name in Python, where scikit-learn has a word of its own.
  std::string_view python{};

  Mention operator()(std::string_view value) const {
    return {std::string(name), std::string(value), keyword()};
  }
  /// The name of its member in JSON.
  [[nodiscard]] std::string key() const;
  [[nodiscard]] std::string keyword() const { return python.empty() ? key() : std::string(python); }
  /// Refuses a value outside the limits.
  void check(double value) const;
};

/// As the command spells it, quoted so that it can be pasted into a shell.
std::string flag_of(const Mention& mention);

class Message {
 public:
  using Speller = std::function<std::string(const Mention&)>;

  /// Joins text, numbers, options and other messages.
  template <class... Parts>
  Message(const Parts&... parts) {  // NOLINT(google-explicit-constructor): text is a message
    (add(parts), ...);
  }

  [[nodiscard]] std::string text(const Speller& spell = flag_of) const;
  /// Without each later clause that names an option which the user does not have. Clauses are set
  /// apart by "; ".
  [[nodiscard]] Message advising_only(const std::function<bool(const Mention&)>& is_offered) const;

 private:
  void add(const Message& other) {
    parts_.insert(parts_.end(), other.parts_.begin(), other.parts_.end());
  }
  void add(const Mention& mention) { parts_.emplace_back(mention); }
  void add(const OptionSpec& option) { add(option("")); }
  template <class Part>
  void add(const Part& part) {
    parts_.emplace_back(concat(part));
  }

  std::vector<std::variant<std::string, Mention>> parts_;
};

std::vector<std::string> texts_of(const std::vector<Message>& messages,
                                  const Message::Speller& spell = flag_of);

/// The `Error` that the library throws. Its `what` is in the command's spelling.
class Refusal : public Error {
 public:
  explicit Refusal(Message message) : Error(message.text()), message_(std::move(message)) {}
  [[nodiscard]] const Message& message() const { return message_; }

 private:
  Message message_;
};

template <class... Parts>
[[noreturn]] void fail(const Parts&... parts) {
  Message message(parts...);
  throw Refusal(std::move(message));
}

}  // namespace riskcert
