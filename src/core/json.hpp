// JSON in which every number survives a round trip, and untrusted documents are read with care.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <boost/json/array.hpp>
#include <boost/json/object.hpp>
#include <boost/json/value.hpp>

namespace riskcert {

namespace json = boost::json;

/// The `schema_version` of every JSON result.
inline constexpr int kSchemaVersion = 1;
inline constexpr std::size_t kMaxJsonDepth = 64;

/// `source` names the document in messages.
json::value parse_json(std::string_view text, std::string_view source);

/// Indented, with arrays of plain values on one line. An infinity or NaN becomes null.
std::string to_text(const json::value& value);

/// The text of a result, led by its "schema_version".
std::string to_document(const json::object& result);

template <class Range>
json::array to_array(const Range& items) {
  return json::array(items.begin(), items.end());
}

/// A place in an untrusted document. A wrong type or a missing member throws an `Error` that
/// gives the path to it. The document must outlive its fields.
class Field {
 public:
  Field(const json::value& value, std::string source) : value_(&value), path_(std::move(source)) {}

  [[nodiscard]] Field operator[](std::string_view key) const;
  /// Nothing when the member is absent or null.
  [[nodiscard]] std::optional<Field> find(std::string_view key) const;
  [[nodiscard]] std::vector<Field> items() const;
  /// A member that may be absent: its items, text, number or truth.
  [[nodiscard]] std::vector<Field> list_at(std::string_view key) const {
    return find(key) ? (*this)[key].items() : std::vector<Field>();
  }
  [[nodiscard]] std::string text_at(std::string_view key) const {
    return find(key) ? (*this)[key].text() : "";
  }
  [[nodiscard]] std::optional<double> number_at(std::string_view key) const {
    return find(key) ? std::optional((*this)[key].number()) : std::nullopt;
  }
  [[nodiscard]] bool is_set(std::string_view key) const {
    return find(key) && (*this)[key].boolean();
  }
  [[nodiscard]] std::vector<std::string> keys() const;

  [[nodiscard]] double number() const;
  [[nodiscard]] std::uint64_t count() const;
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::vector<double> numbers() const;
  [[nodiscard]] std::vector<std::size_t> counts() const;
  [[nodiscard]] std::vector<std::string> texts() const;
  [[nodiscard]] const json::value& value() const { return *value_; }

  /// Throws "<path> <complaint>".
  [[noreturn]] void reject(std::string_view complaint) const;

 private:
  [[nodiscard]] const json::array& array() const;
  [[nodiscard]] const json::object& object() const;

  const json::value* value_;
  std::string path_;
  bool is_root_ = true;
};

template <class T>
json::value or_null(const std::optional<T>& value) {
  return value ? json::value(*value) : json::value();
}

}  // namespace riskcert
