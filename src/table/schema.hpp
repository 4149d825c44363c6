// What is remembered of a table, so that later files are read alike.
#pragma once

#include "core/json.hpp"
#include "riskcert/table.hpp"

namespace riskcert {

/// It holds nothing that the rows' values decide, but for the file's form. So only a declaration
/// makes a column text, and only a declared list gives it words.
Schema headings_of(const Table& table);

/// A model's identifier: a later file with names need not have it, and its cells decide its kind.
inline void mark_as_spare(Column& trained) { trained.kind_is_guessed = true; }
inline bool is_spare(const Column& trained) { return trained.kind_is_guessed; }

/// Sets "file_form", unless there was no file.
void add_form(const FileForm& form, json::object& parent);
FileForm form_in(const Field& parent);

inline constexpr std::string_view kLabelledOnly = "only-rows-that-get-a-label";
/// COLUMN=VALUE follows it.
inline constexpr std::string_view kOnlyWhere = "only-rows-where ";
/// The assumptions that say which rows were read, and so which rows a claim is about.
std::vector<std::string> population_of(const FileForm& form);

}  // namespace riskcert
