// Trials as lines of CSV. No field ever needs quoting.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "riskcert/text.hpp"

namespace riskcert {

/// `text` without separators, quotes or control characters, and with an apostrophe before what a
/// spreadsheet would run as a formula.
std::string plain_field(std::string_view text);

std::vector<std::string_view> split(std::string_view text, char separator);

/// One trial's fields, by column. A column that was never set is empty.
class TrialRecord {
 public:
  void set(std::string_view column, std::string_view text) {
    fields_[std::string(column)] = plain_field(text);
  }
  template <class Number>
  requires std::is_arithmetic_v<Number>
  void set(std::string_view column, Number number) {
    fields_[std::string(column)] = concat(number);
  }

  [[nodiscard]] std::string line(std::string_view header) const;

 private:
  std::map<std::string, std::string, std::less<>> fields_;
};

/// Finished trials, in the order of their numbers, which are in the first column.
class Records {
 public:
  /// A view of one trial. Its `Records` must outlive it.
  class Row {
   public:
    Row(const Records& records, std::string_view line)
        : records_(&records), fields_(split(line, ',')) {}

    [[nodiscard]] std::string_view text(std::string_view column) const;
    /// Nothing when the field is empty.
    [[nodiscard]] std::optional<double> find(std::string_view column) const;
    [[nodiscard]] double number(std::string_view column) const;

   private:
    const Records* records_;
    std::vector<std::string_view> fields_;
  };

  Records(std::string_view header, std::string source);

  /// Adds the lines after the first, which must be `first_line`. A last line without its end was
  /// torn by a crash, and is left out. A trial that is already here stays as it is.
  void read(std::string_view text, std::string_view first_line, const std::string& source);
  void add(std::size_t trial, std::string line) { lines_.emplace(trial, std::move(line)); }
  void absorb(Records other) { lines_.merge(other.lines_); }

  [[nodiscard]] std::size_t size() const { return lines_.size(); }
  [[nodiscard]] bool has(std::size_t trial) const { return lines_.contains(trial); }
  /// One more than the highest trial.
  [[nodiscard]] std::size_t extent() const { return size() == 0 ? 0 : lines_.rbegin()->first + 1; }
  [[nodiscard]] std::map<std::string, std::vector<Row>, std::less<>> by_setting() const;
  [[nodiscard]] std::string to_text(std::string_view first_line) const;

 private:
  std::map<std::string, std::size_t, std::less<>> columns_;
  std::string source_;
  std::map<std::size_t, std::string> lines_;
};

}  // namespace riskcert
