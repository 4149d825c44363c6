#include "io/tokenizer.hpp"

#include <algorithm>

#include "riskcert/io.hpp"
#include "table/cells.hpp"
#include "table/limits.hpp"
#include "table/spelling.hpp"

namespace riskcert {
namespace {

template <class Item>
void make_room(std::vector<Item>& items, std::size_t size) {
  if (items.size() < size) items.resize(size);
}

}  // namespace

bool ends_in_quotes(std::string_view lines, Marks marks, bool is_open) {
  if (marks.quoting == Quoting::none || lines.find('"') == std::string_view::npos) return is_open;
  // A lone mark straight after plain text leaves no cell open, whatever came before it.
  const std::string specials = concat(marks.delimiter, "\"\\ \t\n");
  std::size_t start = lines.size();
  while (start > 1 && (lines[start - 1] != '"' || lines[start] == '"' ||
                       specials.find(lines[start - 2]) != std::string::npos))
    --start;
  bool may_open = start <= 1;
  is_open = is_open && may_open;
  const char escape = marks.quoting == Quoting::backslash ? '\\' : '"';
  for (std::size_t k = may_open ? 0 : start; k < lines.size(); ++k) {
    const char c = lines[k];
    if (is_open && c == escape && lines[k + 1] == '"') {
      ++k;
    } else if (c == '"') {
      is_open = !is_open && may_open;
      may_open = false;
    } else if (!is_open) {
      const bool ends_cell =
          c == marks.delimiter || c == '\n' || (c == '\t' && marks.delimiter == ' ');
      may_open = ends_cell || (may_open && (c == ' ' || c == '\t'));
    }
  }
  return is_open;
}

inline bool Tokenizer::is_padding(char c) const {
  return (c == ' ' || c == '\t') && c != delimiter_;
}

inline void Tokenizer::copy_bare(const char*& in, char*& out) const {
  const char* const start = out;
  const char delimiter = delimiter_;
  for (char c = *in; c != delimiter && c != '\n'; c = *++in) *out++ = c;
  while (out != start && is_padding(out[-1])) --out;
}

inline bool Tokenizer::copy_quoted(const char*& in, char*& out) const {
  const char escape = quoting_ == Quoting::backslash ? '\\' : '"';
  for (;; ++in) {
    if (in[0] == escape && in[1] == '"') {
      ++in;
    } else if (*in == '"') {
      break;
    }
    *out++ = *in;
    if (*in == '\n') return false;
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
      is_quoted = *in == '"' && quoting_ != Quoting::none;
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
          "; put quotes around the whole cell, and double those inside it; if such marks are plain "
          "text, give ",
          option::quote("none"));
}

bool Tokenizer::feed(const Line& line) {
  if (!is_open_) {
    latest_ = {.first_field = field_count_, .first_line = line.number};
    latest_bytes_ = 0;
  }
  // Blank lines inside a cell are not fed.
  const std::size_t blanks = is_open_ ? line.number - latest_.last_line - 1 : 0;
  latest_.last_line = line.number;
  latest_bytes_ += blanks + line.text.size();
  if (latest_bytes_ > kMaxLineBytes + 1) {
    fail_at(source_, latest_.first_line, "a quoted cell runs over the limit of ",
            kMaxLineBytes >> 20U, " MiB a line");
  }
  make_room(text_, text_size_ + blanks + line.text.size());
  for (std::size_t k = 0; k < blanks; ++k) text_[text_size_++] = '\n';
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

void Tokenizer::finish(std::size_t unfinished) const {
  if (is_open_ && latest_.first_line != unfinished)
    fail_at(source_, latest_.first_line,
            "a quotation mark is never closed; if such marks are plain text, give ",
            option::quote("none"));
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
      starts_like_formula(text.substr(first))) {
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
