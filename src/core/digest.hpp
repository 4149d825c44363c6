#pragma once

#include <bit>
#include <charconv>
#include <cmath>
#include <string>
#include <string_view>

#include "core/json.hpp"
#include "core/random.hpp"

namespace riskcert {

/// A 64-bit hash that catches edits and mix-ups. It is no signature: against forgery there is
/// `verify`. Stored models hold digests, so it must never change.
class Digest {
 public:
  void add(std::uint64_t bits) { state_ = scramble(state_ + bits) + 1; }
  void add(double number) { add(std::bit_cast<std::uint64_t>(number + 0.0)); }
  void add(const std::string& text) {
    for (const unsigned char byte : text) add(std::uint64_t{byte});
    add(std::uint64_t{text.size()});
  }

  /// The same however the document is laid out, its members ordered, or its numbers spelled.
  void add_json(const json::value& value) {
    if (const json::object* object = value.if_object()) {
      std::uint64_t sum = 0;
      for (const auto& member : *object) {
        Digest part;
        part.add(std::string(member.key()));
        part.add_json(member.value());
        sum += part.state_;
      }
      add(sum);
    } else if (const json::array* array = value.if_array()) {
      for (const json::value& item : *array) add_json(item);
      add(std::uint64_t{array->size()});
    } else if (value.is_string()) {
      add(std::string(value.get_string()));
    } else if (value.is_number() && std::isfinite(value.to_number<double>())) {
      add(value.to_number<double>());
    } else {
      add(std::string(value.is_bool() ? (value.get_bool() ? "true" : "false") : "null"));
    }
  }

  [[nodiscard]] std::uint64_t bits() const { return state_; }

  [[nodiscard]] std::string hex() const {
    std::string text(16, '0');
    text.resize(std::to_chars(text.data(), text.data() + 16, state_, 16).ptr - text.data());
    return text;
  }

 private:
  std::uint64_t state_ = 1;
};

inline std::uint64_t digest_of_text(std::string_view text) {
  Digest digest;
  digest.add(std::string(text));
  return digest.bits();
}

inline std::string digest_of_json(const json::value& document) {
  Digest digest;
  digest.add_json(document);
  return digest.hex();
}

}  // namespace riskcert
