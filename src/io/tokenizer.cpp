#include "io/tokenizer.hpp"

#include <algorithm>
#include <cstring>

#include "data/cells.hpp"
#include "data/limits.hpp"
#include "riskcert/io.hpp"

namespace riskcert {
namespace {

// libcsv passes each field at the start of a buffer of at least this size.
constexpr std::size_t kFieldGrowth = std::size_t{1} << 16U;
// A copy of so many bytes needs no call and no branch on the field's size. The excess is not used.
constexpr std::size_t kShortField = 32;

template <class Item>
void make_room(std::vector<Item>& items, std::size_t size) {
  if (items.size() < size) items.resize(size);
}

}  // namespace

Tokenizer::Tokenizer(std::string_view source, char delimiter)
    : source_(source), delimiter_(delimiter) {
  csv_init(&parser_, CSV_STRICT | CSV_EMPTY_IS_NULL | CSV_REPALL_NL);
  csv_set_delim(&parser_, static_cast<unsigned char>(delimiter));
  csv_set_blk_size(&parser_, kFieldGrowth);
}

inline void Tokenizer::keep(const char* field, std::size_t size) noexcept {
  if (field_count_ + 1 == starts_.size()) return;  // far over the limit of columns
  if (field == nullptr && delimiter_ == ' ') return;
  const std::uint32_t start = starts_[field_count_];
  starts_[++field_count_] = start + static_cast<std::uint32_t>(size);
  if (size > kShortField) {
    std::memcpy(text_.data() + start, field, size);
  } else if (field != nullptr) {
    std::memcpy(text_.data() + start, field, kShortField);
  }
}

inline void Tokenizer::parse(std::string_view text) {
  const auto on_field = [](void* field, std::size_t size, void* self) {
    static_cast<Tokenizer*>(self)->keep(static_cast<const char*>(field), size);
  };
  const auto on_record = [](int, void* self) { static_cast<Tokenizer*>(self)->is_open_ = false; };
  if (csv_parse(&parser_, text.data(), text.size(), on_field, on_record, this) == text.size())
    return;
  if (csv_error(&parser_) != CSV_EPARSE) throw std::bad_alloc();
  fail_at(source_, latest_.first_line, "a quotation mark is out of place",
          latest_.last_line == latest_.first_line ? ""
                                                  : concat(", here or on line ", latest_.last_line),
          "; put quotes around the whole cell, and double those inside it");
}

bool Tokenizer::feed(const Line& line) {
  if (!is_open_) {
    latest_ = {.first_field = field_count_, .first_line = line.number};
    latest_bytes_ = 0;
    is_open_ = true;
  }
  latest_.last_line = line.number;
  latest_bytes_ += line.text.size();
  if (latest_bytes_ > kMaxLineBytes + 1) {
    fail_at(source_, latest_.first_line, "a quoted cell runs over the limit of ",
            kMaxLineBytes >> 20U, " MiB a line");
  }
  make_room(text_, starts_[latest_.first_field] + latest_bytes_ + kShortField);
  make_room(starts_, latest_.first_field + std::min(latest_bytes_, kMaxColumns) + 2);
  if (delimiter_ == ' ' && line.text.find('\t') != std::string_view::npos) {
    std::string spaced(line.text);
    std::replace(spaced.begin(), spaced.end(), '\t', ' ');
    parse(spaced);
  } else {
    parse(line.text);
  }
  latest_.fields = field_count_ - latest_.first_field;
  if (latest_.fields > kMaxColumns) {
    fail_at(source_, latest_.first_line, "over the limit of ", kMaxColumns, " columns");
  }
  if (!is_open_) records_.push_back(latest_);
  return !is_open_;
}

void Tokenizer::finish() const {
  if (is_open_) fail_at(source_, latest_.first_line, "a quotation mark is never closed");
}

void Tokenizer::clear() {
  records_.clear();
  field_count_ = 0;
}

SplitRecord Tokenizer::record(std::size_t index) {
  const Extent& extent = records_[index];
  make_room(fields_, extent.fields);
  const std::span<std::string_view> fields = std::span(fields_).first(extent.fields);
  const char* text = text_.data();
  const std::uint32_t* starts = starts_.data() + extent.first_field;
  for (std::size_t j = 0; j < fields.size(); ++j)
    fields[j] = {text + starts[j], text + starts[j + 1]};
  return {fields, extent.first_line, extent.last_line};
}

std::string csv_field(std::string_view text) {
  std::string field(text);
  const std::size_t first = text.find_first_not_of(" \n");
  if (first != std::string_view::npos && !finite_number(text) &&
      std::string_view("=+-@\t\r").find(text[first]) != std::string_view::npos) {
    field.insert(0, 1, '\'');
  }
  if (!text.empty() && trim(text) == text &&
      text.find_first_of(",;\t\"\r\n") == std::string::npos) {
    return field;
  }
  std::string quoted(2 * field.size() + 2, '\0');
  quoted.resize(csv_write(quoted.data(), quoted.size(), field.data(), field.size()));
  return quoted;
}

}  // namespace riskcert
