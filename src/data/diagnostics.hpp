#pragma once

#include <string>
#include <vector>

#include "core/context.hpp"
#include "core/message.hpp"
#include "riskcert/table.hpp"

namespace riskcert {

/// Names a column whose values seem to mark patients or other units, if there is one.
std::optional<Message> warn_of_unit(const Table& table);

/// Warnings that the rows may not be independent draws. They never change a model or certificate.
std::vector<Message> diagnose_rows(const Table& table, std::size_t repeated_rows);

/// The same, counting the repeats itself.
std::vector<Message> diagnose_rows(const Table& table, Context& context);

/// Those, and warnings that a column is no real feature.
std::vector<Message> diagnose(const Table& table, std::size_t repeated_rows);

std::vector<Message> diagnose(const Table& table, Context& context);

}  // namespace riskcert
