#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/text_source.hpp"
#include "riskcert/message.hpp"
#include "table/cells.hpp"

namespace riskcert {

struct Line {
  std::string_view text;
  std::size_t number = 0;
};

template <class... Parts>
[[noreturn]] void fail_at(std::string_view source, std::size_t line, const Parts&... parts) {
  fail(source, ", line ", line, ": ", parts...);
}

inline bool is_blank(std::string_view text) {
  return text.empty() || ((text[0] <= ' ' || text[0] > '~') && trim(text).empty());
}

bool is_utf8_text(std::string_view text);
/// Completes a message about bytes that are not UTF-8.
inline Message advice_on_encoding() {
  return {"not UTF-8 text; give its encoding, such as ", option::encoding("windows-1252"),
          " for Excel's plain CSV, or ", option::encoding("utf-16"), " for its Unicode text"};
}

/// The lines of UTF-8 text that are not blank, however they end. Tabs may set empty cells apart, so
/// a line of them is given.
class LineReader {
 public:
  struct KeptLine {
    std::string text;
    std::size_t number = 0;
  };

  /// A log may end in the middle of a character.
  LineReader(TextSource& text, bool is_log);

  [[nodiscard]] const std::string& source() const { return text_->name(); }
  /// The first lines, from which the format is told. `next` still gives them.
  [[nodiscard]] const std::vector<KeptLine>& head() const { return head_; }
  [[nodiscard]] bool is_log() const { return is_log_; }
  /// With the blank ones.
  [[nodiscard]] std::size_t lines_read() const { return lines_read_; }
  /// The number of the last line, once it is read, if it has no end. Otherwise 0.
  [[nodiscard]] std::size_t unfinished_line() const { return unfinished_line_; }
  /// Valid until the next call.
  std::optional<Line> next() {
    if (head_given_ == head_.size()) return read_line();
    const KeptLine& line = head_[head_given_++];
    return Line{line.text, line.number};
  }

 private:
  std::optional<Line> read_line();
  bool read_more();

  TextSource* text_;
  bool is_log_;
  std::string buffer_;
  std::size_t start_ = 0;
  std::size_t lines_read_ = 0;
  std::size_t unfinished_line_ = 0;
  /// Those at the end of the latest piece.
  std::string returns_;
  /// Then its lines need no check of their own.
  bool is_buffer_ascii_ = false;
  std::vector<KeptLine> head_;
  std::size_t head_given_ = 0;
};

}  // namespace riskcert
