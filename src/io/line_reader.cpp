#include "io/line_reader.hpp"

#include <utility>

#include <boost/locale/utf.hpp>

#include "table/limits.hpp"

namespace riskcert {
namespace {

constexpr std::size_t kHeadLines = 200;
constexpr std::size_t kFewestHeadLines = 5;
constexpr std::size_t kHeadBytes = std::size_t{1} << 17U;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

bool is_ascii_text(std::string_view text) {
  unsigned char all_bits = 0;
  for (const char c : text) all_bits |= static_cast<unsigned char>(c | (c - 1));  // NUL sets all
  return all_bits < 0x80;
}

}  // namespace

bool is_utf8_text(std::string_view text) {
  if (is_ascii_text(text)) return true;
  for (const auto* place = text.begin(); place != text.end();) {
    namespace utf = boost::locale::utf;
    const utf::code_point code = utf::utf_traits<char>::decode(place, text.end());
    if (code == 0 || code == utf::illegal || code == utf::incomplete) return false;
  }
  return true;
}

LineReader::LineReader(TextSource& text, bool is_log) : text_(&text), is_log_(is_log) {
  std::size_t lines = 0;
  std::size_t bytes = 0;
  while (lines < kFewestHeadLines || (lines < kHeadLines && bytes < kHeadBytes)) {
    const std::optional<Line> line = read_line();
    if (!line) break;
    head_.push_back({std::string(line->text), line->number});
    bytes += line->text.size();
    // The comments at the top of an ARFF or LIBSVM file can run long.
    const bool is_comment = line->text.starts_with('%') || line->text.starts_with('#');
    if (!is_comment || bytes > kHeadBytes) ++lines;
  }
}

/// Appends a piece, with every line end made "\n". Python's csv module may write "\r\r\n".
bool LineReader::read_more() {
  std::string_view piece = text_->next();
  const bool has_ended = piece.empty();
  if (has_ended && returns_.empty()) return false;
  const std::string joined = returns_.empty() ? "" : std::exchange(returns_, "").append(piece);
  if (!joined.empty()) piece = joined;
  for (auto end = piece.find('\r'); end != std::string_view::npos; end = piece.find('\r')) {
    buffer_.append(piece.substr(0, end));
    piece.remove_prefix(end);
    if (!has_ended && (piece == "\r" || piece == "\r\r")) {
      returns_ = piece;
      return true;
    }
    buffer_ += '\n';
    piece.remove_prefix(piece.starts_with("\r\n") ? 2 : (piece.starts_with("\r\r\n") ? 3 : 1));
  }
  buffer_ += piece;
  return true;
}

std::optional<Line> LineReader::read_line() {
  for (;;) {
    std::size_t end = std::string_view{buffer_}.find('\n', start_);
    while (end == std::string::npos && buffer_.size() - start_ <= kMaxLineBytes) {
      buffer_.erase(0, start_);
      start_ = 0;
      const std::size_t searched = buffer_.size();
      if (!read_more()) {
        if (buffer_.empty()) return std::nullopt;
        buffer_ += '\n';
        unfinished_line_ = lines_read_ + 1;
      }
      end = buffer_.find('\n', searched);
      is_buffer_ascii_ = end != std::string::npos && is_ascii_text(buffer_);
    }
    ++lines_read_;
    if (end - start_ > kMaxLineBytes) {
      fail_at(source(), lines_read_, "over the limit of ", kMaxLineBytes >> 20U, " MiB a line");
    }
    std::string_view text{buffer_.data() + start_, end - start_};
    start_ = end + 1;
    if (is_buffer_ascii_ && !is_blank(text)) return Line{text, lines_read_};
    if (!is_utf8_text(text)) {
      if (is_log_ && lines_read_ == unfinished_line_ && lines_read_ > 1) return std::nullopt;
      fail_at(source(), lines_read_, advice_on_encoding());
    }
    while (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
    if (!is_blank(text) || text.find('\t') != std::string_view::npos)
      return Line{text, lines_read_};
  }
}

}  // namespace riskcert
