#include "trials/records.hpp"

#include <algorithm>
#include <cmath>

#include "riskcert/message.hpp"

namespace riskcert {

std::string plain_field(std::string_view text) {
  std::string field(text);
  for (char& c : field) {
    if (static_cast<unsigned char>(c) < ' ' || c == ',' || c == ';' || c == '"') c = ' ';
  }
  const std::size_t first = field.find_first_not_of(' ');
  if (first != std::string::npos && field.find_first_of("=+-@") == first) field.insert(0, "'");
  return field;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = text.find(separator); end != std::string_view::npos;
       end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::string TrialRecord::line(std::string_view header) const {
  std::string text;
  for (const std::string_view column : split(header, ',')) {
    if (const auto field = fields_.find(column); field != fields_.end()) text += field->second;
    text += ',';
  }
  text.pop_back();
  return text;
}

std::string_view Records::Row::text(std::string_view column) const {
  return fields_.at(records_->columns_.at(std::string(column)));
}

std::optional<double> Records::Row::find(std::string_view column) const {
  if (text(column).empty()) return std::nullopt;
  return number(column);
}

double Records::Row::number(std::string_view column) const {
  const std::optional<double> value = parse_number(text(column));
  if (!value || !std::isfinite(*value)) {
    fail(records_->source_, ", trial ", fields_.front(), ": ", column, " is \"", text(column),
         "\", which is not a finite number");
  }
  return *value;
}

Records::Records(std::string_view header, std::string source) : source_(std::move(source)) {
  for (const std::string_view column : split(header, ','))
    columns_.emplace(column, columns_.size());
}

void Records::read(std::string_view text, std::string_view first_line, const std::string& source) {
  std::vector<std::string_view> lines = split(text, '\n');
  lines.pop_back();
  if (!lines.empty() && lines.front() != first_line) {
    fail(source, " is from an experiment with other data or options, or its first line was edited");
  }
  for (std::size_t i = 1; i < lines.size(); ++i) {
    const std::vector<std::string_view> fields = split(lines[i], ',');
    const double trial = parse_number(fields.front()).value_or(-1);
    if (fields.size() != columns_.size() || !(trial >= 0 && trial < 1e15) ||
        trial != std::floor(trial)) {
      fail(source, ", line ", i + 1, " is damaged; delete it, and its trial will be run again");
    }
    add(static_cast<std::size_t>(trial), std::string(lines[i]));
  }
}

std::map<std::string, std::vector<Records::Row>, std::less<>> Records::by_setting() const {
  std::map<std::string, std::vector<Row>, std::less<>> groups;
  for (const auto& [trial, line] : lines_) {
    Row row(*this, line);
    groups[std::string(row.text("setting"))].push_back(std::move(row));
  }
  return groups;
}

std::string Records::to_text(std::string_view first_line) const {
  std::string text = concat(first_line, "\n");
  for (const auto& [trial, line] : lines_) text += concat(line, "\n");
  return text;
}

}  // namespace riskcert
