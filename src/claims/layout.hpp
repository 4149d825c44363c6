// Laying out claims and tables as plain text.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "claims/wording.hpp"

namespace riskcert {

/// `text` with control characters and bytes that are not UTF-8 written as \xNN.
std::string harmless(std::string_view text);

/// `text` and enough spaces to make `width` characters.
std::string padded(std::string_view text, std::size_t width);

using TextRows = std::vector<std::vector<std::string>>;

/// Indented lines of aligned, harmless cells. A row's last cell does not widen its column, and
/// an empty row is a blank line.
std::string aligned(const TextRows& rows);

/// A line for each, those that are not met first.
std::string requirements_text(std::span<const Requirement> requirements);

/// The requirements, the claim and its conditions; or else what refutes it.
std::string statement_text(const Statement& statement, std::string_view refutation = {},
                           std::span<const Requirement> requirements = {});

}  // namespace riskcert
