#include "io/records.hpp"

#include <algorithm>
#include <deque>
#include <exception>
#include <thread>
#include <utility>

#include "table/limits.hpp"

namespace riskcert {
namespace {

// A round is long beside the time to wake a thread, and its tasks are small enough to share evenly.
constexpr std::size_t kBlockBytes = std::size_t{1} << 17U;
constexpr std::size_t kBlocksPerRound = 8;
// Very long lines make a round of fewer blocks.
constexpr std::size_t kMostRoundBytes = std::size_t{1} << 22U;

/// Lines that end where a record does, so that they can be split apart from all others. Aligned so
/// that two threads never write to one cache line.
class alignas(64) Block {
 public:
  Block(std::string_view source, Marks marks) : marks_(marks), tokenizer_(source, marks) {}

  /// False once the file has ended or failed.
  bool fill(LineReader& lines, std::size_t first_line) {
    try {
      while (text_.size() < kBlockBytes) {
        if (!add_line(lines, first_line)) return false;
      }
      // The tokenizer refuses a record over the limit.
      const std::size_t limit = text_.size() + kMaxLineBytes + 1;
      for (bool is_open = ends_in_quotes(text_, marks_, false); is_open && text_.size() <= limit;) {
        const std::size_t start = text_.size();
        if (!add_line(lines, first_line)) return false;
        is_open = ends_in_quotes(std::string_view{text_}.substr(start), marks_, true);
      }
      return true;
    } catch (const Error&) {
      fault_ = std::current_exception();
      return false;
    }
  }

  void split() {
    try {
      std::size_t start = 0;
      for (const auto [end, number] : lines_) {
        tokenizer_.feed({{text_.data() + start, end - start}, number});
        start = end;
      }
      if (!fault_) tokenizer_.finish(unfinished_);
    } catch (const Error&) {
      fault_ = std::current_exception();
    }
  }

  /// Leaves the block empty.
  void hand_over(const std::function<void(const SplitRecord&)>& visit) {
    for (std::size_t i = 0; i < tokenizer_.size(); ++i) visit(tokenizer_.record(i));
    if (fault_) std::rethrow_exception(fault_);
    tokenizer_.clear();
    text_.clear();
    lines_.clear();
  }

  [[nodiscard]] std::size_t bytes() const { return text_.size(); }
  [[nodiscard]] bool is_empty() const { return lines_.empty() && !fault_; }

 private:
  struct LineEnd {
    std::size_t end = 0;
    std::size_t number = 0;
  };

  bool add_line(LineReader& lines, std::size_t first_line) {
    const std::optional<Line> line = lines.next();
    if (line && line->number >= first_line) {
      text_.append(line->text) += '\n';
      lines_.push_back({text_.size(), line->number});
    }
    if (!line && lines.is_log()) unfinished_ = lines.unfinished_line();
    return line.has_value();
  }

  std::string text_;
  std::vector<LineEnd> lines_;
  Marks marks_;
  std::size_t unfinished_ = 0;
  Tokenizer tokenizer_;
  std::exception_ptr fault_;
};

}  // namespace

void for_each_record(LineReader& lines, Marks marks, std::size_t first_line, Context& context,
                     const std::function<void(const SplitRecord&)>& visit) {
  std::deque<Block> unsplit;
  std::deque<Block> split;
  for (std::size_t b = 0; b < kBlocksPerRound; ++b) {
    unsplit.emplace_back(lines.source(), marks);
    split.emplace_back(lines.source(), marks);
  }
  bool has_more = true;
  const auto visit_and_refill = [&](std::deque<Block>& blocks) {
    std::size_t bytes = 0;
    for (Block& block : blocks) {
      block.hand_over(visit);
      if (has_more && bytes < kMostRoundBytes) has_more = block.fill(lines, first_line);
      bytes += block.bytes();
    }
  };
  visit_and_refill(unsplit);
  const std::thread::id caller = std::this_thread::get_id();
  while (!unsplit.front().is_empty() || !split.front().is_empty()) {
    // The caller's thread does its own part first, and then helps to split.
    bool has_visited = false;
    const auto do_callers_part = [&] {
      if (std::this_thread::get_id() == caller && !std::exchange(has_visited, true))
        visit_and_refill(split);
    };
    context.for_each(std::ranges::count(unsplit, false, &Block::is_empty), [&](std::size_t b) {
      do_callers_part();
      unsplit[b].split();
    });
    do_callers_part();
    std::swap(split, unsplit);
  }
}

}  // namespace riskcert
