// Finding, checking and naming the cells of a table.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "riskcert/table.hpp"

namespace riskcert {

/// Without the spaces, tabs and no-break spaces around it.
std::string_view trim(std::string_view text);
/// For keywords: with A to Z made small. Users' words are compared by `key_of`.
std::string small_letters(std::string_view text);
/// The number that `text` spells, if it is finite.
std::optional<double> finite_number(std::string_view text);
/// The shortest spelling, with whole numbers written out.
std::string spell_number(double number);
/// A word as a category: trimmed, and respelt if it is a number, so that "1.0" is "1".
std::string category_name(std::string_view word);

/// A user's text for a message: quoted, cut short, and without control characters.
std::string in_quotes(std::string_view text);
/// How a result names a column: by its name, or else its position.
std::string stored_name(const Column& column);
/// A few of the words, quoted, for a message.
std::string some_of(const std::vector<std::string>& words);
/// `column "age"`, or `column 3` when it has no name.
std::string column_name(const Column& column);
/// The value by which an option names the column. It is not quoted: `flag_of` does that.
std::string column_argument(const Column& column);
/// Column j without its words, and with a position even if the table gives none.
Column column_heading(const Table& table, std::size_t j);
/// `line 7`, or `row 6` when the table has no lines.
std::string line_name(const Table& table, std::size_t row);
/// `data.csv, line 7, column "age"`.
std::string cell_name(const Table& table, std::size_t row, std::size_t j);
[[noreturn]] void fail_as_infinite(const Table& table, std::size_t row, std::size_t j);

inline bool is_text_column(const Table& table, std::size_t j) {
  return !table.columns.empty() && table.columns[j].is_text;
}

/// Refuses a table whose parts disagree about its size.
void check_shape(const Table& table);
/// Whether a text column's cell is a position in its words.
bool is_word_code(double cell, const Column& column);
/// The position in its column's words of a text cell that is not missing.
std::size_t word_code(const Table& table, std::size_t row, std::size_t j);

bool has_names(std::span<const Column> columns);
/// The place of the column with this very name, or else of the only one that is spelled like it.
/// Past the end if there is none.
std::size_t find_name(std::span<const Column> columns, std::string_view name);
/// For each of a model's columns, the place of the same name in `found`. Columns that share a name
/// are matched in order.
std::vector<std::size_t> match_names(std::span<const Column> wanted, std::span<const Column> found,
                                     std::string_view source);
/// The same if both have names, and otherwise by position.
std::vector<std::size_t> find_columns(const std::vector<Column>& wanted, const Table& table);

}  // namespace riskcert
