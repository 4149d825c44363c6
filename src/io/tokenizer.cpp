#include "io/tokenizer.hpp"

#include <algorithm>

#include "riskcert/io.hpp"
#include "table/cells.hpp"
#include "table/limits.hpp"

namespace riskcert {
namespace {

template <class Item>
void make_room(std::vector<Item>& items, std::size_t size) {
  if (items.size() < size) items.resize(size);
}

}  // namespace

inline bool Tokenizer::is_padding(char c) const {
  return (c == ' ' || c == '\t') && c != delimiter_;
}

inline void Tokenizer::copy_bare(const char*& in, char*& out) const {
  const char* const start = out;
  const char delimiter = delimiter_;
  for (char c = *in; c != delimiter && c != '\n' && c != '"'; c = *++in) *out++ = c;
  while (out != start && is_padding(out[-1])) --out;
}

inline bool Tokenizer::copy_quoted(const char*& in, char*& out) const {
  while (in[0] != '"' || in[1] == '"') {
    *out++ = *in;
    if (*in == '\n') return false;
    in += *in == '"' ? 2 : 1;
  }
  ++in;
  while (is_padding(*in)) ++in;
  return true;
}

void Tokenizer::split(const char* in) {
  char* out = text_.data() + text_size_;
  for (bool is_quoted = is_open_;; is_quoted = false) {
    if (!is_quoted) {
      while (is_padding(*in)) ++in;
      is_quoted = *in == '"';
      if (is_quoted) ++in;
    }
    if (!is_quoted) copy_bare(in, out);
    is_open_ = is_quoted && !copy_quoted(in, out);
    text_size_ = static_cast<std::uint32_t>(out - text_.data());
    if (is_open_) return;
    if (*in != delimiter_ && *in != '\n') refuse_quote();

    const bool is_gap = delimiter_ == ' ' && !is_quoted && text_size_ == starts_[field_count_];
    // `starts_` is full only in a record over the limit of columns, which `feed` then refuses.
    if (!is_gap && field_count_ + 1 < starts_.size()) starts_[++field_count_] = text_size_;
    if (*in++ == '\n') return;
  }
}

void Tokenizer::refuse_quote() const {
  fail_at(source_, latest_.first_line, "a quotation mark is out of place",
          latest_.last_line == latest_.first_line ? ""
                                                  : concat(", here or on line ", latest_.last_line),
          "; put quotes around the whole cell, and double those inside it");
}

bool Tokenizer::feed(const Line& line) {
  if (!is_open_) {
    latest_ = {.first_field = field_count_, .first_line = line.number};
    latest_bytes_ = 0;
  }
  latest_.last_line = line.number;
  latest_bytes_ += line.text.size();
  if (latest_bytes_ > kMaxLineBytes + 1) {
    fail_at(source_, latest_.first_line, "a quoted cell runs over the limit of ",
            kMaxLineBytes >> 20U, " MiB a line");
  }
  make_room(text_, text_size_ + line.text.size());
  make_room(starts_, latest_.first_field + std::min(latest_bytes_, kMaxColumns) + 2);
  if (delimiter_ == ' ' && line.text.find('\t') != std::string_view::npos) {
    std::string spaced(line.text);
    std::replace(spaced.begin(), spaced.end(), '\t', ' ');
    split(spaced.data());
  } else {
    split(line.text.data());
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
  text_size_ = 0;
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
  std::string quoted = "\"";
  for (const char c : field) quoted.append(c == '"' ? 2 : 1, c);
  quoted += '"';
  return quoted;
}

}  // namespace riskcert
