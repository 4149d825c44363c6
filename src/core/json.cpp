#include "core/json.hpp"

#include <algorithm>
#include <cmath>

#include <boost/json/basic_parser_impl.hpp>
#include <boost/json/src.hpp>

#include "riskcert/message.hpp"

namespace riskcert {
namespace {

/// Builds a value as Boost's own parser does, but converts the digits of a double itself: before
/// version 1.83, Boost.JSON is off by a few units in the last place.
class ExactNumbers {
 public:
  using Text = json::string_view;
  using Code = boost::system::error_code;
  // NOLINTBEGIN(readability-identifier-naming): Boost.JSON fixes these names
  static constexpr std::size_t max_array_size = json::array::max_size();
  static constexpr std::size_t max_object_size = json::object::max_size();
  static constexpr std::size_t max_string_size = json::string::max_size();
  static constexpr std::size_t max_key_size = json::string::max_size();
  // NOLINTEND(readability-identifier-naming)

  ExactNumbers() { stack_.reset(); }
  json::value release() { return stack_.release(); }

  static bool on_document_begin(Code&) { return true; }
  static bool on_document_end(Code&) { return true; }
  static bool on_array_begin(Code&) { return true; }
  static bool on_object_begin(Code&) { return true; }
  static bool on_comment_part(Text, Code&) { return true; }
  static bool on_comment(Text, Code&) { return true; }
  bool on_array_end(std::size_t size, Code&) { return stack_.push_array(size), true; }
  bool on_object_end(std::size_t size, Code&) { return stack_.push_object(size), true; }
  bool on_key_part(Text text, std::size_t, Code&) { return stack_.push_chars(text), true; }
  bool on_key(Text text, std::size_t, Code&) { return stack_.push_key(text), true; }
  bool on_string_part(Text text, std::size_t, Code&) { return stack_.push_chars(text), true; }
  bool on_string(Text text, std::size_t, Code&) { return stack_.push_string(text), true; }
  bool on_bool(bool value, Code&) { return stack_.push_bool(value), true; }
  bool on_null(Code&) { return stack_.push_null(), true; }
  bool on_number_part(Text text, Code&) { return digits_.append(text.data(), text.size()), true; }
  bool on_int64(std::int64_t value, Text, Code&) {
    digits_.clear();
    return stack_.push_int64(value), true;
  }
  bool on_uint64(std::uint64_t value, Text, Code&) {
    digits_.clear();
    return stack_.push_uint64(value), true;
  }
  bool on_double(double, Text text, Code& code) {
    const std::optional<double> value = parse_number(digits_.append(text.data(), text.size()));
    digits_.clear();
    if (!value) code = json::error::exponent_overflow;
    stack_.push_double(value.value_or(0));
    return value.has_value();
  }

 private:
  json::value_stack stack_;
  std::string digits_;
};

void write_value(const json::value& value, std::size_t depth, std::string& text) {
  const auto new_line = [&](std::size_t level) { text.append("\n").append(2 * level, ' '); };
  if (const json::object* object = value.if_object(); object != nullptr && !object->empty()) {
    for (const auto& member : *object) {
      text += &member == object->begin() ? '{' : ',';
      new_line(depth + 1);
      text.append(json::serialize(member.key())).append(": ");
      write_value(member.value(), depth + 1, text);
    }
    new_line(depth);
    text += '}';
  } else if (const json::array* array = value.if_array(); array != nullptr && !array->empty()) {
    const bool is_nested = array->front().is_structured();
    for (const json::value& item : *array) {
      text += &item == array->begin() ? "[" : (is_nested ? "," : ", ");
      if (is_nested) new_line(depth + 1);
      write_value(item, depth + 1, text);
    }
    if (is_nested) new_line(depth);
    text += ']';
  } else if (const double* number = value.if_double()) {
    text += std::isfinite(*number) ? concat(*number + 0.0) : "null";  // + 0.0 turns -0 into 0
  } else {
    text += json::serialize(value);
  }
}

}  // namespace

json::value parse_json(std::string_view text, std::string_view source) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  json::parse_options options;
  options.max_depth = kMaxJsonDepth;
  json::basic_parser<ExactNumbers> parser(options);
  boost::system::error_code code;
  const std::size_t used = parser.write_some(false, text.data(), text.size(), code);
  if (!code && used < text.size()) code = json::error::extra_data;
  if (code) {
    const std::string_view read = text.substr(0, used);
    fail(source, ", line ", 1 + std::count(read.begin(), read.end(), '\n'), ": not valid JSON (",
         code.message(), ")");
  }
  return parser.handler().release();
}

std::string to_text(const json::value& value) {
  std::string text;
  write_value(value, 0, text);
  return text;
}

std::string to_document(const json::object& result) {
  json::object document{{"schema_version", kSchemaVersion}};
  document.insert(result.begin(), result.end());
  return to_text(std::move(document));
}

void Field::reject(std::string_view complaint) const { fail(path_, " ", complaint); }

const json::array& Field::array() const {
  if (!value_->is_array()) reject("must be a list");
  return value_->get_array();
}

const json::object& Field::object() const {
  if (!value_->is_object()) reject("must be a JSON object");
  return value_->get_object();
}

std::optional<Field> Field::find(std::string_view key) const {
  const json::value* member = object().if_contains(key);
  if (member == nullptr || member->is_null()) return std::nullopt;
  Field field(*member, concat(path_, is_root_ ? ": " : ".", key));
  field.is_root_ = false;
  return field;
}

Field Field::operator[](std::string_view key) const {
  std::optional<Field> field = find(key);
  if (!field) reject(concat("has no \"", key, "\""));
  return *std::move(field);
}

std::vector<Field> Field::items() const {
  std::vector<Field> fields;
  for (const json::value& item : array()) {
    fields.emplace_back(item, concat(path_, "[", fields.size(), "]")).is_root_ = false;
  }
  return fields;
}

std::vector<std::string> Field::keys() const {
  std::vector<std::string> names;
  for (const auto& member : object()) names.emplace_back(member.key());
  return names;
}

double Field::number() const {
  if (!value_->is_number()) reject("must be a number");
  return value_->to_number<double>();
}

std::uint64_t Field::count() const {
  boost::system::error_code code;
  const auto whole = value_->to_number<std::uint64_t>(code);
  if (code) reject("must be a whole number, 0 or more");
  return whole;
}

bool Field::boolean() const {
  if (!value_->is_bool()) reject("must be true or false");
  return value_->get_bool();
}

std::string Field::text() const {
  if (!value_->is_string()) reject("must be text");
  return std::string(value_->get_string());
}

std::vector<double> Field::numbers() const {
  std::vector<double> list;
  for (const json::value& item : array()) {
    if (!item.is_number()) reject("must hold only numbers");
    list.push_back(item.to_number<double>());
  }
  return list;
}

std::vector<std::size_t> Field::counts() const {
  std::vector<std::size_t> list;
  for (const json::value& item : array()) {
    boost::system::error_code code;
    list.push_back(item.to_number<std::size_t>(code));
    if (code) reject("must hold only whole numbers, 0 or more");
  }
  return list;
}

std::vector<std::string> Field::texts() const {
  std::vector<std::string> list;
  for (const Field& item : items()) list.push_back(item.text());
  return list;
}

}  // namespace riskcert
