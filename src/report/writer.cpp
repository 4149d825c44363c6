#include "report/writer.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "results/details.hpp"

namespace riskcert::report {
namespace {

Block::Rows one_a_row(const std::vector<std::string>& lines) {
  Block::Rows rows;
  for (const std::string& line : lines) rows.push_back({line});
  return rows;
}

template <class... Format>
std::string digits_of(double value, Format... format) {
  std::array<char, 400> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), value, format...).ptr};
}

}  // namespace

Writer::Writer(const Result& subject, const Wording& words)
    : result(subject), wording(words), details(details_of(subject)) {}

void Writer::heading(std::string text) {
  document.blocks.push_back({Block::Kind::heading, Block::page, std::move(text)});
}

void Writer::verdict(std::string text, Tone tone) {
  document.blocks.push_back({Block::Kind::verdict, Block::all, std::move(text), tone});
}

void Writer::paragraph(std::string text, int media) {
  document.blocks.push_back({Block::Kind::paragraph, media, std::move(text)});
}

void Writer::notes(const std::vector<std::string>& lines, int media) {
  if (!lines.empty())
    document.blocks.push_back(
        {.kind = Block::Kind::notes, .media = media, .rows = one_a_row(lines)});
}

void Writer::section(std::string title, const std::vector<std::string>& lines) {
  if (!lines.empty()) heading(std::move(title));
  notes(lines);
}

void Writer::facts(Block::Rows rows, int media) {
  if (!rows.empty())
    document.blocks.push_back(
        {.kind = Block::Kind::facts, .media = media, .rows = std::move(rows)});
}

Block& Writer::table(std::string caption, std::vector<std::string> headings, Block::Rows rows,
                     int media) {
  return document.blocks.emplace_back(Block{.kind = Block::Kind::table,
                                            .media = media,
                                            .text = std::move(caption),
                                            .rows = std::move(rows),
                                            .headings = std::move(headings)});
}

void Writer::figure(std::string name, std::string description, std::string caption,
                    std::string setting) {
  document.blocks.push_back({.kind = Block::Kind::figure,
                             .media = Block::page,
                             .text = std::move(caption),
                             .figure = std::move(name),
                             .setting = std::move(setting),
                             .description = std::move(description)});
}

void Writer::commands(const std::vector<std::string>& lines) {
  document.blocks.push_back(
      {.kind = Block::Kind::commands, .media = Block::page, .rows = one_a_row(lines)});
}

std::string exact(double value) {
  const bool is_moderate = value == 0 || (std::abs(value) >= 1e-4 && std::abs(value) < 1e16);
  return digits_of(value + 0.0,
                   is_moderate ? std::chars_format::fixed : std::chars_format::scientific);
}

std::string fixed(double value, int decimals) {
  return digits_of(value, std::chars_format::fixed, decimals);
}

std::string cell_of(const std::optional<Field>& field, int digits) {
  if (!field) return "none";
  const json::value& value = field->value();
  if (value.is_bool()) return value.get_bool() ? "yes" : "no";
  if (value.is_string()) return field->text();
  if (value.is_double())
    return digits > 15 ? exact(value.get_double()) : figure(value.get_double() + 0.0, digits);
  if (value.is_number())
    return value.is_uint64() ? concat(value.get_uint64()) : concat(value.get_int64());
  std::string list;
  for (const Field& item : value.is_array() ? field->items() : std::vector<Field>())
    add_to_list(list, cell_of(item, digits));
  for (const std::string& key : value.is_object() ? field->keys() : std::vector<std::string>())
    add_to_list(list, concat(key, "=", cell_of(field->find(key), digits)));
  return list.empty() ? "none" : list;
}

double share_in(const Field& field) {
  const double value = field.number();
  if (!(value >= 0 && value <= 1))
    field.reject(concat("is ", value, ", but must be between 0 and 1"));
  return value;
}

std::string target_words(const std::string& stored) {
  if (stored.empty()) return "the labels";
  return stored.find_first_not_of("0123456789") == std::string::npos
             ? "column " + stored
             : column_name({.name = stored});
}

std::string flags_of(const Field& object, const std::vector<std::string>& keys) {
  std::string flags;
  for (const std::string& key : keys) {
    if (!object.find(key)) continue;
    if (key.find_first_not_of("abcdefghijklmnopqrstuvwxyz_") != std::string::npos)
      object.reject("has a member that is no option");
    std::string name = key;
    std::ranges::replace(name, '_', '-');
    flags += " " + flag_of({name, cell_of(object[key], 17)});
  }
  return flags;
}

}  // namespace riskcert::report
