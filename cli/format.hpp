// Laying out text for a terminal.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "claims/rounding.hpp"
#include "claims/wording.hpp"

namespace riskcert::cli {

inline constexpr std::size_t kBarWidth = 25;

/// Blocks that fill `share` of `kBarWidth` columns, rounded up to an eighth of one.
std::string bar(double share);

/// `text` with control characters and bytes that are not UTF-8 written as \xNN.
std::string harmless(std::string_view text);

/// `text` and enough spaces to make `width` characters.
std::string padded(std::string_view text, std::size_t width);

using TextRows = std::vector<std::vector<std::string>>;

/// Indented lines of aligned, harmless cells. A row's last cell does not widen its column, and
/// an empty row is a blank line.
std::string aligned(const TextRows& rows);

/// The claim and its conditions, or what refutes it.
std::string statement_text(const Statement& statement, std::string_view refutation = {});

}  // namespace riskcert::cli
