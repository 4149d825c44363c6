#include "table/times.hpp"

#include <algorithm>
#include <chrono>

#include "table/cells.hpp"
#include "table/roles.hpp"

namespace riskcert {
namespace {

class TimeScanner {
 public:
  explicit TimeScanner(std::string_view text) : rest_(text) {}

  /// Takes one of these letters, if it comes next.
  bool take(std::string_view letters) {
    if (rest_.empty() || letters.find(rest_[0]) == std::string_view::npos) return false;
    rest_.remove_prefix(1);
    return true;
  }

  /// From `fewest` to `most` digits, as a number that is at most `largest`.
  int digits(std::size_t fewest, std::size_t most, int largest) {
    int value = 0;
    std::size_t count = 0;
    for (; count < most && next_is_digit(); ++count, rest_.remove_prefix(1))
      value = 10 * value + rest_[0] - '0';
    is_sound_ = is_sound_ && count >= fewest && value <= largest;
    return value;
  }

  double clock_time() {
    double seconds = 3600 * digits(1, 2, 24);
    if (take(":")) seconds += 60 * digits(2, 2, 59);
    if (take(":")) seconds += digits(2, 2, 60);
    if (!take(".,")) return seconds;
    double place = 1;
    while (next_is_digit()) seconds += digits(1, 1, 9) * (place /= 10);
    return seconds;
  }

  double zone() {
    take(" ");
    if (rest_ == "UTC" || rest_ == "Z" || rest_ == "z") rest_ = {};
    const bool is_west = rest_.starts_with('-');
    if (!take("+-")) return 0;
    double seconds = 3600 * digits(2, 2, 23);
    take(":");
    seconds += 60 * digits(0, 2, 59);
    return is_west ? -seconds : seconds;
  }

  [[nodiscard]] bool has_read_all() const { return is_sound_ && rest_.empty(); }

 private:
  [[nodiscard]] bool next_is_digit() const {
    return !rest_.empty() && rest_[0] >= '0' && rest_[0] <= '9';
  }

  std::string_view rest_;
  bool is_sound_ = true;
};

}  // namespace

std::optional<double> parse_time(std::string_view text) {
  namespace chrono = std::chrono;
  TimeScanner scanner(trim(text));
  const chrono::year year(scanner.digits(4, 4, 9999));
  if (!scanner.take("-/")) return std::nullopt;
  const chrono::month month(scanner.digits(1, 2, 12));
  const chrono::year_month_day date(year, month,
                                    chrono::day(scanner.take("-/") ? scanner.digits(1, 2, 31) : 1));
  double seconds = 0;
  if (scanner.take("Tt ")) {
    seconds = scanner.clock_time();
    seconds -= scanner.zone();
  }
  if (!scanner.has_read_all() || !date.ok()) return std::nullopt;
  return 86400.0 * static_cast<double>(chrono::sys_days{date}.time_since_epoch().count()) + seconds;
}

bool looks_like_time(std::string_view word) {
  std::string shape;
  for (const char c : fold_case(word.substr(0, 16))) {
    const char kind = c >= '0' && c <= '9' ? '9' : c;
    const char mark = kind >= 'a' && kind <= 'z' ? 'a' : kind;
    if (!shape.ends_with(mark)) shape += mark;
  }
  const auto shapes = {"9-9-9", "9/9/9", "9.9.9", "9-a-9", "9-a9", "9 a 9", "a 9, 9", "9:9"};
  return std::ranges::any_of(shapes, [&](auto start) { return shape.starts_with(start); });
}

std::vector<double> times_of(const Table& table, const Target& column) {
  const auto is_number = [](const std::string& word) {
    return finite_number(trim(word)).has_value();
  };
  if (!column.column.is_text || std::ranges::all_of(column.column.words, is_number))
    return numbers_of(table, column, "time");
  const Levels levels = levels_of(table, column, "time");
  std::vector<std::optional<double>> parsed(levels.names.size());
  std::ranges::transform(levels.names, parsed.begin(), parse_time);
  std::vector<double> times;
  for (const std::uint32_t code : levels.codes) {
    const std::string& word = levels.names[code];
    if (!parsed[code])
      fail(place_of(table, times.size(), column.column), ": ", in_quotes(word),
           is_number(word) ? " is a number among words" : kNotATime);
    times.push_back(*parsed[code]);
  }
  return times;
}

}  // namespace riskcert
