// Columns that name rows and say nothing of new ones: row numbers, serial numbers, e-mail addresses
// and names. `verify` repeats these rules, so a change needs a new `kReadingRules`.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "riskcert/table.hpp"

namespace riskcert {

/// Those of the rows that are separate draws of column j: all, or the first of each group if the
/// column is constant within groups.
std::vector<std::size_t> draws_of(const Table& table, std::size_t j,
                                  std::span<const std::size_t> rows);

/// How many of the rows have each word of a text column. The empty word stands for a missing cell.
using WordCounts = std::map<std::string, std::size_t>;
WordCounts count_words(const Table& table, std::size_t j, std::span<const std::size_t> rows);

/// Whether the user or the file said that a text column holds categories. All its words are kept.
inline bool is_made_categorical(const Column& column) {
  return !column.kind_is_guessed && column.declared != Declared::kind;
}

/// Whether these rows, and no others, show column j to be an identifier. They must be a random
/// sample, or consecutive. A column that the user made categorical is none.
bool is_identifier(const Table& table, std::size_t j, std::span<const std::size_t> rows);

/// The columns that the whole table shows to be identifiers, ascending. That may refuse or withhold
/// a claim, but must not choose the features.
std::vector<std::size_t> identifiers_in(const Table& table);

/// One of those whose order goes with the target, as in a file that was sorted by label and then
/// numbered. A model that sees it looks far better on these rows than on new ones.
std::optional<std::size_t> identifier_that_predicts(const Table& table);

/// As `looks_like_time`, but not 555-01-2345.
bool looks_like_date(std::string_view word);
/// Like 20240131.
bool looks_like_date(double number);

}  // namespace riskcert
