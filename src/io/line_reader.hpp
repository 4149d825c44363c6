#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/byte_source.hpp"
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

/// The lines of UTF-8 text that are not blank, however they end.
class LineReader {
 public:
  struct KeptLine {
    std::string text;
    std::size_t number = 0;
  };

  LineReader(const std::string& path, Context& context);

  [[nodiscard]] const std::string& source() const { return bytes_.name(); }
  /// The first lines, from which the format is told. `next` still gives them.
  [[nodiscard]] const std::vector<KeptLine>& head() const { return head_; }
  /// Valid until the next call.
  std::optional<Line> next() {
    if (head_given_ == head_.size()) return read_line();
    const KeptLine& line = head_[head_given_++];
    return Line{line.text, line.number};
  }

 private:
  std::optional<Line> read_line();
  bool read_more();

  ByteSource bytes_;
  std::string buffer_;
  std::size_t start_ = 0;
  std::size_t lines_read_ = 0;
  bool follows_return_ = false;
  /// Then its lines need no check of their own.
  bool is_buffer_ascii_ = false;
  std::vector<KeptLine> head_;
  std::size_t head_given_ = 0;
};

}  // namespace riskcert
