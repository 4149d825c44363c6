#pragma once

#include <string>
#include <string_view>

#include "riskcert/words.hpp"

namespace riskcert {

/// Without case, Unicode form and kinds of space. Unlike `key_of`, it keeps 1 and 1.0 apart.
std::string name_key(std::string_view name);

/// A declaration, as in ARFF, makes every spelling a word of its own.
inline Spelling spelling_of(const Column& column) {
  return column.declared == Declared::nothing ? column.spelling : Spelling::exact;
}

/// Sets every column to tell words apart by their bytes, as the first rules of reading did.
void spell_exactly(Table& table);

/// Refuses a column of classes that has both "a" and "A", unless the user has said what that means.
void refuse_case_twins(const Table& table, const Target& classes);

/// Whether a spreadsheet would run a cell that starts so. Some run the full-width signs too.
bool starts_like_formula(std::string_view text);

}  // namespace riskcert
